// A k-d tree for finding the nearest points under any weighted Manhattan distance. A search by
// growing windows in a RectIndex is as quick where points are spread evenly, but not where most
// share a few bins: with a core of 0.1 mm in a die of 1 mm, a whole frag2feat then takes three to
// seven times as long.
#ifndef FABVEIL_GEOM_POINT_TREE_H
#define FABVEIL_GEOM_POINT_TREE_H

#include "geom/rect.h"

typedef struct {
    Point at;
    int32_t id;    // what a search returns
    int32_t group; // a search can leave out one group
} Site;

typedef struct {
    Site *sites;
    int32_t count;
    Rect *bounds; // of each node; the children of node n are 2n and 2n + 1
} PointTree;

typedef struct {
    Point at;
    int32_t x_weight, y_weight;
    int32_t without_group;
} PointQuery;

typedef struct {
    int64_t distance;
    int32_t id;
} Neighbour;

static inline bool is_nearer(Neighbour a, Neighbour b) {
    return a.distance < b.distance || (a.distance == b.distance && a.id < b.id);
}

// Takes over `sites`, an stb_ds array.
PointTree point_tree_new(Site *sites);
// The same, shaped for queries with these weights of x and y. Any query finds the same in both.
PointTree point_tree_weighted(Site *sites, Point weights);
void point_tree_free(PointTree *tree);

// Finds up to `most` sites, nearest first and of equals the lowest id first. Returns how many.
int32_t point_tree_nearest(const PointTree *tree, PointQuery query, Neighbour *found, int32_t most);

#endif
