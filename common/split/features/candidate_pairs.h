// Picks the pairs of virtual pins that are worth scoring.
#ifndef FABVEIL_SPLIT_FEATURES_CANDIDATE_PAIRS_H
#define FABVEIL_SPLIT_FEATURES_CANDIDATE_PAIRS_H

#include "split/design/choice.h"
#include "split/design/pairs.h"
#include "split/features/virtual_pins.h"

typedef enum {
    PAIR_RULE_WIDE,    // virtual pins of any kind, along each way that a router may have gone
    PAIR_RULE_PAPER,   // sources, by the paper's direction rule and order
    PAIR_RULE_NEAREST, // sources, by Manhattan distance alone
    PAIR_RULE_HINTED,  // sources, by the direction rule and the cost of a wire to them
} PairRule;

extern const char *const PAIR_RULE_NAMES[];

enum { DEFAULT_CANDIDATE_COUNT = 31, LARGEST_CANDIDATE_COUNT = 512 };

// `count` is the number of sources for each sink fragment; the wide rule scales its quotas by it.
// Returns an stb_ds array.
Pair *pairs_find(const VirtualPins *vpins, PairRule rule, int32_t count);

// What network flow pays for a wire between the two. It is very high where the direction rule
// forbids one.
int64_t flow_cost(const VirtualPins *vpins, Pair pair);

// The sources that the pairs offer each sink fragment, with no probability, and nearest first as
// `rule` measures it. Returns an stb_ds array, and appends to `distances` unless that is NULL.
Connection *pairs_to_candidates(const VirtualPins *vpins, const Pair *pairs, PairRule rule,
                                double **distances);

// Both of the above in turn.
Connection *candidates_by_rule(const Design *design, PairRule rule, int32_t count,
                               double **distances);

#endif
