// The two matchings that look at the whole design. Both solve a flow, ban the connections that the
// guard refuses, and solve again; they differ in what a connection costs.
#include <math.h>

#include "base/array.h"
#include "split/assignment.h"
#include "split/guard.h"
#include "split/matching.h"
#include "split/pairing.h"

enum { MOST_SOLUTIONS = 4 };
static const double COST_OF_A_PIN = 1e6;
static const int64_t PROHIBITIVE = (int64_t)1 << 44;

typedef struct {
    const Design *design;
    FragmentTiming *timing;
    const Guess *candidates;
    int32_t *first;         // each fragment's first candidate
    const double *weakness; // of each candidate: the guard sees the strongest connections first
    bool *banned;
    int32_t *proposed; // for each fragment, a candidate or NONE
} Contest;

typedef void Propose(Contest *contest);

static int32_t first_allowed(const Contest *contest, int32_t sink) {
    for (int32_t c = contest->first[sink]; c < contest->first[sink + 1]; c++)
        if (!contest->banned[c])
            return c;
    return NONE;
}

typedef struct {
    double weakness;
    int32_t candidate;
} Turn;

static int by_weakness(const void *left, const void *right) {
    const Turn *a = left, *b = right;
    return a->weakness != b->weakness ? COMPARE(a->weakness, b->weakness)
                                      : COMPARE(a->candidate, b->candidate);
}

static Guess *proposed_choices(const Contest *contest) {
    Guess *choices = NULL;
    for (int32_t f = 0; f < LENGTH(contest->design->fragments); f++)
        if (contest->proposed[f] != NONE)
            arrput(choices, contest->candidates[contest->proposed[f]]);
    return choices;
}

// Makes the proposal lawful: a sink that is refused falls back on its next candidates. Returns
// whether nothing was refused.
static bool enforce(Contest *contest) {
    Guess *choices = proposed_choices(contest);
    Guard guard = guard_new(contest->design, contest->timing, choices);
    Turn *turns = NULL;
    foreach (choice, choices) {
        int32_t candidate = contest->proposed[choice->sink];
        arrput(turns, ((Turn){contest->weakness[candidate], candidate}));
    }
    SORT(turns, by_weakness);
    for (int32_t i = 0; i < LENGTH(turns); i++) {
        Guess guess = contest->candidates[turns[i].candidate];
        if (guard_admit(&guard, guess))
            continue;
        contest->banned[turns[i].candidate] = true;
        contest->proposed[guess.sink] = first_allowed(contest, guess.sink);
        if (contest->proposed[guess.sink] != NONE)
            arrput(turns, ((Turn){.candidate = contest->proposed[guess.sink]}));
    }
    bool lawful = true;
    foreach (choice, choices)
        lawful &= contest->proposed[choice->sink] != NONE &&
                  contest->candidates[contest->proposed[choice->sink]].source == choice->source;
    arrfree(turns);
    arrfree(choices);
    guard_free(&guard);
    return lawful;
}

static Guess *settle(const Design *design, const Guess *candidates, const double *weakness,
                     Propose *propose) {
    int32_t fragments = LENGTH(design->fragments);
    Contest contest = {design,
                       timing_estimate(design),
                       candidates,
                       guesses_index(candidates, fragments),
                       weakness,
                       NEW(bool, LENGTH(candidates)),
                       NEW(int32_t, fragments)};
    bool lawful = false;
    for (int solution = 0; !lawful && solution < MOST_SOLUTIONS; solution++) {
        for (int32_t f = 0; f < fragments; f++)
            contest.proposed[f] = first_allowed(&contest, f);
        propose(&contest);
        lawful = enforce(&contest);
    }
    Guess *choices = proposed_choices(&contest);
    free(contest.proposed);
    free(contest.banned);
    free(contest.first);
    free(contest.timing);
    return choices;
}

