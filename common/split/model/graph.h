// A design, or a window of one, as a network sees it: fragments, their virtual pins as nodes, and
// pairs as links. A fragment with links of its own is a query: it needs a source. The graph does
// not refer to the design, which may be freed.
#ifndef FABVEIL_SPLIT_MODEL_GRAPH_H
#define FABVEIL_SPLIT_MODEL_GRAPH_H

#include "base/random.h"
#include "nn/loss.h"
#include "split/design/attack.h"
#include "split/features/cell_roles.h"

typedef struct {
    int32_t original; // the virtual pin
    Point at;         // turned
    int32_t fragment;
    int32_t cell; // a node that has none gets a number of its own
    // Of its fragment's driver, or else of its nearest pin; and of its nearest sink pin. A type is
    // the same for the same pin of the same kind of cell, but rare types share the last.
    CellRole role, sink_role;
    uint8_t type, sink_type;
    uint8_t sink_master; // hashed
    uint8_t sinks;       // in its fragment, as far as fits
} Node;

// Only fragments with virtual pins are in a graph.
typedef struct {
    int32_t original;
    Span nodes;
    int32_t sink_pins; // that wait for a source
    bool is_source;
    bool is_outside; // lies outside the window, so its own links are left out

    // From the answer key, for training.
    int32_t net;           // NONE if unknown
    int32_t source;        // the true one, as the design numbers it; NONE if unknown
    float source_distance; // the distance to that source
    bool held_out;
} GraphFragment;

enum { MANY_LINKS = 1 << 14 }; // worth waking a thread for

// Sorted by fragment: those of fragment f are first[f] up to first[f + 1].
typedef struct {
    int32_t count;
    int32_t *first;
    int32_t *from, *to; // nodes
    int32_t *pair;      // the row of features
} Links;

// Shared by a graph and its windows.
typedef struct {
    Features features;
    uint8_t *images;
    int32_t *pair_columns, *pin_columns; // where each of the model's features is found
} GraphInputs;

typedef struct {
    Node *nodes;              // an stb_ds array
    GraphFragment *fragments; // likewise
    int32_t cell_count;
    int32_t pitch; // of the first BEOL layer
    Links links;
    GraphInputs *inputs;
    bool is_window;
    bool hides_liberty; // its Liberty features count as missing
} Graph;

// Takes over the attack's features and images. With `sources_only` it keeps just the links from
// sink fragments to source fragments.
Graph graph_new(Attack *attack, bool sources_only);
void graph_free(Graph *graph);

// The same fragments and images with other pairs, whose features it takes over.
Graph graph_with_pairs(const Graph *graph, Features *features, bool sources_only);

// The two steps of graph_new(), for pairs that come a part at a time. The first takes over nothing.
Graph graph_without_links(const Attack *attack);
Links links_from_pairs(const Graph *graph, const Pair *pairs, int32_t count, bool sources_only);

// Fragments that have links of their own.
int32_t graph_query_count(const Graph *graph);

// The `size` queries round a random one, and all that they link to. `whole` must outlive it.
Graph graph_window(const Graph *whole, int32_t size, Random *random);

// The window that holds all its queries.
Graph graph_of_queries(const Graph *whole);

// Room for `capacity` links, which are then added in order, and closed by links_finish(). Threads
// instead put each fragment's number of links in first[f + 1], finish, and call links_set().
Links links_new(const Graph *graph, int32_t capacity);
void links_add(Links *links, const Graph *graph, int32_t from, int32_t to, int32_t pair);
void links_finish(Links *links, const Graph *graph);
void links_free(Links *links);

static inline void links_set(Links *links, int32_t link, int32_t from, int32_t to, int32_t pair) {
    links->from[link] = from;
    links->to[link] = to;
    links->pair[link] = pair;
}

static inline int32_t link_target(const Graph *graph, const Links *links, int32_t link) {
    return graph->nodes[links->to[link]].fragment;
}

static inline Pair link_pair(const Graph *graph, const Links *links, int32_t link) {
    return (Pair){graph->nodes[links->from[link]].original, graph->nodes[links->to[link]].original};
}

static inline Span links_of(const Links *links, Span fragments) {
    int32_t first = links->first[fragments.first];
    return (Span){first, links->first[fragments.first + fragments.count] - first};
}

// Each fragment's links compete in one softmax.
static inline Groups link_groups(const Graph *graph, const Links *links, bool open) {
    return (Groups){LENGTH(graph->fragments), links->first, open};
}

#endif
