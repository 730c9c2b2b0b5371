#include "layout/router.h"

#include "geom/cover.h"
#include "layout/connectivity.h"
#include "layout/rewrite.h"
#include "layout/route_trial.h"

enum { MOST_EVICTED = 6 };

struct Router {
    LayoutDb db;
    Drc drc;
    RouteLevel *levels;
    RouteSearch search;
    int32_t split;
    DefWiring *wirings; // these four have an item for each net
    const char **locks;
    int32_t *changes;
    bool *is_movable;
    DefWiring *journal; // what each change replaced
    WiringCost original, added;
};

// A neighbour that gives way.
typedef struct {
    RouteTree tree;
    int32_t *rips;
} Eviction;

static void note_movable(Router *router, int32_t net) {
    router->is_movable[net] = !router->locks[net] && !router->changes[net];
}

void router_lock(Router *router, int32_t net, const char *reason) {
    if (!router->locks[net])
        router->locks[net] = reason;
    note_movable(router, net);
}

// By the width of its shapes, or by that which its rule gives to wires.
static bool needs_several_cuts(const LayoutDb *db, int32_t net) {
    int32_t rule = db->def->nets[net].rule;
    foreach_shape_of_net(id, db, net) {
        const LefLayer *layer = &db->lef->layers[db->shapes[id].layer];
        int32_t most = lef_length_in(layer->rules.single_cut_width, db->def->units);
        if (most && rect_width(db->shapes[id].rect) > most)
            return true;
    }
    for (int32_t level = 0; rule != NOT_FOUND && level < LENGTH(db->lef->routing); level++) {
        int32_t most = db->lef->layers[db->lef->routing[level]].rules.single_cut_width;
        if (most && db->def->rules[rule].wires[level].width > lef_length_in(most, db->def->units))
            return true;
    }
    return false;
}

static const char *reason_to_lock(const LayoutDb *db, int32_t number) {
    const DefNet *net = &db->def->nets[number];
    if (db->net_uses[number] >= USE_POWER)
        return "a supply";
    if (net->use == USE_CLOCK)
        return "a clock";
    if (net->is_special || !net->is_regular)
        return "a special net";
    if (net->is_fixed)
        return "fixed";
    if (needs_several_cuts(db, number))
        return "so wide that its vias need several cuts";
    return net_is_open(db, number, &(int32_t){0}) ? "open or not routed" : NULL;
}

// Wiring that leads to what the database cannot see would be taken for a stub.
static void lock_by_terminals(Router *router) {
    const Def *def = router->db.def;
    foreach (port, def->ports)
        if (port->net != NOT_FOUND && !port->shapes)
            router_lock(router, port->net, "on a port that has no shape");
    foreach (component, def->components) {
        const LefPin *pins = router->db.lef->macros[component->macro].pins;
        foreach (pin, pins) {
            int32_t net = def->pin_nets[component->first_pin + pin->leader];
            if (net != NOT_FOUND && pin != pins + pin->leader)
                router_lock(router, net, "on pins that must be joined");
            if (net != NOT_FOUND && (!pin->shapes || !component->is_placed))
                router_lock(router, net, "on a pin that has no shape");
        }
    }
}

static void add_cost(WiringCost *total, const DefWiring *wiring, int sign) {
    WiringCost cost = wiring_cost(wiring);
    total->vias += sign * cost.vias;
    total->wire += sign * cost.wire;
}

Router *router_new(Def *def, const Lef *lef, int32_t split) {
    Router *router = NEW(Router, 1);
    size_t nets = arrlenu(def->nets);
    *router = (Router){.db = layout_db_new(def, lef, ALL_SHAPES, ALL_LAYERS),
                       .split = split,
                       .wirings = wirings_of_design(def),
                       .locks = NEW(const char *, nets),
                       .changes = NEW(int32_t, nets),
                       .is_movable = NEW(bool, nets)};
    router->drc = drc_new(&router->db);
    router->drc.wires_go_on = true;
    router->levels = route_levels_new(def, &router->db, split);
    router->search = (RouteSearch){{&router->drc, router->levels},
                                   (float)ROUTE_VIA_PITCHES * (float)router->levels[1].pitch};
    for (int32_t net = 0; net < LENGTH(def->nets); net++) {
        router_lock(router, net, reason_to_lock(&router->db, net));
        if (def->nets[net].is_regular && router->db.net_uses[net] < USE_POWER)
            add_cost(&router->original, &router->wirings[net], 1);
    }
    lock_by_terminals(router);
    return router;
}