// Each source claims a sink of its own, at the least regret in all; other sinks keep their best.
static void use_every_source(Contest *contest) {
    int32_t fragments = LENGTH(contest->design->fragments);
    int32_t *next = NEW(int32_t, fragments + 1), *capacities = NEW(int32_t, fragments);
    for (int32_t c = 0; c < LENGTH(contest->candidates); c++)
        next[contest->candidates[c].source + 1] += !contest->banned[c];
    for (int32_t f = 0; f < fragments; f++)
        next[f + 1] += next[f];
    Arc *arcs = NULL;
    arrsetlen(arcs, (size_t)next[fragments]);
    int32_t *candidate_of = NEW(int32_t, LENGTH(arcs));
    for (int32_t sink = 0; sink < fragments; sink++) {
        capacities[sink] = 1;
        double pins = fragment_sink_pins(contest->design, sink);
        for (int32_t c = contest->first[sink]; c < contest->first[sink + 1]; c++) {
            if (contest->banned[c])
                continue;
            double regret =
                fmax(contest->weakness[c] - contest->weakness[contest->proposed[sink]], 0);
            int32_t source = contest->candidates[c].source, a = next[source]++;
            arcs[a] = (Arc){source, sink, (int64_t)(COST_OF_A_PIN * pins * regret)};
            candidate_of[a] = c;
        }
    }
    int32_t *claims = assignment_solve(arcs, fragments, capacities, fragments, PROHIBITIVE);
    for (int32_t source = 0; source < fragments; source++)
        if (claims[source] != NONE)
            contest->proposed[arcs[claims[source]].server] = candidate_of[claims[source]];
    free(claims);
    free(candidate_of);
    arrfree(arcs);
    free(capacities);
    free(next);
}

Guess *match_consistent(const Design *design, const Guess *candidates) {
    double *weakness = NEW(double, LENGTH(candidates));
    for (int32_t c = 0; c < LENGTH(candidates); c++)
        weakness[c] = 1 - candidates[c].probability;
    Guess *choices = settle(design, candidates, weakness, use_every_source);
    free(weakness);
    return choices;
}

// How many sink fragments of average load each source can still drive.
static int32_t *load_capacities(const Contest *contest) {
    int32_t fragments = LENGTH(contest->design->fragments), *capacities = NEW(int32_t, fragments);
    double load = 0, sinks = 0;
    for (int32_t f = 0; f < fragments; f++)
        if (contest->proposed[f] != NONE && !isnan(contest->timing[f].load)) {
            load += contest->timing[f].load;
            sinks++;
        }
    for (int32_t f = 0; f < fragments; f++) {
        double room = (contest->timing[f].max_load - contest->timing[f].load) * sinks / load;
        capacities[f] = (int32_t)fmax(fmin(room, fragments), 1); // fmin() passes over a NaN
    }
    return capacities;
}

static void propose_shortest(Contest *contest) {
    int32_t fragments = LENGTH(contest->design->fragments), *candidate_of = NULL;
    Arc *arcs = NULL;
    for (int32_t c = 0; c < LENGTH(contest->candidates); c++)
        if (!contest->banned[c]) {
            Guess guess = contest->candidates[c];
            arrput(arcs, ((Arc){guess.sink, guess.source, (int64_t)contest->weakness[c]}));
            arrput(candidate_of, c);
        }
    int32_t *capacities = load_capacities(contest);
    int32_t *flow = assignment_solve(arcs, fragments, capacities, fragments, PROHIBITIVE);
    for (int32_t sink = 0; sink < fragments; sink++)
        if (flow[sink] != NONE)
            contest->proposed[sink] = candidate_of[flow[sink]];
    free(flow);
    free(capacities);
    arrfree(candidate_of);
    arrfree(arcs);
}

Guess *match_flow(const Design *design) {
    double *distances = NULL;
    Guess *candidates =
        candidates_by_rule(design, PAIRING_HINTED, DEFAULT_PAIRING_COUNT, &distances);
    Guess *choices = settle(design, candidates, distances, propose_shortest);
    arrfree(distances);
    arrfree(candidates);
    return choices;
}
