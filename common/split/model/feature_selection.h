// Which of a stream's features a model learns from. It keeps their names, and finds them by name.
#ifndef FABVEIL_SPLIT_MODEL_FEATURE_SELECTION_H
#define FABVEIL_SPLIT_MODEL_FEATURE_SELECTION_H

#include "split/model/architecture.h"

// Gives a new model the features that `wanted` lists with commas. For NULL it takes those of its
// architecture that the stream has, and all that another program has added.
void select_features(Model *model, const Features *features, const char *wanted);

// Makes a trained model read the added features too, with weights of zero.
void select_added_features(Model *model, const Features *features);

// The first feature that another program has added and the model does not read, or NULL.
const char *unread_added_feature(const Model *model, const Features *features);

// Whether the model reads a pair feature that frag2feat knows and the stream lacks.
bool lacks_known_features(const Model *model, const Features *features);

#endif
