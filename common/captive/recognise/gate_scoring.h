// Names the gate in each image of a stream.
#ifndef FABVEIL_CAPTIVE_RECOGNISE_GATE_SCORING_H
#define FABVEIL_CAPTIVE_RECOGNISE_GATE_SCORING_H

#include "nn/model.h"

// Adds a `recogniser` record and a `gate_score` after each image, which a `gate_gradient` may
// follow. They replace this model's earlier ones; all else passes on.
void gate_score(Reader *reader, Writer *writer, Model *model, bool with_gradients);

#endif
