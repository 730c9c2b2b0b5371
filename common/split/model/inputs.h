// Turns a graph's features into a network's inputs, as a model names and scales them.
#ifndef FABVEIL_SPLIT_MODEL_INPUTS_H
#define FABVEIL_SPLIT_MODEL_INPUTS_H

#include "nn/tape.h"
#include "split/model/graph.h"

#define PAIR_FEATURES_PROPERTY "pair_features"
#define PIN_FEATURES_PROPERTY "pin_features"

// Finds the model's features among the graph's; fails if one is not there.
void inputs_bind(const Model *model, Graph *graph);

// Appends a feature to one of a trained model's two lists, above.
void inputs_add_feature(Model *model, const char *property, const char *name);

// Scales each feature that is new to the model to mean 0 and deviation 1 in these graphs.
void inputs_fit(Model *model, const Graph *graphs, int32_t count);

// A row for each node. Missing values are 0, and one more column says whether any is missing.
Tensor *inputs_of_nodes(Tape *tape, const Graph *graph);

// A row for each link in the span.
Tensor *inputs_of_links(Tape *tape, const Graph *graph, const Links *links, Span span);

#endif
