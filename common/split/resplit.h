// Labelled data that an attacker really has: the kept layers, split once more.
#ifndef FABVEIL_SPLIT_RESPLIT_H
#define FABVEIL_SPLIT_RESPLIT_H

#include "split/design.h"

// Splits `design`, whose split must be above its first layer, one layer lower. Each of its
// fragments is a net of `key`, with source NONE unless it holds exactly one driver. Its virtual
// pins' vias are dropped. `lower` shares nothing with `design`.
void design_split_lower(const Design *design, Design *lower, AnswerKey *key);

// The fingerprint that a design gets when its split at `layer` is split again. A model that knows
// it has seen the answers of lower splits, but none that this split hides.
const char *resplit_fingerprint(const Design *design, int32_t layer, Arena *arena);

#endif
