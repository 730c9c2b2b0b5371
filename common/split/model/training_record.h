// What a model remembers of its training layouts, so that a score on one of them can be flagged.
#ifndef FABVEIL_SPLIT_MODEL_TRAINING_RECORD_H
#define FABVEIL_SPLIT_MODEL_TRAINING_RECORD_H

#include "nn/model.h"
#include "split/design/design.h"

void model_remember_design(Model *model, const Design *design);

// Whether the model has seen wiring above the design's split, in a layout that has most of its
// logic cells in the same places.
bool model_knows_design(const Model *model, const Design *design);

#endif
