#include "split/model/fallback.h"

#include <math.h>

#include "split/features/candidate_pairs.h"
#include "split/match/matching.h"

// The excess is the share of the sources that the network leaves unused, less the flow's. Where the
// network is only unsure it can be above 0, and the flow's choices would do harm.
static const double LEAST_EXCESS = 0.1;
static const double ODDS_OF_FLOW = 4; // against the network, for an excess of 1

// Shares of the sources. A network that is merely unsure has one of them high: its first
// candidates crowd at a few sources, or it gives much to "none of these".
typedef struct {
    double idle;        // they are no sink fragment's first candidate
    double unexplained; // what their probabilities lack of one sink each
} UnusedSources;

static UnusedSources unused_sources(const Design *design, const Connection *candidates) {
    bool *is_first = NEW(bool, LENGTH(design->fragments));
    float *sinks = NEW(float, LENGTH(design->fragments));
    for (int32_t c = 0; c < LENGTH(candidates); c++) {
        is_first[candidates[c].source] |= c == 0 || candidates[c - 1].sink != candidates[c].sink;
        sinks[candidates[c].source] += candidates[c].probability;
    }
    double sources = 0, idle = 0, unexplained = 0;
    for (int32_t f = 0; f < LENGTH(design->fragments); f++)
        if (design->fragments[f].kind == FRAGMENT_SOURCE) {
            sources++;
            idle += !is_first[f];
            unexplained += fmax(1 - sinks[f], 0);
        }
    free(sinks);
    free(is_first);
    return (UnusedSources){idle / MAX(sources, 1), unexplained / MAX(sources, 1)};
}

// The flow denies few sinks their cheapest source, so this tells without solving it.
static double idle_share_of_flow(const Design *design) {
    Connection *cheapest = candidates_by_rule(design, PAIR_RULE_HINTED, 1, NULL);
    double share = unused_sources(design, cheapest).idle;
    arrfree(cheapest);
    return share;
}

static Connection *choices_of_flow(const Design *design) {
    double *distances = NULL;
    Connection *candidates =
        candidates_by_rule(design, PAIR_RULE_HINTED, DEFAULT_CANDIDATE_COUNT, &distances);
    Connection *choices = match_flow(design, candidates, distances);
    foreach (choice, choices)
        choice->probability = 1;
    arrfree(candidates);
    arrfree(distances);
    return choices;
}

bool fall_back_on_flow(const Design *design, Connection **candidates) {
    UnusedSources sources = unused_sources(design, *candidates);
    double unused = MIN(sources.idle, sources.unexplained);
    double excess = unused > LEAST_EXCESS ? unused - idle_share_of_flow(design) : 0;
    if (excess <= LEAST_EXCESS)
        return false;
    double odds = ODDS_OF_FLOW * excess;
    candidates_mix(candidates, choices_of_flow(design), (float)(odds / (1 + odds)),
                   LENGTH(design->fragments));
    return true;
}
