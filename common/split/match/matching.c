#include "split/match/matching.h"

#include <math.h>

#include "base/array.h"
#include "split/features/candidate_pairs.h"

const char *const MATCH_METHOD_NAMES[] = {"consistent", "argmax", "nearest", "flow", NULL};

Connection *match_argmax(const Connection *candidates) {
    Connection *choices = NULL;
    foreach (candidate, candidates)
        if (!choices || arrlast(choices).sink != candidate->sink)
            arrput(choices, *candidate);
    return choices;
}

Connection *match_nearest(const Design *design) {
    return candidates_by_rule(design, PAIR_RULE_NEAREST, 1, NULL);
}

// The network's candidates, or else the sources that the pairs offer.
static void require_candidates(Attack *attack) {
    if (attack->parts & PART_CANDIDATES)
        return;
    attack_require(attack, PART_FEATURES);
    VirtualPins vpins = virtual_pins_new(&attack->design);
    attack->candidates =
        pairs_to_candidates(&vpins, attack->features.pairs, PAIR_RULE_NEAREST, NULL);
    virtual_pins_free(&vpins);
}

static void require_scores(const Attack *attack) {
    foreach (candidate, attack->candidates)
        if (isnan(candidate->probability))
            fail("%s: the pairs have no scores; put nnscore before netmatch, or give --method "
                 "flow, nearest or argmax",
                 attack->design.name);
}

static void choose_among_candidates(Attack *attack, Matching matching) {
    require_candidates(attack);
    if (matching.method == MATCH_CONSTRAINED)
        require_scores(attack);
    attack->choices =
        matching.method == MATCH_CONSTRAINED
            ? match_constrained(&attack->design, attack->candidates, matching.most_regret)
            : match_argmax(attack->candidates);
}

static void choose_by_baseline(Attack *attack, MatchMethod method, int32_t count) {
    double *distances = NULL;
    attack->candidates = candidates_by_rule(
        &attack->design, method == MATCH_FLOW ? PAIR_RULE_HINTED : PAIR_RULE_NEAREST, count,
        &distances);
    attack->choices = method == MATCH_FLOW
                          ? match_flow(&attack->design, attack->candidates, distances)
                          : match_argmax(attack->candidates);
    arrfree(distances);
}

bool match_method_is_baseline(MatchMethod method) {
    return method == MATCH_NEAREST || method == MATCH_FLOW;
}

void split_match(Reader *reader, Writer *writer, Matching matching) {
    MatchMethod method = matching.method;
    bool is_baseline = match_method_is_baseline(method);
    AttackStream stream = {reader, writer,
                           .wants = is_baseline ? 0 : PART_FEATURES | PART_CANDIDATES,
                           .drops = PART_FEATURES | PART_IMAGES | PART_CANDIDATES | PART_CHOICES,
                           .drops_wiring = method != MATCH_FLOW};
    Attack attack = {0};
    while (attack_next(&stream, &attack)) {
        if (is_baseline)
            choose_by_baseline(&attack, method, matching.count);
        else
            choose_among_candidates(&attack, matching);
        attack.scoring.method = MATCH_METHOD_NAMES[method];
        candidates_write(writer, attack.candidates, attack.scoring);
        table_write(writer, &CHOICES, attack.choices, arrlenu(attack.choices));
    }
}
