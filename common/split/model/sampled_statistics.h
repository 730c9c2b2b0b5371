// What all of a graph's links believe together: who is wanted how much, which fragments end up on
// one net, and which kinds of pin go together in this design.
#ifndef FABVEIL_SPLIT_MODEL_SAMPLED_STATISTICS_H
#define FABVEIL_SPLIT_MODEL_SAMPLED_STATISTICS_H

#include "nn/lanes.h"
#include "split/model/spanning_forests.h"

enum { CONSENSUS_SAMPLES = 32, MOST_SIBLINGS = 7, NODE_TYPES = UINT8_MAX + 1 };

typedef struct {
    float x, y;
} Heading;

// The other fragments at a node's cell.
typedef struct {
    int32_t input_count, output_count;
    int32_t inputs[MOST_SIBLINGS], outputs[MOST_SIBLINGS];
} Siblings;

// Sums are over links, weighted by their probability.
typedef struct {
    float asks, asked;          // the links that start here, and those that end here
    float strongest, runner_up; // among those that end here
    Heading arrivals;           // of the same
    Heading pull;               // on its cell, by the links of the cell's other nodes
    float anchored;             // the chance that its fragment reaches a source
    float net_size;             // the logarithm of the sink pins in its fragment's tree
    Siblings siblings;
} NodeView;

typedef struct {
    float joint[NODE_TYPES][NODE_TYPES]; // by the types of asker and target
    float asking[NODE_TYPES], asked[NODE_TYPES], total;
} TypeCounts;

typedef struct {
    NodeView *nodes;
    int32_t *roots; // see forest_roots()
    TypeCounts *types;
} Consensus;

Consensus consensus_new(const Graph *graph, const Belief *belief, Random random);
void consensus_free(Consensus *consensus);

ALWAYS_INLINE const int32_t *roots_of(const Consensus *consensus, int32_t fragment) {
    return consensus->roots + (size_t)fragment * CONSENSUS_SAMPLES;
}

// How many of `others` can be expected on the fragment's net.
ALWAYS_INLINE float net_mates(const Consensus *consensus, int32_t fragment, const int32_t *others,
                              int32_t count) {
    typedef int32_t Roots
        __attribute__((vector_size(LANES * sizeof(int32_t)), aligned(4), may_alias));
    const Roots *own = (const Roots *)roots_of(consensus, fragment);
    Roots equal = {0};
    for (int32_t i = 0; i < count; i++)
        for (int s = 0; s < CONSENSUS_SAMPLES / LANES; s++)
            equal -= own[s] == ((const Roots *)roots_of(consensus, others[i]))[s];
    int32_t sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += equal[lane];
    return (float)sum / CONSENSUS_SAMPLES;
}

// The signs of the way from a link's asker to its target.
ALWAYS_INLINE Heading link_heading(const Graph *graph, const Links *links, int32_t link) {
    Point from = graph->nodes[links->from[link]].at, to = graph->nodes[links->to[link]].at;
    return (Heading){(float)COMPARE(to.x, from.x), (float)COMPARE(to.y, from.y)};
}

ALWAYS_INLINE Heading heading_plus(Heading sum, float scale, Heading heading) {
    return (Heading){sum.x + scale * heading.x, sum.y + scale * heading.y};
}

ALWAYS_INLINE float within(float limit, float value) {
    return MIN(MAX(value, -limit), limit);
}

#endif
