#include "split/model/spanning_forests.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/threads.h"
#include "nn/lanes.h"

// Every step may give up, which bounds a walk between fragments that insist on each other.
static const float PERSISTENCE = 0.998F;
// A link this weak passes on too little to be worth following to its roots.
static const float WEAKEST_RELAY = 0.002F;
enum { CANDIDATE_SAMPLES = 128, FEWEST_RANKED = 32, SAMPLE_GROUP = 16, BLOCK_FRAGMENTS = 256 };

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
} LinkSampler;

static LinkSampler sampler_new(const Graph *graph, const Belief *belief) {
    const Links *links = &belief->links;
    LinkSampler sampler = {LENGTH(graph->fragments), links->first, NEW(float, links->count),
                           NEW(int32_t, links->count)};
#pragma omp parallel for if (links->count > MANY_LINKS)
    for (int32_t f = 0; f < sampler.fragment_count; f++) {
        float sum = 0;
        for (int32_t l = links->first[f]; l < links->first[f + 1]; l++) {
            sampler.threshold[l] = sum += PERSISTENCE * belief->probability[l];
            sampler.target[l] = link_target(graph, links, l);
        }
    }
    return sampler;
}

// A fragment that draws "none" is its own parent.
ALWAYS_INLINE int32_t draw_parent(const LinkSampler *sampler, int32_t fragment, Random *random) {
    float draw = (float)(random_bits(random) >> 40) * 0x1p-24F;
    int32_t first = sampler->first[fragment], end = sampler->first[fragment + 1], link = first;
    for (int32_t l = first; l < end; l++)
        link += sampler->threshold[l] <= draw;
    return link < end ? sampler->target[link] : fragment;
}

// The same for each forest of a group, in the lanes of a vector.
ALWAYS_INLINE void draw_parents(const LinkSampler *sampler, int32_t fragment, Random *random,
                                int32_t *restrict parents) {
    uint16_t draws[SAMPLE_GROUP];
    for (size_t byte = 0; byte < sizeof draws; byte += sizeof(uint64_t))
        memcpy((char *)draws + byte, &(uint64_t){random_bits(random)}, sizeof(uint64_t));
    for (int s = 0; s < SAMPLE_GROUP; s++)
        parents[s] = fragment;
    for (int32_t l = sampler->first[fragment + 1] - 1; l >= sampler->first[fragment]; l--) {
        int32_t limit = (int32_t)(sampler->threshold[l] * (UINT16_MAX + 1)),
                target = sampler->target[l];
#pragma omp simd
        for (int s = 0; s < SAMPLE_GROUP; s++)
            parents[s] = draws[s] < limit ? target : parents[s];
    }
}

// A fragment's place in each forest of a group. Forests mostly agree, so they share cache lines.
typedef struct {
    int32_t parent[SAMPLE_GROUP], root[SAMPLE_GROUP];
} ForestPlaces;

enum { UNVISITED = -2, ON_THE_WALK = -1 }; // in place of a root

ALWAYS_INLINE void walk_to_root(const LinkSampler *sampler, ForestPlaces *places, int32_t start,
                                int s, Random *random) {
    int32_t f = start;
    for (; places[f].root[s] < 0; f = places[f].parent[s]) {
        if (places[f].root[s] == ON_THE_WALK) // drawing a parent anew erases the loop
            places[f].parent[s] = draw_parent(sampler, f, random);
        places[f].root[s] = places[f].parent[s] == f ? f : ON_THE_WALK;
    }
    for (int32_t g = start; places[g].root[s] < 0; g = places[g].parent[s])
        places[g].root[s] = places[f].root[s];
}

VECTORISED static void draw_forests(const LinkSampler *sampler, Random random,
                                    ForestPlaces *places) {
    for (int32_t f = 0; f < sampler->fragment_count; f++) {
        draw_parents(sampler, f, &random, places[f].parent);
        for (int s = 0; s < SAMPLE_GROUP; s++)
            places[f].root[s] = places[f].parent[s] == f ? f : UNVISITED;
    }
    for (int32_t f = 0; f < sampler->fragment_count; f++)
        for (int s = 0; s < SAMPLE_GROUP; s++)
            walk_to_root(sampler, places, f, s, &random);
}

