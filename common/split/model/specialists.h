// Weighs a specialist's candidates against those of the general model. One that has seen no
// disguised layout is better on the others, but sure of wrong answers on a disguised one.
#ifndef FABVEIL_SPLIT_MODEL_SPECIALISTS_H
#define FABVEIL_SPLIT_MODEL_SPECIALISTS_H

#include "split/model/architecture.h"

// The mean of the model's candidates and those of its first specialist that is credible, or else of
// its last. A specialist that has learnt from remainders attacks what the model leaves. Returns an
// stb_ds array.
Connection *score_with_specialist(Model *model, Graph *graph, const Design *design);

#endif
