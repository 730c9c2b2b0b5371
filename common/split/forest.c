#include "split/forest.h"

#include <math.h>

#include "base/array.h"
#include "base/threads.h"

// Every step may give up, which bounds a walk between fragments that insist on each other.
static const float PERSISTENCE = 0.998F;
// A link this weak passes on too little to be worth following to its roots.
static const float WEAKEST_RELAY = 0.002F;
enum { CANDIDATE_SAMPLES = 128, MOST_CANDIDATES = 32, SAMPLE_GROUP = 16 };

void belief_free(Belief *belief) {
    links_free(&belief->links);
    free(belief->probability);
}

// The links, laid out for drawing.
typedef struct {
    int32_t fragment_count;
    const int32_t *first;
    float *threshold; // running sums of a fragment's probabilities
    int32_t *target;
} Dice;

static Dice dice_new(const Graph *graph, const Belief *belief) {
    const Links *links = &belief->links;
    Dice dice = {LENGTH(graph->fragments), links->first, NEW(float, links->count),
                 NEW(int32_t, links->count)};
    for (int32_t f = 0; f < dice.fragment_count; f++) {
        float sum = 0;
        for (int32_t l = links->first[f]; l < links->first[f + 1]; l++) {
            dice.threshold[l] = sum += PERSISTENCE * belief->probability[l];
            dice.target[l] = link_target(graph, links, l);
        }
    }
    return dice;
}

// A fragment that draws "none" is its own parent.
static inline int32_t draw_parent(const Dice *dice, int32_t fragment, Random *random) {
    float roll = (float)(random_bits(random) >> 40) * 0x1p-24F;
    int32_t first = dice->first[fragment], end = dice->first[fragment + 1], link = first;
    for (int32_t l = first; l < end; l++)
        link += dice->threshold[l] <= roll;
    return link < end ? dice->target[link] : fragment;
}

VECTORISED static void draw_forest(const Dice *dice, Random random, int32_t *parent,
                                   int32_t *root) {
    for (int32_t f = 0; f < dice->fragment_count; f++)
        root[f] = dice->first[f] == dice->first[f + 1] ? f : NONE;
    for (int32_t start = 0; start < dice->fragment_count; start++) {
        int32_t f = start;
        for (; root[f] == NONE; f = parent[f]) // drawing a parent anew erases any loop
            if ((parent[f] = draw_parent(dice, f, &random)) == f)
                root[f] = f;
        for (int32_t g = start; root[g] == NONE; g = parent[g])
            root[g] = root[f];
    }
}

int32_t *forest_roots(const Graph *graph, const Belief *belief, int32_t samples, Random random) {
    Dice dice = dice_new(graph, belief);
    size_t count = (size_t)dice.fragment_count;
    int32_t *roots = NEW(int32_t, count * (size_t)samples);
    // A thread takes enough samples to fill whole cache lines of the result.
#pragma omp parallel for schedule(dynamic) if (count > 300)
    for (int32_t first = 0; first < samples; first += SAMPLE_GROUP) {
        int32_t group = MIN(SAMPLE_GROUP, samples - first);
        int32_t *parent = NEW(int32_t, count), *root = NEW(int32_t, count * (size_t)group);
        for (int32_t s = 0; s < group; s++)
            draw_forest(&dice, random_fork(random, (uint64_t)first + s), parent, root + s * count);
        for (size_t f = 0; f < count; f++)
            for (int32_t s = 0; s < group; s++)
                roots[f * samples + first + s] = root[s * count + f];
        free(parent);
        free(root);
    }
    free(dice.threshold);
    free(dice.target);
    return roots;
}

// Sums of probability by source, for one fragment at a time.
typedef struct {
    float *sum;       // for each fragment; zero between uses
    int32_t *touched; // an stb_ds array
} Tally;

static void tally_add(Tally *tally, int32_t source, float probability) {
    if (tally->sum[source] == 0)
        arrput(tally->touched, source);
    tally->sum[source] += MAX(probability, 1e-12F);
}

// Appends the tally as guesses in the graph's numbering, and empties it.
static void tally_drain(Tally *tally, int32_t fragment, Guess **guesses) {
    foreach (source, tally->touched) {
        arrput(*guesses, ((Guess){fragment, *source, tally->sum[*source]}));
        tally->sum[*source] = 0;
    }
    CLEAR(tally->touched);
}

static void tally_free(Tally *tally) {
    arrfree(tally->touched);
    free(tally->sum);
}

static Guess *sampled_sources(const Graph *graph, const Belief *belief) {
    Tally tally = {NEW(float, LENGTH(graph->fragments))};
    int32_t *roots = forest_roots(graph, belief, CANDIDATE_SAMPLES, random_from_seed(0));
    Guess *sampled = NULL;
    for (int32_t f = 0; f < LENGTH(graph->fragments); f++) {
        const int32_t *root = roots + (size_t)f * CANDIDATE_SAMPLES;
        for (int s = 0; s < CANDIDATE_SAMPLES; s++)
            if (graph->fragments[root[s]].is_source)
                tally_add(&tally, root[s], 1.0F / CANDIDATE_SAMPLES);
        tally_drain(&tally, f, &sampled);
    }
    tally_free(&tally);
    free(roots);
    return sampled;
}

static Guess *likeliest(const Graph *graph, const Guess *guesses) {
    Guess *list = NULL;
    arrsetcap(list, MOST_CANDIDATES + 1);
    foreach (guess, guesses) {
        int32_t place = LENGTH(list);
        while (place > 0 && list[place - 1].probability < guess->probability)
            place--;
        Guess candidate = {graph->fragments[guess->sink].original,
                           graph->fragments[guess->source].original, MIN(guess->probability, 1)};
        if (place < MOST_CANDIDATES)
            arrins(list, place, candidate);
        if (LENGTH(list) > MOST_CANDIDATES)
            (void)arrpop(list);
    }
    return list;
}

// The first step is summed exactly and only the rest is sampled, which removes most of the noise.
static void tally_sources(const Graph *graph, const Belief *belief, int32_t fragment,
                          const Guess *sampled, const int32_t *first, Tally *tally) {
    const Links *links = &belief->links;
    for (int32_t l = links->first[fragment]; l < links->first[fragment + 1]; l++) {
        int32_t target = link_target(graph, links, l);
        if (!graph->fragments[target].is_source && belief->probability[l] < WEAKEST_RELAY)
            continue;
        for (int32_t i = first[target]; i < first[target + 1]; i++)
            tally_add(tally, sampled[i].source, belief->probability[l] * sampled[i].probability);
    }
}

Guess *forest_candidates(const Graph *graph, const Belief *belief) {
    int32_t count = LENGTH(graph->fragments);
    Guess *sampled = sampled_sources(graph, belief), **lists = NEW(Guess *, count),
          *candidates = NULL;
    int32_t *first = guesses_index(sampled, count);
#pragma omp parallel
    {
        Tally tally = {NEW(float, count)};
        Guess *guesses = NULL;
#pragma omp for schedule(dynamic, 256)
        for (int32_t f = 0; f < count; f++) {
            if (graph->fragments[f].sink_pins == 0)
                continue;
            tally_sources(graph, belief, f, sampled, first, &tally);
            CLEAR(guesses);
            tally_drain(&tally, f, &guesses);
            lists[f] = likeliest(graph, guesses);
        }
        arrfree(guesses);
        tally_free(&tally);
    }
    for (int32_t f = 0; f < count; f++) {
        foreach (candidate, lists[f])
            arrput(candidates, *candidate);
        arrfree(lists[f]);
    }
    free(lists);
    free(first);
    arrfree(sampled);
    return candidates;
}
