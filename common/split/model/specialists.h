// Weighs a specialist's candidates against those of the general model. One that has seen no
// disguised layout is better on the others, but sure of wrong answers on a disguised one.
#ifndef FABVEIL_SPLIT_MODEL_SPECIALISTS_H
#define FABVEIL_SPLIT_MODEL_SPECIALISTS_H

#include "split/model/architecture.h"

// The model's candidates, mixed with those of its specialist, which is the next in its file. One
// that has learnt from remainders attacks what the model leaves. If it is not credible, the models
// after it are run in the same way, and may take its place. Returns an stb_ds array.
Connection *score_with_specialists(Model *model, Graph *graph, const Design *design);

#endif
