// Puts hardened variants in place of the cells of a routed design.
#ifndef FABVEIL_CAPTIVE_EXPORT_SWAP_H
#define FABVEIL_CAPTIVE_EXPORT_SWAP_H

#include "base/random.h"
#include "captive/export/reconnect.h"
#include "captive/library/rules.h"

typedef struct {
    int32_t swapped;
    int32_t hardened_before; // were variants already
    int32_t clashing;        // have variants, but none that fits
    int32_t without_variant;
} SwapTally;

// Gives each placed component, if it can, a random one of its macro's variants (NAME__vN) whose new
// metal shorts nothing and breaks no rule with the design's wiring, fill, blockages or other cells.
// Changes DefComponent.macro and nothing else.
SwapTally swap_variants(Def *def, const Lef *lef, const Rules *rules, Random random);

// The rules' metal among the LEF's layers. Fails unless it is a routing layer.
const LefLayer *metal_layer(const Lef *lef, const Rules *rules);

// How many of one design's components have other metal in the second library.
int32_t count_redrawn(BoundDesign before, BoundDesign after, const Rules *rules);

#endif