void router_free(Router *router) {
    foreach (wiring, router->wirings)
        wiring_free(wiring);
    foreach (wiring, router->journal)
        wiring_free(wiring);
    arrfree(router->wirings);
    arrfree(router->journal);
    free(router->locks);
    free(router->changes);
    free(router->is_movable);
    route_search_free(&router->search);
    route_levels_free(router->levels);
    drc_free(&router->drc);
    layout_db_free(&router->db);
    free(router);
}

const LayoutDb *router_layout(const Router *router) {
    return &router->db;
}

const DefWiring *router_wiring(const Router *router, int32_t net) {
    return &router->wirings[net];
}

RouteTree router_tree(const Router *router, int32_t net) {
    return route_tree_new(&router->db, &router->wirings[net]);
}

int32_t router_pitch(const Router *router, int32_t level) {
    return router->levels[MIN(level, LENGTH(router->levels) - 1)].pitch;
}

bool router_has_changed(const Router *router, int32_t net) {
    return router->changes[net] > 0;
}

WiringCost router_original_cost(const Router *router) {
    return router->original;
}

WiringCost router_added_cost(const Router *router) {
    return router->added;
}

const char *router_lock_reason(const Router *router, int32_t net) {
    return router->locks[net];
}

const char *route_status_text(RouteStatus status) {
    static const char *const TEXTS[] = {[ROUTE_DONE] = "it is routed",
                                        [ROUTE_LOCKED] = "it is locked",
                                        [ROUTE_NOT_CUT] =
                                            "its pins would stay joined below the split",
                                        [ROUTE_NO_ROOM] = "there is no room",
                                        [ROUTE_ANTENNA] = "it would break an antenna rule"};
    return TEXTS[status];
}

// Takes over `wiring`, and returns what it replaces. The database is the caller's to keep.
static DefWiring exchange(Router *router, DefWiring wiring, int32_t changes) {
    DefWiring old = router->wirings[wiring.net];
    add_cost(&router->added, &old, -1);
    add_cost(&router->added, &wiring, 1);
    router->wirings[wiring.net] = wiring;
    router->changes[wiring.net] += changes;
    note_movable(router, wiring.net);
    return old;
}

int32_t router_mark(const Router *router) {
    return LENGTH(router->journal);
}

void router_undo(Router *router, int32_t mark) {
    while (LENGTH(router->journal) > mark) {
        layout_db_set_wiring(&router->db, &arrlast(router->journal));
        DefWiring tried = exchange(router, arrpop(router->journal), -1);
        wiring_free(&tried);
    }
}

static Joiner joiner_for(Router *router, const Reroute *request) {
    return (Joiner){&router->db,     &router->drc,  router->levels,
                    &router->search, router->split, request};
}

static RerouteResult reroute_alone(Router *router, const Reroute *request) {
    const DefWiring *present = &router->wirings[request->tree->wiring.net];
    Joiner joiner = joiner_for(router, request);
    DefWiring found;
    RerouteResult result = {route_trial(&joiner, present, &found)};
    memcpy(result.pins, joiner.pins, sizeof result.pins);
    if (result.status == ROUTE_DONE) {
        DefWiring old = exchange(router, found, 1);
        arrput(router->journal, old);
    } else {
        layout_db_set_wiring(&router->db, present);
        wiring_free(&found);
    }
    return result;
}

// Rips up the links that lie within a pitch of the shape.
static void rip_near(const Router *router, Eviction *eviction, const LayoutShape *shape) {
    LayoutShape *parts = NULL;
    int32_t room = router_pitch(router, router->db.lef->layers[shape->layer].level);
    for (int32_t node = 0; node < LENGTH(eviction->tree.nodes); node++) {
        CLEAR(parts);
        route_tree_add_shapes(&router->db, &eviction->tree, node, &parts);
        foreach (part, parts)
            if (part->layer == shape->layer && rects_closer(part->rect, shape->rect, room))
                arrput(eviction->rips, node);
    }
    arrfree(parts);
}

