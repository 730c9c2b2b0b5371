#include "split/model/fallback.h"

#include "split/features/candidate_pairs.h"
#include "split/match/matching.h"

// The odds that the flow gets against the network, for each share of the sources left idle.
static const double ODDS_OF_FLOW = 4;

// The share of sources that are no sink fragment's first candidate.
static double idle_share(const Design *design, const Connection *candidates) {
    bool *is_used = NEW(bool, LENGTH(design->fragments));
    for (int32_t c = 0; c < LENGTH(candidates); c++)
        is_used[candidates[c].source] |= c == 0 || candidates[c - 1].sink != candidates[c].sink;
    double sources = 0, idle = 0;
    for (int32_t f = 0; f < LENGTH(design->fragments); f++)
        if (design->fragments[f].kind == FRAGMENT_SOURCE) {
            sources++;
            idle += !is_used[f];
        }
    free(is_used);
    return idle / MAX(sources, 1);
}

// The flow denies few sinks their cheapest source, so this tells without solving it.
static double idle_share_of_flow(const Design *design) {
    Connection *cheapest = candidates_by_rule(design, PAIR_RULE_HINTED, 1, NULL);
    double share = idle_share(design, cheapest);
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
    double idle = idle_share(design, *candidates);
    if (idle <= idle_share_of_flow(design))
        return false;
    double odds = ODDS_OF_FLOW * idle;
    candidates_mix(candidates, choices_of_flow(design), (float)(odds / (1 + odds)),
                   LENGTH(design->fragments));
    return true;
}
