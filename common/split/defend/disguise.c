#include "split/defend/disguise.h"

// In pitches of the first BEOL layer.
enum {
    BRANCH_SCATTER = 3, // of a wish round the end of a branch, along each axis
    PIN_SCATTER = 1,    // and round a cell's pin, whose place no router chose
    WISH_RADIUS = 40,   // within which a virtual pin must lie
    OFF_TRACK = 6,      // the wire that it is worth to leave the tracks of the net's other pins
    NEIGHBOURLY = 4,    // within which all cells look about equally near
};

// Wrong-way wire in the BEOL turns a corner without the two vias of the next layer.
static const float JOG_COST = 1.2F;

typedef struct {
    int32_t pitch;
    Point *kept; // an stb_ds array: the net's virtual pins that stay
} Tracks;

bool node_is_virtual_pin(const RouteTree *tree, int32_t node, int32_t split) {
    const RouteNode *own = &tree->nodes[node];
    if (own->terminal != NOT_FOUND && own->level > split)
        return true;
    return own->link == LINK_VIA && MIN(own->level, tree->nodes[own->parent].level) == split;
}

static int32_t beol_pitch(const Disguiser *disguiser) {
    return router_pitch(disguiser->router, disguiser->split + 1);
}

double disguise_affinity(const Disguiser *disguiser, int64_t distance) {
    double pitches = (double)distance / beol_pitch(disguiser) + NEIGHBOURLY;
    return 1 / (pitches * pitches);
}

// The chance depends on the place alone, so it cannot tell what the piece is joined to.
static PinWish wish_near(const Disguiser *disguiser, Point place, int32_t scatter) {
    Random random =
        random_fork(random_fork(disguiser->random, (uint32_t)place.x), (uint32_t)place.y);
    double pitch = beol_pitch(disguiser);
    place.x += (int32_t)(scatter * pitch * (2 * random_uniform(&random) - 1));
    place.y += (int32_t)(scatter * pitch * (2 * random_uniform(&random) - 1));
    return (PinWish){place, (int32_t)(WISH_RADIUS * pitch)};
}

// Along either axis, as the next layer runs across the first.
static bool share_track(const Tracks *tracks, Point a, Point b) {
    return MIN(llabs((int64_t)a.x - b.x), llabs((int64_t)a.y - b.y)) < tracks->pitch;
}

static double cost_of_track(void *context, const PinSite *site) {
    const Tracks *tracks = context;
    bool is_in_line = site->has_other && share_track(tracks, site->at, site->other);
    foreach (pin, tracks->kept)
        is_in_line |= share_track(tracks, site->at, *pin);
    return is_in_line ? OFF_TRACK * tracks->pitch : 0;
}

static Tracks tracks_outside(const Disguiser *disguiser, const RouteTree *tree,
                             const int32_t *branch) {
    Tracks tracks = {beol_pitch(disguiser)};
    for (int32_t node = 0, next = 0; node < LENGTH(tree->nodes); node++) {
        bool is_ripped = next < LENGTH(branch) && branch[next] == node;
        next += is_ripped;
        if (node_is_virtual_pin(tree, node, disguiser->split) &&
            (!is_ripped || tree->nodes[node].terminal != NOT_FOUND))
            arrput(tracks.kept, tree->nodes[node].at);
    }
    return tracks;
}

RerouteResult disguise_branch(const Disguiser *disguiser, const RouteTree *tree, int32_t node,
                              bool is_hasty) {
    Reroute request = {tree, .is_lifted = true, .pin_cost = cost_of_track, .jog_cost = JOG_COST,
                       .gives_up_soon = is_hasty};
    route_tree_branch(tree, node, &request.rips);
    Tracks tracks = tracks_outside(disguiser, tree, request.rips);
    request.context = &tracks;
    const RouteNode *ends[ROUTE_ENDS] = {&tree->nodes[tree->nodes[request.rips[0]].parent],
                                         &tree->nodes[node]};
    for (RouteEnd end = 0; end < ROUTE_ENDS; end++)
        if (ends[end]->level <= disguiser->split)
            request.wishes[end] = wish_near(disguiser, ends[end]->at, BRANCH_SCATTER);
    RerouteResult result = router_reroute(disguiser->router, &request);
    arrfree(tracks.kept);
    arrfree(request.rips);
    return result;
}

Point terminal_centre(const RouteTree *tree, int32_t terminal) {
    Span shapes = tree->terminals[terminal].shapes;
    Rect hull = tree->pin_shapes[shapes.first].rect;
    foreach (shape, tree->pin_shapes, shapes)
        hull = rect_hull(hull, shape->rect);
    return rect_centre(hull);
}

RouteStatus disguise_net(const Disguiser *disguiser, int32_t net, bool is_hasty) {
    RouteTree tree = router_tree(disguiser->router, net);
    PinWish *wishes = NULL;
    for (int32_t t = 0; t < LENGTH(tree.terminals); t++)
        arrput(wishes, wish_near(disguiser, terminal_centre(&tree, t), PIN_SCATTER));
    Reroute request = {&tree,
                       .is_lifted = true,
                       .terminal_wishes = wishes,
                       .jog_cost = JOG_COST,
                       .gives_up_soon = is_hasty,
                       .may_rip_neighbours = true};
    route_tree_all(&tree, &request.rips);
    RouteStatus status = router_reroute(disguiser->router, &request).status;
    arrfree(request.rips);
    arrfree(wishes);
    route_tree_free(&tree);
    return status;
}
