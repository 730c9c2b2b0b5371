#include "layout/route_tree.h"

void route_tree_free(RouteTree *tree) {
    arrfree(tree->nodes);
    arrfree(tree->terminals);
    arrfree(tree->pin_shapes);
    wiring_free(&tree->wiring);
}

static bool ends_branch(const RouteNode *node) {
    return node->forks != 1 || node->terminal != NOT_FOUND;
}

void route_tree_branch(const RouteTree *tree, int32_t node, int32_t **nodes) {
    if (tree->nodes[node].parent == NOT_FOUND)
        return;
    while (!ends_branch(&tree->nodes[tree->nodes[node].parent]) && tree->nodes[node].terminals)
        node = tree->nodes[node].parent;
    arrput(*nodes, node);
    while (!ends_branch(&tree->nodes[node])) {
        for (node++; !tree->nodes[node].terminals;)
            node = tree->nodes[node].end;
        arrput(*nodes, node);
    }
}

void route_tree_all(const RouteTree *tree, int32_t **nodes) {
    route_tree_above(tree, -1, nodes);
}

void route_tree_above(const RouteTree *tree, int32_t level, int32_t **nodes) {
    for (int32_t i = 0; i < LENGTH(tree->nodes); i++) {
        const RouteNode *node = &tree->nodes[i];
        if (node->parent != NOT_FOUND && MIN(node->level, tree->nodes[node->parent].level) > level)
            arrput(*nodes, i);
    }
}

static void add_metal(const RouteTree *tree, const RouteNode *node, DefWiring *wiring) {
    if (node->link == LINK_WIRE)
        arrput(wiring->wires, tree->wiring.wires[node->item]);
    if (node->link == LINK_VIA)
        arrput(wiring->vias, tree->wiring.vias[node->item]);
    if (node->patch != NOT_FOUND)
        arrput(wiring->patches, tree->wiring.patches[node->patch]);
}

// Frees `is_gone`.
static DefWiring remaining(const RouteTree *tree, bool *is_gone) {
    DefWiring wiring = {.net = tree->wiring.net};
    foreach (node, tree->nodes)
        if (!is_gone[node - tree->nodes])
            add_metal(tree, node, &wiring);
    wiring_merge_wires(&wiring);
    free(is_gone);
    return wiring;
}

DefWiring route_tree_without(const RouteTree *tree, const int32_t *nodes) {
    bool *is_gone = NEW(bool, arrlenu(tree->nodes));
    foreach (node, nodes)
        is_gone[*node] = true;
    return remaining(tree, is_gone);
}

static bool has_stub_at(const RouteTree *tree, const RouteNode *stub) {
    foreach (node, tree->nodes)
        if (!node->terminals && node->level == stub->level && points_equal(node->at, stub->at))
            return true;
    return false;
}

DefWiring route_tree_pruned(const RouteTree *tree, const RouteTree *before) {
    bool *is_gone = NEW(bool, arrlenu(tree->nodes));
    foreach (node, tree->nodes)
        is_gone[node - tree->nodes] =
            !node->terminals && (is_gone[node->parent] || !has_stub_at(before, node));
    return remaining(tree, is_gone);
}

int32_t route_tree_pieces(const RouteTree *tree) {
    int32_t pieces = 0;
    for (int32_t root = 0; root < LENGTH(tree->nodes); root = tree->nodes[root].end)
        pieces++;
    return pieces;
}

void route_tree_add_shapes(const LayoutDb *db, const RouteTree *tree, int32_t node,
                           LayoutShape **shapes) {
    const RouteNode *own = &tree->nodes[node];
    DefWiring metal = {.net = tree->wiring.net};
    add_metal(tree, own, &metal);
    wiring_add_shapes(db->def, db->lef, &metal, shapes);
    wiring_free(&metal);
    if (own->terminal != NOT_FOUND)
        foreach (shape, tree->pin_shapes, tree->terminals[own->terminal].shapes)
            arrput(*shapes, *shape);
}
