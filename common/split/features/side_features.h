// The features of a pair that describe one of its ends, seen towards the other.
#ifndef FABVEIL_SPLIT_FEATURES_SIDE_FEATURES_H
#define FABVEIL_SPLIT_FEATURES_SIDE_FEATURES_H

#include "split/features/feature_context.h"

// clang-format off
#define SIDE_FEATURES(X, side)                                                               \
    X(side##_last_across) X(side##_last_along) X(side##_lower) X(side##_pin_across)          \
    X(side##_pin_along) X(side##_centre_across) X(side##_centre_along) X(side##_pad)         \
    X(side##_free_ahead) X(side##_free_behind) X(side##_pull_across) X(side##_pull_along)
// clang-format on

#define AS_CODE(name) uint8_t name;

typedef struct {
    SIDE_FEATURES(AS_CODE, side)
} SideCodes;

// Codes virtual pin `v` for each way to another pin, by the signs of its x and y, plus 1.
void side_codes(const FeatureContext *context, int32_t v, SideCodes towards[3][3]);

#endif
