#include "geom/touching.h"

#include "base/array.h"
#include "base/threads.h"

enum { FEW = 64, LEAF_SIZE = 32, GROUP = 8 };

// A node of a tree of hulls. Its children, if it has any, are the next node and `second`.
typedef struct {
    Rect hull;
    Span rects;
    int32_t second;
    bool is_one_set; // so two such nodes of one set need not be compared
} Node;

typedef struct {
    OwnedRect *rects;
    int32_t *parents;
    Node *nodes;
} Tree;

int32_t *sets_new(int32_t count) {
    int32_t *parents = NEW(int32_t, (size_t)count);
    for (int32_t i = 0; i < count; i++)
        parents[i] = i;
    return parents;
}

typedef int32_t Group __attribute__((vector_size(GROUP * sizeof(int32_t)), may_alias));

// At most FEW rectangles, laid out for comparing a group at once.
typedef struct {
    Group x0[FEW / GROUP], y0[FEW / GROUP], x1[FEW / GROUP], y1[FEW / GROUP], owner[FEW / GROUP];
} Columns;

// Those of `those` that come after each of `these` are compared with it.
VECTORISED static void join_pairs(const Tree *tree, Span these, Span those) {
    const OwnedRect *others = tree->rects + those.first;
    int32_t groups = howmany(those.count, GROUP);
    Columns columns;
    for (int32_t i = 0; i < groups * GROUP; i++) {
        const OwnedRect *other = &others[MIN(i, those.count - 1)];
        columns.x0[i / GROUP][i % GROUP] = other->rect.x0;
        columns.y0[i / GROUP][i % GROUP] = other->rect.y0;
        columns.x1[i / GROUP][i % GROUP] = other->rect.x1;
        columns.y1[i / GROUP][i % GROUP] = other->rect.y1;
        columns.owner[i / GROUP][i % GROUP] = other->owner;
    }
    for (int32_t i = these.first; i < these.first + these.count; i++) {
        const OwnedRect own = tree->rects[i];
        int32_t first = MAX(i + 1 - those.first, 0);
        Group bits = {0}; // lane k has bit g for rectangle GROUP * g + k
        for (int32_t g = first / GROUP; g < groups; g++)
            bits |= (columns.x0[g] <= own.rect.x1) & (columns.x1[g] >= own.rect.x0) &
                    (columns.y0[g] <= own.rect.y1) & (columns.y1[g] >= own.rect.y0) &
                    (columns.owner[g] != own.owner) & (1 << g);
        uint64_t found = 0;
        for (int32_t lane = 0; lane < GROUP; lane++)
            found |= (uint64_t)bits[lane] << 8 * lane;
        for (; found; found &= found - 1) {
            int32_t bit = __builtin_ctzll(found), other = bit % 8 * GROUP + bit / 8;
            if (other >= first && other < those.count)
                sets_join(tree->parents, own.owner, others[other].owner);
        }
    }
}

static bool share_set(const Tree *tree, int32_t a, int32_t b) {
    return set_of(tree->parents, tree->rects[a].owner) ==
           set_of(tree->parents, tree->rects[b].owner);
}

static void check_for_one_set(const Tree *tree, Node *node) {
    if (node->second) {
        const Node *first = node + 1, *second = &tree->nodes[node->second];
        node->is_one_set = first->is_one_set && second->is_one_set &&
                           share_set(tree, first->rects.first, second->rects.first);
        return;
    }
    node->is_one_set = true;
    for (int32_t i = 1; i < node->rects.count && node->is_one_set; i++)
        node->is_one_set = share_set(tree, node->rects.first, node->rects.first + i);
}

// The rectangles of `a` come before those of `b`.
static void join_nodes(const Tree *tree, Node *a, Node *b) {
    if (!rects_touch(a->hull, b->hull) ||
        (a->is_one_set && b->is_one_set && share_set(tree, a->rects.first, b->rects.first)))
        return;
    if (a->second && a->rects.count >= b->rects.count) {
        join_nodes(tree, a + 1, b);
        join_nodes(tree, &tree->nodes[a->second], b);
    } else if (b->second) {
        join_nodes(tree, a, b + 1);
        join_nodes(tree, a, &tree->nodes[b->second]);
    } else {
        join_pairs(tree, a->rects, b->rects);
    }
    check_for_one_set(tree, a);
    check_for_one_set(tree, b);
}

static int32_t edge_of(const OwnedRect *item, int edge) {
    return (const int32_t[]){item->rect.x0, item->rect.y0, item->rect.x1, item->rect.y1}[edge];
}

// Halves the range of whichever of the four edges varies most, which also parts long rectangles
// from short ones. Returns how many come first.
static int32_t partition(OwnedRect *rects, int32_t count) {
    int edge = 0;
    int64_t widest = 0, middle = 0;
    for (int each = 0; each < 4; each++) {
        int64_t least = INT32_MAX, most = INT32_MIN;
        for (int32_t i = 0; i < count; i++) {
            least = MIN(least, edge_of(&rects[i], each));
            most = MAX(most, edge_of(&rects[i], each));
        }
        if (most - least > widest) {
            widest = most - least;
            middle = least + widest / 2;
            edge = each;
        }
    }
    int32_t low = 0;
    for (int32_t i = 0; i < count; i++)
        if (edge_of(&rects[i], edge) <= middle) {
            OwnedRect moved = rects[i];
            rects[i] = rects[low];
            rects[low++] = moved;
        }
    return widest ? low : count / 2;
}

static int32_t build_and_join(Tree *tree, Span span) {
    int32_t index = LENGTH(tree->nodes);
    Node node = {tree->rects[span.first].rect, span};
    arrput(tree->nodes, node);
    if (span.count <= LEAF_SIZE) {
        foreach (item, tree->rects, span)
            node.hull = rect_hull(node.hull, item->rect);
        join_pairs(tree, span, span);
    } else {
        int32_t low = partition(tree->rects + span.first, span.count);
        build_and_join(tree, (Span){span.first, low});
        node.second = build_and_join(tree, (Span){span.first + low, span.count - low});
        node.hull = rect_hull(tree->nodes[index + 1].hull, tree->nodes[node.second].hull);
        join_nodes(tree, &tree->nodes[index + 1], &tree->nodes[node.second]);
    }
    tree->nodes[index] = node;
    check_for_one_set(tree, &tree->nodes[index]);
    return index;
}

// Moves the rectangles of one layer to the front, and returns how many there are.
static int32_t gather_layer(OwnedRect *rects, int32_t count, int32_t layer) {
    int32_t found = 0;
    for (int32_t i = 0; i < count; i++) {
        OwnedRect moved = rects[i];
        rects[i] = rects[found];
        rects[found] = moved;
        found += moved.layer == layer;
    }
    return found;
}

void join_touching(OwnedRect *rects, int32_t count, int32_t *parents) {
    Tree tree = {.rects = rects};
    tree.parents = parents;
    for (Span layer = {0}; layer.first < count; layer.first += layer.count) {
        layer.count =
            gather_layer(rects + layer.first, count - layer.first, rects[layer.first].layer);
        CLEAR(tree.nodes);
        if (layer.count <= FEW)
            join_pairs(&tree, layer, layer);
        else
            build_and_join(&tree, layer);
    }
    arrfree(tree.nodes);
}
