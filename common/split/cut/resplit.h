// Labelled data that an attacker really has: the FEOL, split once more.
#ifndef FABVEIL_SPLIT_CUT_RESPLIT_H
#define FABVEIL_SPLIT_CUT_RESPLIT_H

#include "split/design/design.h"

// Splits `design`, whose split must be above its first layer, one layer lower. Each of its
// fragments is a net of `key`, with source NONE unless it holds exactly one driver. Its virtual
// pins' vias are dropped. `lower` shares nothing with `design`. Its fingerprint ends with the
// number of the highest layer that its key tells of.
void design_split_lower(const Design *design, Design *lower, AnswerKey *key);

#endif
