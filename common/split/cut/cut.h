// The split itself: nets become fragments, and what joined them becomes the answer key.
#ifndef FABVEIL_SPLIT_CUT_CUT_H
#define FABVEIL_SPLIT_CUT_CUT_H

#include "split/design/design.h"

// Takes each fragment of `whole` for a signal net, and keeps of those and of its supply nets the
// layers up to `split`. `lacks_pins` marks nets that are open whatever their wiring, and may be
// NULL.
void design_cut(const Design *whole, const bool *lacks_pins, int32_t split, Design *design,
                AnswerKey *key);

// Likewise for a design that is split already. Its virtual pins stay if `split` is its own split,
// and are dropped if it is lower.
void design_cut_again(const Design *given, int32_t split, Design *design, AnswerKey *key);

#endif
