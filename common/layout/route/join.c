#include "layout/route/join.h"

#include "layout/route/lift.h"

enum { TRIES = 24 }; // at one connection

// Taking the pieces from the driver outward makes a tree that is nearly the shortest.
static int32_t next_root(const Joiner *joiner, const RouteTree *forest) {
    const RouteNode *nodes = forest->nodes;
    for (int32_t i = LENGTH(joiner->urgent) - 1; i >= 0; i--)
        if (nodes[forest->terminals[joiner->urgent[i]].node].parent == NOT_FOUND)
            return forest->terminals[joiner->urgent[i]].node;
    int32_t best = nodes->end;
    for (int32_t root = best; root < LENGTH(nodes); root = nodes[root].end)
        if (points_distance(nodes[root].at, nodes->at) < points_distance(nodes[best].at, nodes->at))
            best = root;
    return best;
}

static bool try_to_join(Joiner *joiner, const RouteTree *forest, DefWiring *wiring,
                        Hindsight *hindsight) {
    RouteConnection connection =
        connection_new(joiner, hindsight, forest, wiring, next_root(joiner, forest));
    bool is_joined = joiner->request->is_lifted ? route_lift(&connection)
                                                : connection_join(&connection, 0, NULL);
    connection_free(&connection);
    return is_joined;
}

// Tries again as long as a failure shows something, and once in a wider window.
static bool join_next_piece(Joiner *joiner, const RouteTree *forest, DefWiring *wiring) {
    Hindsight hindsight = {.margin = NARROW_MARGIN, .first = SINK_END};
    size_t wires = arrlenu(wiring->wires), vias = arrlenu(wiring->vias);
    bool is_joined;
    while (!(is_joined = try_to_join(joiner, forest, wiring, &hindsight))) {
        arrsetlen(wiring->wires, wires);
        arrsetlen(wiring->vias, vias);
        layout_db_set_wiring(joiner->db, wiring);
        if (++hindsight.failures == TRIES || joiner->search->count->left <= 0 ||
            (!hindsight.is_news && hindsight.margin == WIDE_MARGIN))
            break;
        if (!hindsight.is_news) {
            arrfree(hindsight.pockets);
            hindsight = (Hindsight){hindsight.failures, WIDE_MARGIN, SINK_END};
        }
        hindsight.is_news = false;
    }
    arrfree(hindsight.pockets);
    return is_joined;
}

bool route_join(Joiner *joiner, DefWiring *wiring) {
    layout_db_set_wiring(joiner->db, wiring);
    for (int32_t before = INT32_MAX;;) {
        RouteTree forest = route_tree_new(joiner->db, wiring);
        int32_t pieces = route_tree_pieces(&forest);
        bool goes_on = pieces > 1 && pieces < before && join_next_piece(joiner, &forest, wiring);
        if (!goes_on && pieces > 1 && before != INT32_MAX) {
            int32_t stuck = forest.nodes[next_root(joiner, &forest)].terminal;
            arrput(joiner->urgent, stuck);
        }
        route_tree_free(&forest);
        if (!goes_on)
            return pieces <= 1;
        before = pieces;
    }
}
