// Picks the pairs of virtual pins that are worth scoring.
#ifndef FABVEIL_SPLIT_PAIRING_H
#define FABVEIL_SPLIT_PAIRING_H

#include "split/choice.h"
#include "split/ends.h"
#include "split/pairs.h"

typedef enum {
    PAIRING_WIDE,    // ends of every kind, along each way that a router may have gone
    PAIRING_PAPER,   // sources, by the paper's direction rule and order
    PAIRING_NEAREST, // sources, by Manhattan distance alone
    PAIRING_HINTED,  // the nearest sources that obey the direction rule
} Pairing;

extern const char *const PAIRING_NAMES[];

enum { DEFAULT_PAIRING_COUNT = 31, LARGEST_PAIRING_COUNT = 512 };

// `count` is the number of sources for each sink fragment; the wide rule scales its quotas by it.
// Returns an stb_ds array.
Pair *pairs_find(const Ends *ends, Pairing rule, int32_t count);

// The sources that the pairs offer each sink fragment, nearest first and with no probability.
// Returns an stb_ds array.
Guess *pairs_to_candidates(const Design *design, const Pair *pairs);

#endif
