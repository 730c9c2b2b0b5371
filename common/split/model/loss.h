// The losses of a graph's links, against the answer key.
#ifndef FABVEIL_SPLIT_MODEL_LOSS_H
#define FABVEIL_SPLIT_MODEL_LOSS_H

#include "split/model/spanning_forests.h"

// Whether a fragment's links count towards the loss.
bool counts_in_loss(const GraphFragment *fragment);

// Whether a link joins two fragments of one net.
bool link_is_true(const Graph *graph, const Links *links, int32_t link);

// The loss of a belief over which fragment feeds which; `logits` are what gave its probabilities.
//
// Any chain of true links that reaches the source is as good as the router's own. So the target is
// the belief itself, given that its walk stays on the net and arrives: one step of
// expectation-maximisation on the probability of naming the right source.
double chain_loss(const Graph *graph, const Belief *belief, Tensor *logits, float scale);

// The two-class loss of "is this link true?".
double same_net_loss(const Graph *graph, const Links *links, Tensor *logits, float scale);

#endif
