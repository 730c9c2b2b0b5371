// Features of each node and link that come from one round's probabilities, taken together. The next
// round of message passing reads them as constants.
#ifndef FABVEIL_SPLIT_MODEL_FEEDBACK_FEATURES_H
#define FABVEIL_SPLIT_MODEL_FEEDBACK_FEATURES_H

#include "nn/tape.h"
#include "split/model/sampled_statistics.h"

// A finished round. Each array has an item for each link.
typedef struct {
    const Graph *graph;
    const Links *links;
    const float *probability;
    const float *same_net;  // the probability that it joins two fragments of one net
    const int32_t *reverse; // see reverse_links()
    SampledStatistics statistics;
} RoundOutput;

// For each link, the one that runs the other way between the same nodes, or NONE.
int32_t *reverse_links(const Graph *graph, const Links *links, Arena *arena);

Tensor *feedback_of_nodes(Tape *tape, const RoundOutput *round);

// A row for each link of these fragments.
Tensor *feedback_of_links(Tape *tape, const RoundOutput *round, Span fragments);

#endif