static Eviction *eviction_of(const Router *router, Eviction **evictions, int32_t net) {
    foreach (eviction, *evictions)
        if (eviction->tree.wiring.net == net)
            return eviction;
    arrput(*evictions, ((Eviction){router_tree(router, net)}));
    return &arrlast(*evictions);
}

// The neighbours that lie in the way which the net would take if they were movable.
static Eviction *find_evictions(Router *router, const Reroute *request) {
    const DefWiring *present = &router->wirings[request->tree->wiring.net];
    Joiner joiner = joiner_for(router, request);
    joiner.is_movable = router->is_movable;
    DefWiring way;
    LayoutShape *shapes = NULL;
    if (route_trial(&joiner, present, &way) == ROUTE_DONE)
        wiring_add_shapes(router->db.def, router->db.lef, &way, &shapes);
    layout_db_set_wiring(&router->db, present);
    Eviction *evictions = NULL;
    int32_t *in_the_way = NULL;
    foreach (shape, shapes) {
        CLEAR(in_the_way);
        drc_allows(&router->drc, shape, &in_the_way);
        foreach (id, in_the_way) {
            const LayoutShape *other = &router->db.shapes[*id];
            if (other->kind & SHAPES_OF_WIRING && other->net != present->net &&
                router->is_movable[other->net])
                rip_near(router, eviction_of(router, &evictions, other->net), shape);
        }
    }
    arrfree(in_the_way);
    arrfree(shapes);
    wiring_free(&way);
    return evictions;
}

// A neighbour that only loses wiring in the BEOL stays cut.
static bool rejoin(Router *router, const Eviction *eviction) {
    Reroute request = {&eviction->tree, eviction->rips, .is_lifted = router->split != NO_SPLIT};
    foreach (rip, eviction->rips) {
        const RouteNode *node = &eviction->tree.nodes[*rip];
        if (node->parent != NOT_FOUND &&
            MAX(node->level, eviction->tree.nodes[node->parent].level) <= router->split)
            request.is_lifted = false;
    }
    return reroute_alone(router, &request).status == ROUTE_DONE;
}

static RerouteResult reroute_evicting(Router *router, const Reroute *request) {
    Eviction *evictions = find_evictions(router, request);
    RerouteResult result = {ROUTE_NO_ROOM};
    int32_t mark = router_mark(router);
    foreach (eviction, evictions) {
        DefWiring rest = route_tree_without(&eviction->tree, eviction->rips);
        layout_db_set_wiring(&router->db, &rest);
        wiring_free(&rest);
    }
    if (evictions && LENGTH(evictions) <= MOST_EVICTED + LENGTH(request->tree->terminals))
        result = reroute_alone(router, request);
    foreach (eviction, evictions)
        if (result.status == ROUTE_DONE && !rejoin(router, eviction))
            result.status = ROUTE_NO_ROOM;
    if (result.status != ROUTE_DONE)
        router_undo(router, mark);
    foreach (eviction, evictions) {
        layout_db_set_wiring(&router->db, &router->wirings[eviction->tree.wiring.net]);
        route_tree_free(&eviction->tree);
        arrfree(eviction->rips);
    }
    arrfree(evictions);
    return result;
}

RerouteResult router_reroute(Router *router, const Reroute *request) {
    if (router->locks[request->tree->wiring.net])
        return (RerouteResult){ROUTE_LOCKED};
    WiringCost before = router->added;
    RerouteResult result = reroute_alone(router, request);
    if (result.status == ROUTE_NO_ROOM && request->may_rip_neighbours)
        result = reroute_evicting(router, request);
    result.added = (WiringCost){router->added.vias - before.vias, router->added.wire - before.wire};
    return result;
}

void router_write(const Router *router, FILE *file, const Input *input) {
    DefWiring *rewired = NULL;
    foreach (wiring, router->wirings)
        if (router->changes[wiring->net])
            arrput(rewired, *wiring);
    rewrite_checked(file, input, router->db.def, router->db.lef, rewired);
    arrfree(rewired);
}
