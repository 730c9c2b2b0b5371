// All that is worked out once for a design before its features are.
#ifndef FABVEIL_SPLIT_FEATURES_FEATURE_CONTEXT_H
#define FABVEIL_SPLIT_FEATURES_FEATURE_CONTEXT_H

#include <math.h>

#include "split/design/timing.h"
#include "split/features/candidate_pairs.h"
#include "split/features/congestion.h"
#include "split/features/terminal_affinity.h"

typedef struct {
    const Design *design;
    VirtualPins vpins;
    Congestion congestion;
    FragmentTiming *timing;
    CellPins cell_pins;
    TerminalAffinity *affinity;
} FeatureContext;

// Lengths and counts vary over orders of magnitude, so features hold them as
// sign(x) log(1 + |x| / unit). Unlike logf(), this series vectorises; it is as exact.
static inline float log_scaled(float x, float unit) {
    enum { FRACTION_BITS = 23, ROOT_OF_HALF = 0x3f3504f3 };
    union {
        float real;
        int32_t bits;
    } number = {1 + fabsf(x) / unit};
    int32_t exponent = (number.bits - ROOT_OF_HALF) >> FRACTION_BITS;
    number.bits -= exponent << FRACTION_BITS;
    float s = (number.real - 1) / (number.real + 1), square = s * s;
    float series = 2 * s * (1 + square * (1.0F / 3 + square * (1.0F / 5 + square * (1.0F / 7))));
    return copysignf((float)exponent * (float)M_LN2 + series, x);
}

static inline float log_length(const FeatureContext *context, int64_t length) {
    return log_scaled((float)length, (float)context->vpins.pitch);
}

static inline float log_count(int32_t count) {
    return log_scaled((float)count, 1);
}

#endif
