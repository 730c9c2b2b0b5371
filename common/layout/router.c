#include "layout/router.h"

#include "layout/connectivity.h"
#include "layout/rewrite.h"
#include "layout/route/evict.h"

void router_lock(Router *router, int32_t net, const char *reason) {
    if (!router->locks[net])
        router->locks[net] = reason;
    journal_hold(router, net, reason != NULL);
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

// Rerouting such a net might part the two, and so change the circuit that the metal makes.
static bool touches_another(Drc *drc, int32_t net) {
    const LayoutDb *db = drc->db;
    foreach_shape_of_net(id, db, net) {
        const LayoutShape *shape = &db->shapes[id];
        if (!(shape->kind & SHAPES_OF_WIRING))
            continue;
        layout_db_find(db, shape->layer, shape->rect, &drc->found);
        foreach (item, drc->found)
            if (db->shapes[item->id].kind <= SHAPE_PIN && db->shapes[item->id].net != net)
                return true;
    }
    return false;
}

static const char *reason_to_lock(Drc *drc, int32_t number) {
    const LayoutDb *db = drc->db;
    const DefNet *net = &db->def->nets[number];
    if (db->net_uses[number] >= USE_POWER)
        return "a supply";
    if (net->use == USE_CLOCK)
        return "a clock";
    if (net->is_special || !net->is_regular)
        return "a special net";
    if (net->is_fixed)
        return "fixed";
    if (net->rule != NOT_FOUND && db->def->rules[net->rule].has_vias)
        return "under a non-default rule that chooses its vias";
    if (needs_several_cuts(db, number))
        return "so wide that its vias need several cuts";
    if (touches_another(drc, number))
        return "shorted to another";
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

Router *router_new(Def *def, const Lef *lef, int32_t split) {
    Router *router = NEW(Router, 1);
    size_t nets = arrlenu(def->nets);
    *router = (Router){.db = layout_db_new(def, lef, ALL_SHAPES, ALL_LAYERS),
                       .split = split,
                       .wirings = wirings_of_design(def),
                       .locks = NEW(const char *, nets),
                       .changes = NEW(int32_t, nets),
                       .holds = NEW(int32_t, nets),
                       .is_movable = NEW(bool, nets)};
    router->drc = drc_new(&router->db);
    router->drc.wires_go_on = true;
    router->levels = route_levels_new(def, &router->db, split);
    float via_cost = (float)ROUTE_VIA_PITCHES * (float)router->levels[1].pitch;
    router->search = router->scout =
        (RouteSearch){{&router->drc, router->levels}, via_cost, &router->steps};
    for (int32_t net = 0; net < LENGTH(def->nets); net++) {
        router_lock(router, net, reason_to_lock(&router->drc, net));
        if (def->nets[net].is_regular && router->db.net_uses[net] < USE_POWER)
            wiring_cost_add(&router->original, &router->wirings[net], 1);
    }
    lock_by_terminals(router);
    return router;
}

void router_free(Router *router) {
    foreach (wiring, router->wirings)
        wiring_free(wiring);
    foreach (entry, router->journal)
        wiring_free(&entry->wiring);
    arrfree(router->wirings);
    arrfree(router->journal);
    free(router->locks);
    free(router->changes);
    free(router->holds);
    free(router->is_movable);
    route_search_free(&router->search);
    route_search_free(&router->scout);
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

int32_t router_mark(const Router *router) {
    return LENGTH(router->journal);
}

void router_undo(Router *router, int32_t mark) {
    journal_undo(router, mark);
}

RerouteResult router_reroute(Router *router, const Reroute *request) {
    if (router->locks[request->tree->wiring.net])
        return (RerouteResult){ROUTE_LOCKED};
    WiringCost before = router->added;
    RerouteResult result = route_evicting(router, request);
    result.added = (WiringCost){router->added.vias - before.vias, router->added.wire - before.wire};
    return result;
}

int64_t router_effort(const Router *router) {
    return router->steps.taken;
}

void router_write(const Router *router, FILE *file, const Input *input) {
    DefWiring *rewired = NULL;
    foreach (wiring, router->wirings)
        if (router->changes[wiring->net])
            arrput(rewired, *wiring);
    rewrite_checked(file, input, router->db.def, router->db.lef, rewired);
    arrfree(rewired);
}
