// Guards against a layout that is unlike a network's training data. Every source feeds some sink,
// so a network that accounts for fewer of them than network flow does has lost its way.
#ifndef FABVEIL_SPLIT_MODEL_FALLBACK_H
#define FABVEIL_SPLIT_MODEL_FALLBACK_H

#include "split/design/choice.h"

// If so, mixes the flow's choices into the candidates, and returns true.
bool fall_back_on_flow(const Design *design, Connection **candidates);

#endif
