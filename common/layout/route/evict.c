// The net is first routed as if its neighbours could be run over at a price. Those that it runs
// over lose their wiring there, and may in turn push others aside. One that finds no way back is
// left in place in the next round.
#include "layout/route/evict.h"

#include "geom/cover.h"

// For the net that was asked for, and for each further one in a chain that push each other aside.
static const int ROUNDS[] = {32, 3, 1};

enum { MOST_PROBES = 200, FEW_PROBES = 2 }; // in all; few for a request that gives up soon

typedef struct {
    RouteTree tree;
    int32_t *rips;
} Eviction;

typedef struct {
    Router *router;
    int32_t probes_left;
    bool gives_up_soon;
} Evictor;

// A net that wants room.
typedef struct {
    const Reroute *request;
    int32_t depth; // in the chain of nets that push each other; 0 for the one that was asked for
    LayoutShape *bans;
    RerouteResult result;
} Claim;

static RerouteResult reroute(Evictor *evictor, const Reroute *request, int32_t depth);

// Rips up the links that lie within a pitch of the shape.
static void rip_near(const Router *router, Eviction *eviction, const LayoutShape *shape) {
    LayoutShape *parts = NULL;
    int32_t room = router->levels[router->db.lef->layers[shape->layer].level].pitch;
    for (int32_t node = 0; node < LENGTH(eviction->tree.nodes); node++) {
        CLEAR(parts);
        route_tree_add_shapes(&router->db, &eviction->tree, node, &parts);
        foreach (part, parts)
            if (part->layer == shape->layer && part->kind & SHAPES_OF_WIRING &&
                rects_closer(part->rect, shape->rect, room))
                arrput(eviction->rips, node);
    }
    arrfree(parts);
}

static Eviction *eviction_of(const Router *router, Eviction **evictions, int32_t net) {
    foreach (eviction, *evictions)
        if (eviction->tree.wiring.net == net)
            return eviction;
    arrput(*evictions, ((Eviction){route_tree_new(&router->db, &router->wirings[net])}));
    return &arrlast(*evictions);
}

// The shapes of the way that the net would take if its neighbours gave way.
static LayoutShape *probe(Router *router, Claim *claim) {
    const DefWiring *present = &router->wirings[claim->request->tree->wiring.net];
    Joiner joiner = journal_joiner(router, claim->request, &claim->bans);
    joiner.is_movable = router->is_movable;
    DefWiring way;
    LayoutShape *shapes = NULL;
    if (route_trial(&joiner, present, &way) == ROUTE_DONE)
        wiring_add_shapes(router->db.def, router->db.lef, &way, &shapes);
    layout_db_set_wiring(&router->db, present);
    wiring_free(&way);
    return shapes;
}

static Eviction *find_evictions(Router *router, Claim *claim) {
    LayoutShape *shapes = probe(router, claim);
    Eviction *evictions = NULL;
    int32_t *in_the_way = NULL;
    foreach (shape, shapes) {
        CLEAR(in_the_way);
        drc_allows(&router->drc, shape, &in_the_way);
        foreach (id, in_the_way) {
            const LayoutShape *other = &router->db.shapes[*id];
            if (other->kind & SHAPES_OF_WIRING && other->net != shape->net &&
                router->is_movable[other->net])
                rip_near(router, eviction_of(router, &evictions, other->net), shape);
        }
    }
    arrfree(in_the_way);
    arrfree(shapes);
    return evictions;
}

// A neighbour that only loses wiring in the BEOL stays cut.
static bool rejoin(Evictor *evictor, const Eviction *eviction, int32_t depth) {
    Router *router = evictor->router;
    Reroute request = {&eviction->tree, eviction->rips, .is_lifted = router->split >= 0,
                       .gives_up_soon = evictor->gives_up_soon, .may_rip_neighbours = true};
    foreach (rip, eviction->rips) {
        const RouteNode *node = &eviction->tree.nodes[*rip];
        if (MAX(node->level, eviction->tree.nodes[node->parent].level) <= router->split)
            request.is_lifted = false;
    }
    return reroute(evictor, &request, depth).status == ROUTE_DONE;
}

static bool finds_room(Router *router, Claim *claim) {
    claim->result = journal_reroute(router, claim->request, &claim->bans, claim->depth == 0);
    return claim->result.status == ROUTE_DONE;
}

// Returns the neighbour to blame for a failure, or NOT_FOUND. It leaves the undoing to the caller.
static int32_t displace(Evictor *evictor, Claim *claim, const Eviction *evictions) {
    Router *router = evictor->router;
    foreach (eviction, evictions) {
        DefWiring rest = route_tree_without(&eviction->tree, eviction->rips);
        layout_db_set_wiring(&router->db, &rest);
        wiring_free(&rest);
    }
    if (!finds_room(router, claim))
        return evictions->tree.wiring.net;
    foreach (eviction, evictions)
        if (!rejoin(evictor, eviction, claim->depth + 1)) {
            claim->result.status = ROUTE_NO_ROOM;
            return eviction->tree.wiring.net;
        }
    return NOT_FOUND;
}

// Returns the neighbour to leave in place next time, or NOT_FOUND if there is to be no next time.
static int32_t try_round(Evictor *evictor, Claim *claim) {
    Router *router = evictor->router;
    Eviction *evictions = find_evictions(router, claim);
    if (!evictions)
        return NOT_FOUND;
    int32_t mark = LENGTH(router->journal);
    foreach (eviction, evictions)
        journal_hold(router, eviction->tree.wiring.net, 1);
    int32_t blamed = displace(evictor, claim, evictions);
    if (blamed == NOT_FOUND && claim->depth == 0 && !journal_is_clean(router, mark)) {
        claim->result.status = ROUTE_NO_ROOM;
        blamed = evictions->tree.wiring.net;
    }
    if (blamed != NOT_FOUND)
        journal_undo(router, mark);
    foreach (eviction, evictions) {
        journal_hold(router, eviction->tree.wiring.net, -1);
        layout_db_set_wiring(&router->db, &router->wirings[eviction->tree.wiring.net]);
        route_tree_free(&eviction->tree);
        arrfree(eviction->rips);
    }
    arrfree(evictions);
    return blamed;
}

static void make_room(Evictor *evictor, Claim *claim) {
    int32_t *held = NULL;
    for (int round = 0; round < ROUNDS[claim->depth] && evictor->probes_left-- > 0; round++) {
        int32_t blamed = try_round(evictor, claim);
        if (blamed == NOT_FOUND)
            break;
        journal_hold(evictor->router, blamed, 1);
        arrput(held, blamed);
    }
    foreach (net, held)
        journal_hold(evictor->router, *net, -1);
    arrfree(held);
}

static RerouteResult reroute(Evictor *evictor, const Reroute *request, int32_t depth) {
    Claim claim = {request, depth};
    if (!finds_room(evictor->router, &claim) && claim.result.status == ROUTE_NO_ROOM &&
        request->may_rip_neighbours && depth < (int32_t)COUNT_OF(ROUNDS))
        make_room(evictor, &claim);
    arrfree(claim.bans);
    return claim.result;
}

RerouteResult route_evicting(Router *router, const Reroute *request) {
    Evictor evictor = {router, request->gives_up_soon ? FEW_PROBES : MOST_PROBES,
                       request->gives_up_soon};
    return reroute(&evictor, request, 0);
}
