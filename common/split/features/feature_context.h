// All that is worked out once for a design before its features are.
#ifndef FABVEIL_SPLIT_FEATURES_FEATURE_CONTEXT_H
#define FABVEIL_SPLIT_FEATURES_FEATURE_CONTEXT_H

#include <math.h>

#include "split/design/timing.h"
#include "split/features/candidate_pairs.h"
#include "split/features/congestion.h"

typedef struct {
    const Design *design;
    VirtualPins vpins;
    Congestion congestion;
    FragmentTiming *timing;
    CellPins cell_pins;
} FeatureContext;

// Lengths vary over orders of magnitude, so features hold them as sign(x) log(1 + |x| / pitch).
static inline float log_length(const FeatureContext *context, int64_t length) {
    return copysignf(logf(1 + (float)llabs(length) / (float)context->vpins.pitch), (float)length);
}

static inline float log_count(int32_t count) {
    return logf(1 + (float)count);
}

#endif
