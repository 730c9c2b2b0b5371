// Runs one network over one graph.
#ifndef FABVEIL_SPLIT_MODEL_PREDICTION_H
#define FABVEIL_SPLIT_MODEL_PREDICTION_H

#include "split/features/remainder.h"
#include "split/model/architecture.h"

// Each sink fragment's likeliest sources, before calibration. Returns an stb_ds array. Unless
// `likely` is NULL, it gets the pairs that the network has not ruled out.
Connection *graph_candidates(Model *model, const Graph *graph, LikelyPair **likely);

// The same for a graph that is new to the model, and calibrated.
Connection *graph_score(Model *model, Graph *graph, LikelyPair **likely);

#endif
