#include "captive/export/reconnect.h"

#include "layout/change.h"
#include "layout/connectivity.h"
#include "layout/route_journal.h"
#include "layout/router.h"

enum { ROUNDS = 3, PASSES = 6, FIRST_FROM_SCRATCH = 2 };
enum { CLEARED_LAYERS = 5, CLEARED_PITCHES = 3 }; // from a pin's own up, cut layers included

// Of the cells' metal.
typedef struct {
    Drc drc;
    int32_t layer;
} MetalJudge;

static MetalJudge judge_new(const LayoutDb *db, const char *layer) {
    return (MetalJudge){drc_new(db), (int32_t)(lef_layer(db->lef, layer) - db->lef->layers)};
}

// A new stb_ds array: the faults on and round the cells that the old design lacks.
static Violation *new_faults(MetalJudge *before, MetalJudge *after) {
    const LayoutDb *db = after->drc.db;
    Violation *faults = NULL, *found = NULL, *known = NULL;
    foreach (component, db->def->components) {
        if (!component->is_placed)
            continue;
        const LefMacro *macro = &db->lef->macros[component->macro];
        Rect outline = rect_moved((Rect){0, 0, macro->size.x, macro->size.y},
                                  (Point){-macro->origin.x, -macro->origin.y});
        Rect window = rect_placed(def_macro_rect(db->def, macro, outline),
                                  def_placement(db->def, db->lef, component));
        CLEAR(found);
        CLEAR(known);
        drc_check_window(&after->drc, after->layer, window, &found);
        if (LENGTH(found))
            drc_check_window(&before->drc, before->layer, window, &known);
        foreach (fault, known)
            fault->layer = after->layer;
        violations_forgive(found, known);
        APPEND_ALL(faults, found);
    }
    arrfree(found);
    arrfree(known);
    return faults;
}

static bool is_at_fault(const LayoutDb *db, const DefWiring *item, const Violation *fault) {
    LayoutShape *shapes = NULL;
    wiring_add_shapes(db->def, db->lef, item, &shapes);
    bool is = false;
    foreach (shape, shapes)
        is |= shape->layer == fault->layer && rects_touch(shape->rect, fault->place);
    arrfree(shapes);
    return is;
}

// Removes the items of one of the wiring's lists that touch the fault.
#define CUT_LIST(db, wiring, list, fault)                       \
    for (int32_t i = LENGTH((wiring)->list) - 1; i >= 0; i--) { \
        DefWiring item = {(wiring)->net};                       \
        arrput(item.list, (wiring)->list[i]);                   \
        if (is_at_fault(db, &item, fault))                      \
            arrdel((wiring)->list, i);                          \
        wiring_free(&item);                                     \
    }

static void cut_at(const LayoutDb *db, DefWiring *wiring, const Violation *fault) {
    CUT_LIST(db, wiring, wires, fault)
    CUT_LIST(db, wiring, vias, fault)
    CUT_LIST(db, wiring, patches, fault)
}

static bool is_open(const LayoutDb *db, int32_t net) {
    return net_is_open(db, net, &(int32_t){0});
}

// A new stb_ds array: what is left of each signal net that the new cells break.
static DefWiring *broken_nets(const Router *router, MetalJudge *before, MetalJudge *after) {
    const LayoutDb *db = after->drc.db;
    DefWiring *wirings = NULL, *broken = NULL;
    for (int32_t net = 0; net < LENGTH(db->def->nets); net++)
        arrput(wirings, wiring_copy(router_wiring(router, net)));
    bool *is_cut = NEW(bool, arrlenu(wirings));
    Violation *faults = new_faults(before, after);
    IndexedRect *found = NULL;
    foreach (fault, faults) {
        layout_db_find(db, fault->layer, fault->place, &found);
        foreach (item, found) {
            const LayoutShape *shape = &db->shapes[item->id];
            if (shape->kind & SHAPES_OF_WIRING && db->net_uses[shape->net] < USE_POWER) {
                cut_at(db, &wirings[shape->net], fault);
                is_cut[shape->net] = true;
            }
        }
    }
    foreach (wiring, wirings)
        if (db->net_uses[wiring->net] < USE_POWER &&
            (is_cut[wiring->net] || is_open(db, wiring->net)) &&
            !is_open(before->drc.db, wiring->net))
            arrput(broken, *wiring);
        else
            wiring_free(wiring);
    arrfree(wirings);
    arrfree(faults);
    arrfree(found);
    free(is_cut);
    return broken;
}

// Gives the net what is left of its wiring, for good, and holds it in place until it is joined.
// `old` knows whether it was locked while it was whole; a clock must follow its pins all the same.
static void reopen(Router *router, const Router *old, DefWiring wiring) {
    int32_t number = wiring.net;
    const DefNet *net = &router->db.def->nets[number];
    bool is_plain_clock =
        net->use == USE_CLOCK && net->is_regular && !net->is_special && !net->is_fixed;
    if (router_lock_reason(old, number) && !is_plain_clock)
        fail("the new cells break net '%s', which is %s; route the design again with the new LEF",
             net->name, router_lock_reason(old, number));
    wiring_cost_add(&router->added, &router->wirings[number], -1);
    wiring_cost_add(&router->added, &wiring, 1);
    wiring_free(&router->wirings[number]);
    router->wirings[number] = wiring;
    layout_db_set_wiring(&router->db, &wiring);
    router->changes[number]++;
    router->locks[number] = NULL;
    journal_hold(router, number, 1);
}

