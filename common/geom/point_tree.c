#include "geom/point_tree.h"

#include "base/memory.h"
#include "base/prefetch.h"

enum { LEAF_SITES = 12 };

typedef struct {
    int32_t number, first, count;
} Node;

static Node child_of(Node node, bool upper) {
    int32_t half = node.count / 2;
    return upper ? (Node){2 * node.number + 1, node.first + half, node.count - half}
                 : (Node){2 * node.number, node.first, half};
}

static int32_t coordinate(const Site *site, bool by_y) {
    return by_y ? site->at.y : site->at.x;
}

// Hoare's selection: afterwards no site in the lower half lies beyond one in the upper half.
static void halve(Site *sites, int32_t count, bool by_y) {
    for (int32_t low = 0, high = count - 1, middle = count / 2; low < high;) {
        int32_t pivot = coordinate(&sites[middle], by_y), i = low, j = high;
        while (i <= j) {
            while (coordinate(&sites[i], by_y) < pivot)
                i++;
            while (coordinate(&sites[j], by_y) > pivot)
                j--;
            if (i <= j) {
                Site swapped = sites[i];
                sites[i++] = sites[j];
                sites[j--] = swapped;
            }
        }
        low = j < middle ? i : low;
        high = i > middle ? j : high;
    }
}

static void build(PointTree *tree, Node node, Point weights) {
    Site *sites = tree->sites + node.first;
    Rect bounds = rect_at(sites->at);
    for (int32_t i = 1; i < node.count; i++)
        bounds = rect_hull(bounds, rect_at(sites[i].at));
    tree->bounds[node.number] = bounds;
    if (node.count <= LEAF_SITES)
        return;
    halve(sites, node.count,
          weights.y * ((int64_t)bounds.y1 - bounds.y0) >
              weights.x * ((int64_t)bounds.x1 - bounds.x0));
    build(tree, child_of(node, false), weights);
    build(tree, child_of(node, true), weights);
}

PointTree point_tree_weighted(Site *sites, Point weights) {
    PointTree tree = {sites, LENGTH(sites), NEW(Rect, 4 * (LENGTH(sites) / LEAF_SITES + 1))};
    if (tree.count > 0)
        build(&tree, (Node){1, 0, tree.count}, weights);
    return tree;
}

PointTree point_tree_new(Site *sites) {
    return point_tree_weighted(sites, (Point){1, 1});
}

void point_tree_free(PointTree *tree) {
    arrfree(tree->sites);
    free(tree->bounds);
}

typedef struct {
    const PointTree *tree;
    PointQuery query;
    Neighbour *found;
    int32_t count, most;
    Neighbour limit; // only sites before this one can still be among the nearest
} Search;

static int64_t gap(int64_t at, int64_t low, int64_t high) {
    return MAX(MAX(low - at, at - high), 0);
}

static int64_t distance_to_node(const Search *search, Node node) {
    const PointQuery *query = &search->query;
    Rect bounds = search->tree->bounds[node.number];
    return query->x_weight * gap(query->at.x, bounds.x0, bounds.x1) +
           query->y_weight * gap(query->at.y, bounds.y0, bounds.y1);
}

static void offer(Search *search, Neighbour neighbour) {
    if (!is_nearer(neighbour, search->limit))
        return;
    search->count += search->count < search->most;
    int32_t place = search->count - 1;
    for (; place > 0 && is_nearer(neighbour, search->found[place - 1]); place--)
        search->found[place] = search->found[place - 1];
    search->found[place] = neighbour;
    if (search->count == search->most)
        search->limit = search->found[search->most - 1];
}

// Most sites are too far, and no branch could foretell which.
static void offer_leaf(Search *search, Node leaf) {
    const PointQuery *query = &search->query;
    Neighbour near[LEAF_SITES];
    int32_t count = 0;
    for (const Site *site = search->tree->sites + leaf.first; leaf.count-- > 0; site++) {
        int64_t distance = query->x_weight * llabs((int64_t)site->at.x - query->at.x) +
                           query->y_weight * llabs((int64_t)site->at.y - query->at.y);
        near[count] = (Neighbour){distance, site->id};
        count += (distance <= search->limit.distance) & (site->group != query->without_group);
    }
    for (int32_t i = 0; i < count; i++)
        offer(search, near[i]);
}

static void descend(Search *search, Node node) {
    if (node.count <= LEAF_SITES) {
        offer_leaf(search, node);
        return;
    }
    Node children[] = {child_of(node, false), child_of(node, true)};
    // A large tree is not in the cache, so the next level is asked for while this one is read.
    for (int i = 0; i < 2; i++)
        if (children[i].count > LEAF_SITES)
            prefetch_bytes(&search->tree->bounds[child_of(children[i], false).number],
                           2 * sizeof(Rect));
        else
            prefetch_bytes(search->tree->sites + children[i].first, LEAF_SITES * sizeof(Site));
    int64_t distances[] = {distance_to_node(search, children[0]),
                           distance_to_node(search, children[1])};
    int nearer = distances[1] < distances[0];
    if (distances[nearer] <= search->limit.distance)
        descend(search, children[nearer]);
    if (distances[!nearer] <= search->limit.distance)
        descend(search, children[!nearer]);
}

int32_t point_tree_nearest(const PointTree *tree, PointQuery query, Neighbour *found,
                           int32_t most) {
    Search search = {tree, query, found, .most = most, .limit.distance = INT64_MAX};
    if (most > 0)
        descend(&search, (Node){1, 0, tree->count});
    return search.count;
}
