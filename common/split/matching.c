#include "split/matching.h"

#include <math.h>

#include "base/array.h"
#include "split/pairing.h"

const char *const MATCHING_NAMES[] = {"consistent", "argmax", "nearest", "flow", NULL};

Guess *match_argmax(const Guess *candidates) {
    Guess *choices = NULL;
    foreach (candidate, candidates)
        if (!choices || arrlast(choices).sink != candidate->sink)
            arrput(choices, *candidate);
    return choices;
}

Guess *match_nearest(const Design *design) {
    return candidates_by_rule(design, PAIRING_NEAREST, 1, NULL);
}

static Guess *unscored_candidates(const Attack *attack) {
    attack_require(attack, PART_FEATURES);
    Ends ends = ends_new(&attack->design);
    Guess *candidates = pairs_to_candidates(&ends, attack->features.pairs, PAIRING_NEAREST, NULL);
    ends_free(&ends);
    return candidates;
}

static Guess *choose(const Attack *attack, Matching method) {
    if (method == MATCH_NEAREST)
        return match_nearest(&attack->design);
    if (method == MATCH_ARGMAX)
        return match_argmax(attack->candidates);
    if (method == MATCH_FLOW)
        return match_flow(&attack->design);
    foreach (candidate, attack->candidates)
        if (isnan(candidate->probability))
            fail("%s: the pairs have no scores; put nnscore before netmatch, or give --method "
                 "flow, nearest or argmax",
                 attack->design.name);
    return match_consistent(&attack->design, attack->candidates);
}

void split_match(Reader *reader, Writer *writer, Matching method) {
    AttackStream stream = {reader, writer, .wants = PART_FEATURES | PART_CANDIDATES,
                           .drops = PART_FEATURES | PART_IMAGES | PART_CHOICES};
    Attack attack = {0};
    while (attack_next(&stream, &attack)) {
        if (!(attack.parts & PART_CANDIDATES)) {
            attack.candidates = unscored_candidates(&attack);
            candidates_write(writer, attack.candidates, false);
        }
        attack.choices = choose(&attack, method);
        table_write(writer, &CHOICES, attack.choices, arrlenu(attack.choices));
    }
}
