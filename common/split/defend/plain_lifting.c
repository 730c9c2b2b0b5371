#include "split/defend/plain_lifting.h"

#include "split/cut/def_nets.h"

typedef struct {
    int32_t net;
    double sinks; // that leak
} ExposedNet;

RouteStatus lift_whole_net(Router *router, int32_t net) {
    RouteTree tree = router_tree(router, net);
    Reroute request = {.tree = &tree, .is_lifted = true, .may_rip_neighbours = true};
    route_tree_all(&tree, &request.rips);
    RouteStatus status = router_reroute(router, &request).status;
    arrfree(request.rips);
    route_tree_free(&tree);
    return status;
}

static int by_exposure(const void *left, const void *right) {
    const ExposedNet *a = left, *b = right;
    return a->sinks != b->sinks ? COMPARE(b->sinks, a->sinks) : COMPARE(a->net, b->net);
}

static ExposedNet exposure_of(const Router *router, int32_t net, const float *leaks) {
    ExposedNet exposed = {net};
    RouteTree tree = router_tree(router, net);
    for (int32_t t = 1; t < LENGTH(tree.terminals); t++)
        exposed.sinks += leaks[def_terminal(router_layout(router)->def, tree.terminals[t].component,
                                            tree.terminals[t].pin)];
    route_tree_free(&tree);
    return exposed;
}

void lift_most_exposed(Budget *budget, const float *leaks) {
    Router *router = budget->router;
    ExposedNet *nets = NULL;
    for (int32_t net = 0; net < LENGTH(router_layout(router)->def->nets); net++)
        if (!router_lock_reason(router, net) && !router_has_changed(router, net))
            arrput(nets, exposure_of(router, net, leaks));
    SORT(nets, by_exposure);
    for (int32_t i = 0; i < LENGTH(nets) && !budget_is_spent(budget); i++) {
        int32_t mark = router_mark(router);
        lift_whole_net(router, nets[i].net);
        budget_admit(budget, nets[i].net, mark);
    }
    arrfree(nets);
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

void lift_at_random(Budget *budget, int32_t split, Random random) {
    Router *router = budget->router;
    int32_t count = LENGTH(router_layout(router)->def->nets);
    int32_t *order = NEW(int32_t, (size_t)count);
    random_permutation(&random, order, count);
    for (int32_t i = 0; i < count && !budget_is_spent(budget); i++) {
        int32_t mark = router_mark(router);
        if (!router_lock_reason(router, order[i]))
            lift_random_branch(router, order[i], split, &random);
        budget_admit(budget, order[i], mark);
    }
    free(order);
}
