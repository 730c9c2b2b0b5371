// The size of a graph network and the feedback that it reads, which its model stores as properties.
#ifndef FABVEIL_SPLIT_MODEL_NETWORK_SETTINGS_H
#define FABVEIL_SPLIT_MODEL_NETWORK_SETTINGS_H

#include "nn/model.h"

#define NODE_FEEDBACK_PROPERTY "node_feedback"
#define LINK_FEEDBACK_PROPERTY "link_feedback"

typedef struct {
    int32_t width, rounds;
    float weakest_link; // after each round, links with a lower probability are dropped
} NetworkSettings;

// Gives a new model its settings, unless it has them. A deep network would overfit little data.
void network_settings_choose(Model *model, bool has_little_data);

// A stored model that has none is of the first release, and gets that release's.
NetworkSettings network_settings(Model *model);

#endif
