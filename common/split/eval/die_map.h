// Where on the die an attack succeeds.
#ifndef FABVEIL_SPLIT_EVAL_DIE_MAP_H
#define FABVEIL_SPLIT_EVAL_DIE_MAP_H

#include "geom/picture.h"
#include "split/design/attack.h"

// The die twice, its longer side `size` pixels: with the cut connections that were recovered, and
// with those that were missed. The attack must hold the key and the choices.
Picture die_map(const Attack *attack, int32_t size);

#endif