// What leads to no pin goes; with `from_scratch`, all does.
static bool rejoin(Router *router, int32_t net, bool from_scratch) {
    RouteTree tree = router_tree(router, net);
    Reroute request = {.tree = &tree, .may_rip_neighbours = true};
    if (from_scratch || route_tree_pieces(&tree) == 1)
        route_tree_all(&tree, &request.rips);
    else
        foreach (node, tree.nodes)
            if (!node->terminals)
                arrput(request.rips, (int32_t)(node - tree.nodes));
    bool is_joined = router_reroute(router, &request).status == ROUTE_DONE;
    arrfree(request.rips);
    route_tree_free(&tree);
    return is_joined;
}

// Takes the wiring of free nets out of the place, and adds those nets to the stb_ds array
// `*waiting`.
static void clear_place(Router *router, const Violation *place, int32_t **waiting) {
    IndexedRect *found = NULL;
    layout_db_find(&router->db, place->layer, place->place, &found);
    int32_t first = LENGTH(*waiting);
    foreach (item, found) {
        const LayoutShape *shape = &router->db.shapes[item->id];
        if (shape->kind & SHAPES_OF_WIRING && !router->holds[shape->net] &&
            !router_lock_reason(router, shape->net)) {
            arrput(*waiting, shape->net);
            journal_hold(router, shape->net, 1);
        }
    }
    foreach (net, *waiting, SPAN_SINCE(*waiting, first)) {
        DefWiring wiring = wiring_copy(router_wiring(router, *net));
        for (int32_t above = 0; above < CLEARED_LAYERS; above++)
            cut_at(&router->db, &wiring,
                   &(Violation){.layer = place->layer + above, .place = place->place});
        reopen(router, router, wiring);
    }
    arrfree(found);
}

// Where pushing neighbours aside has failed, they all leave the net's pins and come back after it.
static void clear_pins(Router *router, int32_t net, int32_t **waiting) {
    Violation *places = NULL;
    foreach (shape, router->db.shapes)
        if (shape->net == net && shape->kind & SHAPE_PIN)
            for (int32_t layer = shape->layer;
                 layer < MIN(shape->layer + CLEARED_LAYERS, LENGTH(router->db.lef->layers));
                 layer++)
                arrput(places,
                       ((Violation){.layer = layer,
                                    .place = rect_grown(
                                        shape->rect, CLEARED_PITCHES * router_pitch(router, 0))}));
    foreach (place, places)
        clear_place(router, place, waiting);
    arrfree(places);
}

// A net that waits keeps its old wiring, which holds its place. Those that are joined may be pushed
// aside by later ones.
static void rejoin_all(Router *router, const int32_t *broken) {
    const LayoutDb *db = router_layout(router);
    int32_t *nets = NULL;
    APPEND_ALL(nets, broken);
    for (int pass = 0; pass < PASSES; pass++) {
        int32_t *stuck = NULL;
        foreach (net, nets)
            if (rejoin(router, *net, pass >= FIRST_FROM_SCRATCH))
                journal_hold(router, *net, -router->holds[*net]);
            else
                arrput(stuck, *net);
        CLEAR(nets);
        APPEND_ALL(nets, stuck);
        if (pass >= FIRST_FROM_SCRATCH && pass + 1 < PASSES)
            foreach (net, stuck)
                clear_pins(router, *net, &nets);
        arrfree(stuck);
    }
    foreach (net, nets)
        if (is_open(db, *net))
            fail("there is no room to join net '%s' to its moved pins; route the design again with "
                 "the new LEF",
                 db->def->nets[*net].name);
    arrfree(nets);
}

// Returns whether any net was broken.
static bool mend(Router *router, const Router *old, MetalJudge *before, MetalJudge *after) {
    DefWiring *broken = broken_nets(router, before, after);
    int32_t *nets = NULL;
    foreach (wiring, broken) {
        arrput(nets, wiring->net);
        reopen(router, old, *wiring);
    }
    bool has_work = LENGTH(nets) > 0;
    rejoin_all(router, nets);
    arrfree(broken);
    arrfree(nets);
    return has_work;
}

static void require_no_fault(MetalJudge *before, MetalJudge *after) {
    const LayoutDb *db = after->drc.db;
    Violation *faults = new_faults(before, after);
    foreach (fault, faults)
        fail("a new cell has a fault (%s) on %s at (%g, %g) µm, which no signal wire causes; route "
             "the design again with the new LEF",
             drc_rule_name(fault->rule), db->lef->layers[fault->layer].name,
             (double)fault->place.x0 / db->def->units, (double)fault->place.y0 / db->def->units);
    arrfree(faults);
}

ReconnectTally reconnect(FILE *file, const Input *input, BoundDesign before, BoundDesign after,
                         const char *layer) {
    Router *old = router_new(before.def, before.lef, NO_SPLIT);
    Router *router = router_new(after.def, after.lef, NO_SPLIT);
    MetalJudge old_judge = judge_new(router_layout(old), layer),
               judge = judge_new(router_layout(router), layer);
    // Wiring that a reroute leaves in place may have a fault that a removed wire had covered.
    for (int round = 0; round < ROUNDS; round++)
        if (!mend(router, old, &old_judge, &judge))
            break;
    require_no_fault(&old_judge, &judge);
    router_write(router, file, input);
    ReconnectTally tally = {0, 0, router_original_cost(router), router_added_cost(router)};
    foreach (net, after.def->nets) {
        bool has_changed = router_has_changed(router, (int32_t)(net - after.def->nets));
        tally.nets += has_changed;
        tally.clocks += has_changed && net->use == USE_CLOCK;
    }
    drc_free(&old_judge.drc);
    drc_free(&judge.drc);
    router_free(router);
    router_free(old);
    return tally;
}
