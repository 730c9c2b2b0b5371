// Features of each node and link that come from one round's probabilities, taken together. The next
// round of message passing reads them as constants.
#ifndef FABVEIL_SPLIT_MODEL_FEEDBACK_FEATURES_H
#define FABVEIL_SPLIT_MODEL_FEEDBACK_FEATURES_H

#include "nn/tape.h"
#include "split/model/regularity.h"

enum { NEIGHBOURS = 4 };

// A node's nearest ones in other fragments: sources for a source, and others for the rest. On a
// bus they are the next bits.
typedef struct {
    int32_t nodes[NEIGHBOURS];
} Neighbourhood;

typedef struct {
    const Graph *graph;
    int32_t *node_offsets, *link_offsets; // stb_ds arrays: of the features that the model reads
    Neighbourhood *neighbourhoods;

    // Of the last round, for each link.
    const Links *links;
    const float *probability;
    const float *same_net; // the probability that it joins two fragments of one net
    int32_t *reverse;      // the link that runs the other way between the same nodes, or NONE
    SampledStatistics statistics;
    Regularity *regularity;
} Feedback;

// Fails if the model names a feature that is unknown.
Feedback feedback_new(const Model *model, const Graph *graph);
void feedback_free(Feedback *feedback);

// Takes in a finished round. Both arguments must last while its features are asked for.
void feedback_update(Feedback *feedback, const Belief *belief, const float *same_net,
                     Random random);

Tensor *feedback_of_nodes(Tape *tape, const Feedback *feedback);

// A row for each link of these fragments.
Tensor *feedback_of_links(Tape *tape, const Feedback *feedback, Span fragments);

#endif
