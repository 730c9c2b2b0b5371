// Features of a pair of virtual pins. frag2feat(1) explains each.
#ifndef FABVEIL_SPLIT_FEATURES_PAIR_FEATURES_H
#define FABVEIL_SPLIT_FEATURES_PAIR_FEATURES_H

#include "split/features/side_features.h"

// clang-format off
// These change when a layout is mirrored, so only the paper's networks read them.
#define SIGNED_PAIR_FEATURES(X)                                                              \
    X(signed_across) X(signed_along) X(signed_share_across) X(signed_share_along)            \
    X(share_across) X(share_along)

#define DISTANCE_FEATURES(X) X(across) X(along)

#define JOINT_FEATURES(X)                                                                    \
    DISTANCE_FEATURES(X)                                                                     \
    X(distance) X(same_track) X(level) X(in_between) X(crowd) X(rank) X(detour)              \
    X(pin_distance) X(same_row) X(same_terminal) X(same_cell) X(downstream) X(upstream)      \
    X(related) X(free_overlap) X(preferred) X(from_flow_excess) X(to_flow_excess)            \
    X(from_excess) X(to_excess) X(driver_affinity) X(sibling_affinity)                       \
    X(driver_affinity_next) X(sibling_affinity_next) X(driver_affinity_previous)             \
    X(sibling_affinity_previous)

#define CONTEXT_PAIR_FEATURES(X) JOINT_FEATURES(X) SIDE_FEATURES(X, from) SIDE_FEATURES(X, to)

#define PAIR_FEATURES(X) SIGNED_PAIR_FEATURES(X) CONTEXT_PAIR_FEATURES(X)
// clang-format on

typedef struct {
    PAIR_FEATURES(AS_CODE)
} PairCodes;

enum { PAIR_FEATURE_COUNT = sizeof(PairCodes) };
extern const char *const PAIR_FEATURE_NAMES[PAIR_FEATURE_COUNT + 1]; // ends with NULL

typedef struct PairCoder PairCoder;

// Both arguments must outlive the coder.
PairCoder *pair_coder_new(const FeatureContext *context, const Pair *pairs);
void pair_coder_free(PairCoder *coder);

// Fills in a row of codes for each pair in the span.
void pair_coder_run(const PairCoder *coder, Span pairs, uint8_t *codes);

#endif
