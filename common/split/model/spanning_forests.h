// From the probabilities of links to those of sources.
//
// A network gives each fragment a distribution over the fragment that it gets its signal from.
// Following those links leads to a source, or to a fragment that chose none. Wilson's algorithm
// draws whole forests of such links, so nets grow along chains of sinks and never close a cycle.
#ifndef FABVEIL_SPLIT_MODEL_SPANNING_FORESTS_H
#define FABVEIL_SPLIT_MODEL_SPANNING_FORESTS_H

#include "split/model/graph.h"

// A probability for each link. What a fragment's links leave of 1 goes to "none of these".
typedef struct {
    Links links;
    float *probability;
} Belief;

void belief_free(Belief *belief);

// A row for each fragment: the root of its tree in each of `samples` forests. The caller frees it.
int32_t *forest_roots(const Graph *graph, const Belief *belief, int32_t samples, Random random);

// Each sink fragment's likeliest sources, and then, with probability 0, all others to which the
// graph links it. They are numbered as in the design. Returns an stb_ds array.
Connection *forest_candidates(const Graph *graph, const Belief *belief);

#endif
