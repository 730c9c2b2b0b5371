// A net's wiring as a tree that hangs from its driver, found from the metal that touches.
#ifndef FABVEIL_LAYOUT_ROUTE_TREE_H
#define FABVEIL_LAYOUT_ROUTE_TREE_H

#include "layout/database.h"
#include "layout/wiring.h"

// A cell's pin, or a port.
typedef struct {
    int32_t component; // NOT_FOUND for a port
    int32_t pin;       // of the component's macro, or among the Def's ports
    Span shapes;       // in the tree's `pin_shapes`
    int32_t node;
} RouteTerminal;

// What joins a node to its parent. A contact is metal that touches without a common point.
typedef enum { LINK_NONE, LINK_WIRE, LINK_VIA, LINK_CONTACT } RouteLink;

typedef struct {
    Point at;
    int32_t level;
    int32_t parent; // NOT_FOUND at a root
    RouteLink link;
    int32_t item;      // of a wire or a via, in the tree's `wiring`
    int32_t terminal;  // that this node stands for, or NOT_FOUND
    int32_t patch;     // that this node stands for, or NOT_FOUND
    int32_t end;       // the nodes below this one follow it, up to `end`
    int32_t terminals; // at this node or below it
    int32_t forks;     // children that lead to a terminal
} RouteNode;

// The lists are stb_ds arrays. Terminal 0 and node 0 are the driver, if the net has one. An open
// net has a root for each piece. Long wires are divided, so that a part of one can be ripped up.
// A wire or via that only closes a loop hangs as a stub. Metal that reaches no terminal has no
// node.
typedef struct {
    RouteNode *nodes; // parents first
    RouteTerminal *terminals;
    LayoutShape *pin_shapes;
    DefWiring wiring;
} RouteTree;

// `wiring` need not be in the database, which gives the pins and ports.
RouteTree route_tree_new(const LayoutDb *db, const DefWiring *wiring);
void route_tree_free(RouteTree *tree);

// These append nodes to the stb_ds array `*nodes`. A branch is the unforked way through the link of
// `node`, from a fork or terminal to the next; its nodes come from the top down.
void route_tree_branch(const RouteTree *tree, int32_t node, int32_t **nodes);
void route_tree_all(const RouteTree *tree, int32_t **nodes);
void route_tree_above(const RouteTree *tree, int32_t level, int32_t **nodes); // wholly above it

// New wiring without the links of `nodes`, an stb_ds array.
DefWiring route_tree_without(const RouteTree *tree, const int32_t *nodes);

// New wiring without the stubs that lead to no terminal, but for those that were stubs in `before`
// too: they may be there to keep a rule.
DefWiring route_tree_pruned(const RouteTree *tree, const RouteTree *before);

// The number of roots.
int32_t route_tree_pieces(const RouteTree *tree);

// Appends the shapes that a node adds to those of its parent: its link's, patch's or terminal's.
void route_tree_add_shapes(const LayoutDb *db, const RouteTree *tree, int32_t node,
                           LayoutShape **shapes);

#endif
