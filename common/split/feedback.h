// What one round's beliefs, taken together, say about each link and node. The next round of the
// context network reads these as constants.
#ifndef FABVEIL_SPLIT_FEEDBACK_H
#define FABVEIL_SPLIT_FEEDBACK_H

#include "nn/tape.h"
#include "split/forest.h"

typedef struct {
    Tensor *of_links, *of_nodes;
} Feedback;

// For each link, the one that runs the other way between the same nodes, or NONE.
int32_t *reverse_links(const Graph *graph, const Links *links, Arena *arena);

// `same_net` holds, for each link, the probability that it joins two fragments of one net.
Feedback feedback_of(Tape *tape, const Graph *graph, const Belief *belief, const float *same_net,
                     const int32_t *reverse);

#endif
