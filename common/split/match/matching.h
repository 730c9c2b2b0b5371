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

// The most sink pins that can be expected right, given that every source is used, no driver is
// overloaded and no combinational loop is closed. The candidates must have probabilities.
// This is `netmatch --method consistent`.
Connection *match_constrained(const Design *design, const Connection *candidates);

// The network-flow attack of Wang et al.: the least total distance under the same conditions.
Connection *match_flow(const Design *design, const Connection *candidates, const double *distances);

// A baseline finds its own candidates, and owes nothing to the stages before it.
bool match_method_is_baseline(MatchMethod method);

// Passes a stream of designs on, with choices and the candidates that they were chosen from. A
// baseline lists `count` candidates for each sink fragment.
void split_match(Reader *reader, Writer *writer, MatchMethod method, int32_t count);

#endif
