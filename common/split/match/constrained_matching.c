// The two matchings that look at the whole design. Both solve a flow, ban the connections that the
// constraints refuse, and solve again; they differ in what a connection costs.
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
    int32_t *first;     // each fragment's first candidate
    const double *cost; // of each candidate: the cheapest connections are admitted first
    bool *banned;
    int32_t *proposed;  // for each fragment, a candidate or NONE
    int32_t *sink_pins; // of each fragment
    double most_regret; // for the sake of using one more source
} Matcher;

typedef void Propose(Matcher *matcher);

static int32_t first_allowed(const Matcher *matcher, int32_t sink) {
    for (int32_t c = matcher->first[sink]; c < matcher->first[sink + 1]; c++)
        if (!matcher->banned[c])
            return c;
    return NONE;
}

typedef struct {
    double cost;
    int32_t candidate;
} RankedCandidate;

static int by_cost(const void *left, const void *right) {
    const RankedCandidate *a = left, *b = right;
    return a->cost != b->cost ? COMPARE(a->cost, b->cost) : COMPARE(a->candidate, b->candidate);
}

static Connection *proposed_choices(const Matcher *matcher) {
    Connection *choices = NULL;
    for (int32_t f = 0; f < LENGTH(matcher->design->fragments); f++)
        if (matcher->proposed[f] != NONE)
            arrput(choices, matcher->candidates[matcher->proposed[f]]);
    return choices;
}

// Makes the proposal feasible: a sink that is refused falls back on its next candidates. Returns
// whether nothing was refused.
static bool enforce(Matcher *matcher, Constraints *constraints) {
    RankedCandidate *queue = NULL;
    for (int32_t f = 0; f < LENGTH(matcher->design->fragments); f++)
        if (matcher->proposed[f] != NONE)
            arrput(queue,
                   ((RankedCandidate){matcher->cost[matcher->proposed[f]], matcher->proposed[f]}));
    SORT(queue, by_cost);
    bool feasible = true;
    for (int32_t i = 0; i < LENGTH(queue); i++) {
        Connection connection = matcher->candidates[queue[i].candidate];
        if (constraints_admit(constraints, connection))
            continue;
        feasible = false;
        matcher->banned[queue[i].candidate] = true;
        matcher->proposed[connection.sink] = first_allowed(matcher, connection.sink);
        if (matcher->proposed[connection.sink] != NONE)
            arrput(queue, ((RankedCandidate){.candidate = matcher->proposed[connection.sink]}));
    }
    arrfree(queue);
    return feasible;
}

// The sink pins expected right that are lost if the candidate replaces its sink's proposal.
static double regret_of(const Matcher *matcher, int32_t candidate) {
    int32_t sink = matcher->candidates[candidate].sink;
    return matcher->sink_pins[sink] *
           fmax(matcher->cost[candidate] - matcher->cost[matcher->proposed[sink]], 0);
}

// A candidate with no chance serves only a sink that has lost all others.
static bool is_affordable(const Matcher *matcher, int32_t candidate) {
    Connection connection = matcher->candidates[candidate];
    return connection.probability > 0 && matcher->proposed[connection.sink] != NONE &&
           regret_of(matcher, candidate) <= matcher->most_regret;
}

static bool may_claim(const Matcher *matcher, int32_t candidate) {
    return !matcher->banned[candidate] && is_affordable(matcher, candidate);
}

// Sources that lost their only sink to a constraint take one from a source that has several. The
// old connection goes on counting, which can only make the constraints stricter.
static void rescue_sources(Matcher *matcher, Constraints *constraints) {
    RankedCandidate *queue = NULL;
    for (int32_t c = 0; c < LENGTH(matcher->candidates); c++)
        if (constraints->fragments[matcher->candidates[c].source].sinks == 0 &&
            is_affordable(matcher, c))
            arrput(queue, ((RankedCandidate){regret_of(matcher, c), c}));
    SORT(queue, by_cost);
    foreach (entry, queue) {
        Connection connection = matcher->candidates[entry->candidate];
        int32_t present = matcher->candidates[matcher->proposed[connection.sink]].source;
        int32_t *left = &constraints->fragments[present].sinks;
        if (constraints->fragments[connection.source].sinks == 0 && *left > 1 &&
            constraints_admit(constraints, connection)) {
            --*left;
            matcher->proposed[connection.sink] = entry->candidate;
        }
    }
    arrfree(queue);
}

