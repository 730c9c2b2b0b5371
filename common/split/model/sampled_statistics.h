// Statistics of all the links' probabilities together: the demand for each node, which fragments
// end up on one net in sampled forests, and which kinds of pin go together in this design.
#ifndef FABVEIL_SPLIT_MODEL_SAMPLED_STATISTICS_H
#define FABVEIL_SPLIT_MODEL_SAMPLED_STATISTICS_H

#include "nn/lanes.h"
#include "split/model/spanning_forests.h"

enum { FOREST_SAMPLES = 32, MOST_SIBLINGS = 7, NODE_TYPES = UINT8_MAX + 1 };

typedef struct {
    float x, y;
} Direction;

// The other fragments at a node's cell.
typedef struct {
    int32_t input_count, output_count;
    int32_t inputs[MOST_SIBLINGS], outputs[MOST_SIBLINGS];
} Siblings;

// Sums are over links, weighted by their probability.
typedef struct {
    float outgoing, incoming;   // the links that start here, and those that end here
    float strongest, runner_up; // among those that end here
    Direction arrivals;         // of the same
    Direction pull;             // on its cell, by the links of the cell's other nodes
    float anchored;             // the chance that its fragment reaches a source
    float net_size;             // the logarithm of the sink pins in its fragment's tree
    Direction to_root;          // the way to that tree's source, on a logarithmic scale
    float root_distance;        // likewise
    int32_t partner;            // the other end of its likeliest link, in or out
    float partner_probability;
    Siblings siblings; // the same in every round
} NodeStatistics;

typedef struct {
    float joint[NODE_TYPES][NODE_TYPES]; // by the types of query and target
    float outgoing[NODE_TYPES], incoming[NODE_TYPES], total;
} TypeCounts;

typedef struct {
    NodeStatistics *nodes;
    int32_t *roots; // see forest_roots()
    TypeCounts *types;
} SampledStatistics;

SampledStatistics sampled_statistics_new(const Graph *graph);
void sampled_statistics_update(SampledStatistics *statistics, const Graph *graph,
                               const Belief *belief, Random random);
void sampled_statistics_free(SampledStatistics *statistics);

ALWAYS_INLINE const int32_t *roots_of(const SampledStatistics *statistics, int32_t fragment) {
    return statistics->roots + (size_t)fragment * FOREST_SAMPLES;
}

// How many of `others` can be expected on the fragment's net.
ALWAYS_INLINE float net_mates(const SampledStatistics *statistics, int32_t fragment,
                              const int32_t *others, int32_t count) {
    typedef int32_t Roots
        __attribute__((vector_size(LANES * sizeof(int32_t)), aligned(4), may_alias));
    const Roots *own = (const Roots *)roots_of(statistics, fragment);
    Roots equal = {0};
    for (int32_t i = 0; i < count; i++)
        for (int s = 0; s < FOREST_SAMPLES / LANES; s++)
            equal -= own[s] == ((const Roots *)roots_of(statistics, others[i]))[s];
    int32_t sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += equal[lane];
    return (float)sum / FOREST_SAMPLES;
}

// The signs of the way from a link's query to its target.
ALWAYS_INLINE Direction link_direction(const Graph *graph, const Links *links, int32_t link) {
    Point from = graph->nodes[links->from[link]].at, to = graph->nodes[links->to[link]].at;
    return (Direction){(float)COMPARE(to.x, from.x), (float)COMPARE(to.y, from.y)};
}

ALWAYS_INLINE Direction direction_plus(Direction sum, float scale, Direction direction) {
    return (Direction){sum.x + scale * direction.x, sum.y + scale * direction.y};
}

// Like the logarithm of their ratio, but between -3 and 3. Both are above 0.
ALWAYS_INLINE float above_chance(float seen, float chance) {
    return 3 * (seen - chance) / (seen + chance);
}

ALWAYS_INLINE float clamped(float limit, float value) {
    return MIN(MAX(value, -limit), limit);
}

#endif
