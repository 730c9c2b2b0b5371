// The two matchings that look at the whole design. Both solve a flow, ban the connections that the
// guard refuses, and solve again; they differ in what a connection costs.
#include <math.h>

#include "base/array.h"
#include "split/match/constraints.h"
#include "split/match/matching.h"
#include "split/match/min_cost_flow.h"

enum { MOST_SOLUTIONS = 3 };
static const double COST_OF_A_PIN = 1e6;
static const int64_t PROHIBITIVE = (int64_t)1 << 44;

typedef struct {
    const Design *design;
    FragmentTiming *timing;
    const Connection *candidates;
    int32_t *first;         // each fragment's first candidate
    const double *weakness; // of each candidate: the guard sees the strongest connections first
    bool *banned;
    int32_t *proposed;  // for each fragment, a candidate or NONE
    int32_t *sink_pins; // of each fragment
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

static Connection *proposed_choices(const Contest *contest) {
    Connection *choices = NULL;
    for (int32_t f = 0; f < LENGTH(contest->design->fragments); f++)
        if (contest->proposed[f] != NONE)
            arrput(choices, contest->candidates[contest->proposed[f]]);
    return choices;
}

// Makes the proposal lawful: a sink that is refused falls back on its next candidates. Returns
// whether nothing was refused.
static bool enforce(Contest *contest, Guard *guard) {
    Turn *turns = NULL;
    for (int32_t f = 0; f < LENGTH(contest->design->fragments); f++)
        if (contest->proposed[f] != NONE)
            arrput(turns, ((Turn){contest->weakness[contest->proposed[f]], contest->proposed[f]}));
    SORT(turns, by_weakness);
    bool lawful = true;
    for (int32_t i = 0; i < LENGTH(turns); i++) {
        Connection connection = contest->candidates[turns[i].candidate];
        if (guard_admit(guard, connection))
            continue;
        lawful = false;
        contest->banned[turns[i].candidate] = true;
        contest->proposed[connection.sink] = first_allowed(contest, connection.sink);
        if (contest->proposed[connection.sink] != NONE)
            arrput(turns, ((Turn){.candidate = contest->proposed[connection.sink]}));
    }
    arrfree(turns);
    return lawful;
}

// A candidate with no chance serves only a sink that has lost all others.
static bool may_claim(const Contest *contest, int32_t candidate) {
    return !contest->banned[candidate] && contest->candidates[candidate].probability > 0;
}

// The sink pins expected right that are lost if the candidate replaces its sink's proposal.
static double regret_of(const Contest *contest, int32_t candidate) {
    int32_t sink = contest->candidates[candidate].sink;
    return contest->sink_pins[sink] *
           fmax(contest->weakness[candidate] - contest->weakness[contest->proposed[sink]], 0);
}

// Sources that lost their only sink to the guard take one from a source that has several. The
// guard goes on counting the old connection, which can only make it stricter.
static void rescue_sources(Contest *contest, Guard *guard) {
    Turn *turns = NULL;
    for (int32_t c = 0; c < LENGTH(contest->candidates); c++) {
        Connection connection = contest->candidates[c];
        if (guard->sinks[connection.source] == 0 && connection.probability > 0 &&
            contest->proposed[connection.sink] != NONE)
            arrput(turns, ((Turn){regret_of(contest, c), c}));
    }
    SORT(turns, by_weakness);
    foreach (turn, turns) {
        Connection connection = contest->candidates[turn->candidate];
        int32_t *left =
            &guard->sinks[contest->candidates[contest->proposed[connection.sink]].source];
        if (guard->sinks[connection.source] == 0 && *left > 1 && guard_admit(guard, connection)) {
            --*left;
            contest->proposed[connection.sink] = turn->candidate;
        }
    }
    arrfree(turns);
}

static Connection *settle(const Design *design, const Connection *candidates,
                          const double *weakness, Propose *propose, bool uses_every_source) {
    int32_t fragments = LENGTH(design->fragments);
    Contest contest = {design,
                       timing_estimate(design),
                       candidates,
                       connections_index(candidates, fragments),
                       weakness,
                       NEW(bool, LENGTH(candidates)),
                       NEW(int32_t, fragments),
                       NEW(int32_t, fragments)};
    for (int32_t f = 0; f < fragments; f++)
        contest.sink_pins[f] = fragment_sink_pins(design, f);
    bool settled = false;
    for (int solution = 1; !settled; solution++) {
        for (int32_t f = 0; f < fragments; f++)
            contest.proposed[f] = first_allowed(&contest, f);
        propose(&contest);
        Connection *expected = proposed_choices(&contest);
        Guard guard = guard_new(design, contest.timing, expected);
        settled = enforce(&contest, &guard) || solution == MOST_SOLUTIONS;
        if (settled && uses_every_source)
            rescue_sources(&contest, &guard);
        guard_free(&guard);
        arrfree(expected);
    }
    Connection *choices = proposed_choices(&contest);
    free(contest.sink_pins);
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
        next[contest->candidates[c].source + 1] += may_claim(contest, c);
    for (int32_t f = 0; f < fragments; f++)
        next[f + 1] += next[f];
    Arc *arcs = NULL;
    arrsetlen(arcs, (size_t)next[fragments]);
    int32_t *candidate_of = NEW(int32_t, LENGTH(arcs));
    for (int32_t c = 0; c < LENGTH(contest->candidates); c++) {
        Connection connection = contest->candidates[c];
        if (!may_claim(contest, c))
            continue;
        int32_t a = next[connection.source]++;
        arcs[a] = (Arc){connection.source, connection.sink,
                        (int64_t)(COST_OF_A_PIN * regret_of(contest, c))};
        candidate_of[a] = c;
        capacities[connection.sink] = 1;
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

Connection *match_consistent(const Design *design, const Connection *candidates) {
    double *weakness = NEW(double, LENGTH(candidates));
    for (int32_t c = 0; c < LENGTH(candidates); c++)
        weakness[c] = 1 - candidates[c].probability;
    Connection *choices = settle(design, candidates, weakness, use_every_source, true);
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
            Connection connection = contest->candidates[c];
            arrput(arcs,
                   ((Arc){connection.sink, connection.source, (int64_t)contest->weakness[c]}));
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

Connection *match_flow(const Design *design, const Connection *candidates,
                       const double *distances) {
    return settle(design, candidates, distances, propose_shortest, false);
}
