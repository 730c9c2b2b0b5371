// The split itself: nets become fragments, and what joined them becomes the answer key.
#ifndef FABVEIL_SPLIT_CUT_H
#define FABVEIL_SPLIT_CUT_H

#include "split/design.h"

// Takes each fragment of `whole` for a net and keeps the layers up to `split`. `whole`'s own
// virtual pins stay if `split` is its own split, and are dropped if it is lower. `lacks_pins`
// marks nets that are open whatever their wiring, and may be NULL.
void design_cut(const Design *whole, const bool *lacks_pins, int32_t split, Design *design,
                AnswerKey *key);

#endif
