// Chooses one source for each sink fragment. Each function returns an stb_ds array of choices.
#ifndef FABVEIL_SPLIT_MATCH_MATCHING_H
#define FABVEIL_SPLIT_MATCH_MATCHING_H

#include "split/design/attack.h"

typedef enum { MATCH_CONSTRAINED, MATCH_ARGMAX, MATCH_NEAREST, MATCH_FLOW } MatchMethod;
extern const char *const MATCH_METHOD_NAMES[];

// The source with the nearest virtual pin, with no other rule.
Connection *match_nearest(const Design *design);

// Each sink fragment's first candidate.
Connection *match_argmax(const Connection *candidates);

// The most sink pins that can be expected right, given that no driver is overloaded and no
// combinational loop is closed. Up to `most_regret` of them are given up to use one more source.
// The candidates must have probabilities. This is `netmatch --method consistent`.
Connection *match_constrained(const Design *design, const Connection *candidates,
                              double most_regret);

// The network-flow attack of Wang et al.: the least total distance, with no overload and no loop.
Connection *match_flow(const Design *design, const Connection *candidates, const double *distances);

// A baseline finds its own candidates, and owes nothing to the stages before it.
bool match_method_is_baseline(MatchMethod method);

typedef struct {
    MatchMethod method;
    int32_t count;      // for a baseline: the candidates that it lists for each sink fragment
    double most_regret; // for match_constrained()
} Matching;

// Passes a stream of designs on, with choices and the candidates that they were chosen from.
void split_match(Reader *reader, Writer *writer, Matching matching);

#endif
