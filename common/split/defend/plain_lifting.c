#include "split/defend/plain_lifting.h"

enum { LEAST_VIAS_A_CUT = 2, MOST_MISSES = 100 };

RouteStatus lift_whole_net(Router *router, int32_t net) {
    RouteTree tree = router_tree(router, net);
    Reroute request = {.tree = &tree, .is_lifted = true, .may_rip_neighbours = true};
    route_tree_all(&tree, &request.rips);
    RouteStatus status = router_reroute(router, &request).status;
    arrfree(request.rips);
    route_tree_free(&tree);
    return status;
}

static void lift_random_branch(Router *router, int32_t net, int32_t split, Random *random) {
    RouteTree tree = router_tree(router, net);
    Reroute request = {.tree = &tree, .is_lifted = true};
    int32_t *wires = NULL;
    foreach (node, tree.nodes)
        if (node->link == LINK_WIRE && node->terminals)
            arrput(wires, (int32_t)(node - tree.nodes));
    if (wires)
        route_tree_branch(&tree, wires[random_below(random, (uint32_t)LENGTH(wires))],
                          &request.rips);
    bool is_uncut = wires;
    foreach (node, request.rips)
        is_uncut &= tree.nodes[*node].level <= split;
    if (is_uncut)
        router_reroute(router, &request);
    arrfree(request.rips);
    arrfree(wires);
    route_tree_free(&tree);
}

void lift_at_random(Router *router, int32_t split, WiringCost budget, Random random) {
    int32_t count = LENGTH(router_layout(router)->def->nets), misses = 0;
    int32_t *order = NEW(int32_t, (size_t)count);
    random_permutation(&random, order, count);
    for (int32_t i = 0; i < count && misses < MOST_MISSES &&
                        router_added_cost(router).vias + LEAST_VIAS_A_CUT <= budget.vias;
         i++) {
        int32_t mark = router_mark(router);
        if (!router_lock_reason(router, order[i]))
            lift_random_branch(router, order[i], split, &random);
        WiringCost added = router_added_cost(router);
        if (added.vias > budget.vias || added.wire > budget.wire) {
            router_undo(router, mark);
            misses++;
        }
    }
    free(order);
}