// With a negative `most_regret`, no sink moves for the sake of a source.
static Connection *solve(const Design *design, const Connection *candidates, const double *cost,
                         Propose *propose, double most_regret) {
    int32_t fragments = LENGTH(design->fragments);
    Matcher matcher = {.design = design,
                       .timing = timing_estimate(design),
                       .candidates = candidates,
                       .first = connections_index(candidates, fragments),
                       .cost = cost,
                       .banned = NEW(bool, LENGTH(candidates)),
                       .proposed = NEW(int32_t, fragments),
                       .sink_pins = NEW(int32_t, fragments),
                       .most_regret = most_regret};
    for (int32_t f = 0; f < fragments; f++)
        matcher.sink_pins[f] = fragment_sink_pins(design, f);
    Constraints constraints = constraints_new(design, matcher.timing);
    bool solved = false;
    for (int solution = 1; !solved; solution++) {
        for (int32_t f = 0; f < fragments; f++)
            matcher.proposed[f] = first_allowed(&matcher, f);
        propose(&matcher);
        Connection *expected = proposed_choices(&matcher);
        constraints_start(&constraints, expected);
        solved = enforce(&matcher, &constraints) || solution == MOST_SOLUTIONS;
        if (solved)
            rescue_sources(&matcher, &constraints);
        arrfree(expected);
    }
    constraints_free(&constraints);
    Connection *choices = proposed_choices(&matcher);
    free(matcher.sink_pins);
    free(matcher.proposed);
    free(matcher.banned);
    free(matcher.first);
    free(matcher.timing);
    return choices;
}

// Each source claims a sink of its own, at the least regret in all; other sinks keep their best.
// Where that would cost much, the source's true sinks have most likely missed it, and it goes idle.
static void claim_sinks(Matcher *matcher) {
    int32_t fragments = LENGTH(matcher->design->fragments);
    int32_t *next = NEW(int32_t, fragments + 1), *capacities = NEW(int32_t, fragments);
    for (int32_t c = 0; c < LENGTH(matcher->candidates); c++)
        next[matcher->candidates[c].source + 1] += may_claim(matcher, c);
    for (int32_t f = 0; f < fragments; f++)
        next[f + 1] += next[f];
    Arc *arcs = NULL;
    arrsetlen(arcs, (size_t)next[fragments]);
    int32_t *candidate_of = NEW(int32_t, LENGTH(arcs));
    for (int32_t c = 0; c < LENGTH(matcher->candidates); c++) {
        Connection connection = matcher->candidates[c];
        if (!may_claim(matcher, c))
            continue;
        int32_t a = next[connection.source]++;
        arcs[a] = (Arc){connection.source, connection.sink,
                        (int64_t)(COST_OF_A_PIN * regret_of(matcher, c))};
        candidate_of[a] = c;
        capacities[connection.sink] = 1;
    }
    int64_t idle_cost = 1 + (int64_t)(COST_OF_A_PIN * matcher->most_regret);
    int32_t *claims = min_cost_flow(arcs, fragments, capacities, fragments, idle_cost);
    for (int32_t source = 0; source < fragments; source++)
        if (claims[source] != NONE)
            matcher->proposed[arcs[claims[source]].server] = candidate_of[claims[source]];
    free(claims);
    free(candidate_of);
    arrfree(arcs);
    free(capacities);
    free(next);
}

Connection *match_constrained(const Design *design, const Connection *candidates,
                              double most_regret) {
    double *cost = NEW(double, LENGTH(candidates));
    for (int32_t c = 0; c < LENGTH(candidates); c++)
        cost[c] = 1 - candidates[c].probability;
    Connection *choices = solve(design, candidates, cost, claim_sinks, most_regret);
    free(cost);
    return choices;
}

// How many sink fragments of average load each source can still drive.
static int32_t *load_capacities(const Matcher *matcher) {
    int32_t fragments = LENGTH(matcher->design->fragments), *capacities = NEW(int32_t, fragments);
    double load = 0, sinks = 0;
    for (int32_t f = 0; f < fragments; f++)
        if (matcher->proposed[f] != NONE && !isnan(matcher->timing[f].load)) {
            load += matcher->timing[f].load;
            sinks++;
        }
    for (int32_t f = 0; f < fragments; f++) {
        double room = (matcher->timing[f].max_load - matcher->timing[f].load) * sinks / load;
        capacities[f] = (int32_t)fmax(fmin(room, fragments), 1); // fmin() passes over a NaN
    }
    return capacities;
}

static void propose_shortest(Matcher *matcher) {
    int32_t fragments = LENGTH(matcher->design->fragments), *candidate_of = NULL;
    Arc *arcs = NULL;
    for (int32_t c = 0; c < LENGTH(matcher->candidates); c++)
        if (!matcher->banned[c]) {
            Connection connection = matcher->candidates[c];
            arrput(arcs, ((Arc){connection.sink, connection.source, (int64_t)matcher->cost[c]}));
            arrput(candidate_of, c);
        }
    int32_t *capacities = load_capacities(matcher);
    int32_t *flow = min_cost_flow(arcs, fragments, capacities, fragments, PROHIBITIVE);
    for (int32_t sink = 0; sink < fragments; sink++)
        if (flow[sink] != NONE)
            matcher->proposed[sink] = candidate_of[flow[sink]];
    free(flow);
    free(capacities);
    arrfree(candidate_of);
    arrfree(arcs);
}

Connection *match_flow(const Design *design, const Connection *candidates,
                       const double *distances) {
    return solve(design, candidates, distances, propose_shortest, -1);
}
