// Names the gate in each image of a stream.
#ifndef FABVEIL_CAPTIVE_GATE_SCORING_H
#define FABVEIL_CAPTIVE_GATE_SCORING_H

#include "nn/model.h"

// Whether the stream opens with a cell library, rather than a layout. It uses up no record.
bool stream_is_of_images(Reader *reader);

// Passes everything on, and adds a `recogniser` record and a `gate_score` after each image, which a
// `gate_gradient` may follow.
void gate_score(Reader *reader, Writer *writer, Model *model, bool with_gradients);

#endif
