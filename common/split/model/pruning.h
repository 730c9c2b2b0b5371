// The first stage of the graph network: a small network that scores every pair, so that the
// costly rounds need see only the best few.
#ifndef FABVEIL_SPLIT_MODEL_PRUNING_H
#define FABVEIL_SPLIT_MODEL_PRUNING_H

#include "nn/tape.h"
#include "split/model/graph.h"

// The links that pass. `nodes` has a row for each node. On a training tape this also leaves the
// gradient of its own loss, times `loss_scale`.
Links prune_links(Tape *tape, const Graph *graph, Tensor *nodes, float loss_scale);

#endif
