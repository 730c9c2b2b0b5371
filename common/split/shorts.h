// Nets whose metal touches. The split keeps them apart, as the DEF says, though no foundry could.
#ifndef FABVEIL_SPLIT_SHORTS_H
#define FABVEIL_SPLIT_SHORTS_H

#include "split/design.h"

typedef struct {
    int32_t nets;       // that touch another
    int32_t example[2]; // two that are joined
} Shorts;

// Takes each fragment of `whole` for a net, and looks at their wiring on all layers.
Shorts shorts_find(const Design *whole);

#endif