int32_t *forest_roots(const Graph *graph, const Belief *belief, int32_t samples, Random random) {
    LinkSampler sampler = sampler_new(graph, belief);
    size_t count = (size_t)sampler.fragment_count;
    int32_t *roots = NEW(int32_t, count * (size_t)samples);
#pragma omp parallel for schedule(dynamic) if (count > 300)
    for (int32_t first = 0; first < samples; first += SAMPLE_GROUP) {
        ForestPlaces *places = NEW(ForestPlaces, count);
        draw_forests(&sampler, random_fork(random, (uint64_t)first), places);
        for (size_t f = 0; f < count; f++)
            memcpy(roots + f * samples + first, places[f].root,
                   (size_t)MIN(SAMPLE_GROUP, samples - first) * sizeof(int32_t));
        free(places);
    }
    free(sampler.threshold);
    free(sampler.target);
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
static void tally_drain(Tally *tally, int32_t fragment, Connection **guesses) {
    foreach (source, tally->touched) {
        arrput(*guesses, ((Connection){fragment, *source, tally->sum[*source]}));
        tally->sum[*source] = 0;
    }
    CLEAR(tally->touched);
}

// Adds one fragment's guesses to a list.
typedef void Guesser(const void *context, int32_t fragment, Tally *tally, Connection **guesses);

// The guesses of all fragments, in order.
static Connection *guess_each(int32_t count, Guesser *guess, const void *context) {
    int32_t blocks = howmany(count, BLOCK_FRAGMENTS);
    Connection **lists = NEW(Connection *, blocks), *all = NULL;
#pragma omp parallel if (blocks > 1)
    {
        Tally tally = {NEW(float, count)};
#pragma omp for schedule(dynamic)
        for (int32_t b = 0; b < blocks; b++) {
            Connection *list = NULL;
            for (int32_t f = b * BLOCK_FRAGMENTS; f < MIN(count, (b + 1) * BLOCK_FRAGMENTS); f++)
                guess(context, f, &tally, &list);
            lists[b] = list;
        }
        arrfree(tally.touched);
        free(tally.sum);
    }
    JOIN_LISTS(all, lists, blocks);
    return all;
}

typedef struct {
    const Graph *graph;
    const Belief *belief;
    int32_t *roots;
    Connection *sampled;
    int32_t *first; // each fragment's in `sampled`
} Sampling;

static void sample_sources(const void *context, int32_t fragment, Tally *tally,
                           Connection **sampled) {
    const Sampling *sampling = context;
    const int32_t *root = sampling->roots + (size_t)fragment * CANDIDATE_SAMPLES;
    for (int s = 0; s < CANDIDATE_SAMPLES; s++)
        if (sampling->graph->fragments[root[s]].is_source)
            tally_add(tally, root[s], 1.0F / CANDIDATE_SAMPLES);
    tally_drain(tally, fragment, sampled);
}

// Adds the sources that the fragment's pairs offer and its guesses from `first` on lack, so that
// the list shows how far the search has reached.
static void append_passed_over(const Graph *graph, int32_t fragment, Tally *tally,
                               Connection **guesses, int32_t first) {
    float *is_listed = tally->sum;
    foreach (guess, *guesses, SPAN_SINCE(*guesses, first))
        is_listed[guess->source] = 1;
    for (int32_t l = graph->links.first[fragment]; l < graph->links.first[fragment + 1]; l++) {
        int32_t target = link_target(graph, &graph->links, l);
        if (graph->fragments[target].is_source && is_listed[target] == 0) {
            is_listed[target] = 1;
            arrput(*guesses, ((Connection){fragment, target, 0}));
        }
    }
    foreach (guess, *guesses, SPAN_SINCE(*guesses, first))
        is_listed[guess->source] = 0;
}

// The first step is summed exactly and only the rest is sampled, which removes most of the noise.
static void rank_sources(const void *context, int32_t fragment, Tally *tally,
                         Connection **candidates) {
    const Sampling *sampling = context;
    const Graph *graph = sampling->graph;
    const Links *links = &sampling->belief->links;
    if (graph->fragments[fragment].sink_pins == 0)
        return;
    for (int32_t l = links->first[fragment]; l < links->first[fragment + 1]; l++) {
        int32_t target = link_target(graph, links, l);
        float probability = sampling->belief->probability[l];
        if (!graph->fragments[target].is_source && probability < WEAKEST_RELAY)
            continue;
        for (int32_t i = sampling->first[target]; i < sampling->first[target + 1]; i++)
            tally_add(tally, sampling->sampled[i].source,
                      probability * sampling->sampled[i].probability);
    }
    int32_t first = LENGTH(*candidates);
    tally_drain(tally, fragment, candidates);
    candidates_keep_likeliest(
        candidates, first, MAX(FEWEST_RANKED, links->first[fragment + 1] - links->first[fragment]));
    append_passed_over(graph, fragment, tally, candidates, first);
    foreach (guess, *candidates, SPAN_SINCE(*candidates, first))
        *guess = (Connection){graph->fragments[fragment].original,
                              graph->fragments[guess->source].original, guess->probability};
}

Connection *forest_candidates(const Graph *graph, const Belief *belief) {
    int32_t count = LENGTH(graph->fragments);
    Sampling sampling = {graph, belief,
                         forest_roots(graph, belief, CANDIDATE_SAMPLES, random_from_seed(0))};
    sampling.sampled = guess_each(count, sample_sources, &sampling);
    free(sampling.roots);
    sampling.first = connections_index(sampling.sampled, count);
    Connection *candidates = guess_each(count, rank_sources, &sampling);
    free(sampling.first);
    arrfree(sampling.sampled);
    return candidates;
}
