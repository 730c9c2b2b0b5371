// Picks the pairs of virtual pins that are worth scoring.
#ifndef FABVEIL_SPLIT_FEATURES_CANDIDATE_PAIRS_H
#define FABVEIL_SPLIT_FEATURES_CANDIDATE_PAIRS_H

#include "split/design/choice.h"
#include "split/design/pairs.h"
#include "split/features/virtual_pins.h"

typedef enum {
    PAIRING_WIDE,    // ends of every kind, along each way that a router may have gone
    PAIRING_PAPER,   // sources, by the paper's direction rule and order
    PAIRING_NEAREST, // sources, by Manhattan distance alone
    PAIRING_HINTED,  // sources, by the direction rule and the cost of a wire to them
} Pairing;

extern const char *const PAIRING_NAMES[];

enum { DEFAULT_PAIRING_COUNT = 31, LARGEST_PAIRING_COUNT = 512 };

// `count` is the number of sources for each sink fragment; the wide rule scales its quotas by it.
// Returns an stb_ds array.
Pair *pairs_find(const Ends *ends, Pairing rule, int32_t count);

// The sources that the pairs offer each sink fragment, with no probability, and nearest first as
// `rule` measures it. Returns an stb_ds array, and appends to `distances` unless that is NULL.
Guess *pairs_to_candidates(const Ends *ends, const Pair *pairs, Pairing rule, double **distances);

// Both of the above in turn.
Guess *candidates_by_rule(const Design *design, Pairing rule, int32_t count, double **distances);

#endif
