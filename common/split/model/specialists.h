// Weighs a specialist's candidates against those of the general model. One that has seen no
// disguised layout is better on the others, but sure of wrong answers on a disguised one.
#ifndef FABVEIL_SPLIT_MODEL_SPECIALISTS_H
#define FABVEIL_SPLIT_MODEL_SPECIALISTS_H

#include "split/design/choice.h"

// Whether the general model expects nearly as much of the specialist's answers as of its own.
bool specialist_is_credible(const Connection *general, const Connection *special,
                            int32_t fragment_count);

// The candidates of either, with the mean of their probabilities. Returns an stb_ds array.
Connection *specialist_blend(const Connection *general, const Connection *special,
                             int32_t fragment_count);

#endif
