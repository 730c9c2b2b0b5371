#include "split/features/candidate_pairs.h"

#include <math.h>

#include "base/threads.h"
#include "split/design/timing.h"

const char *const PAIR_RULE_NAMES[] = {"wide", "paper", "nearest", "hinted", NULL};

typedef struct {
    bool sources;
    Point weights; // across the tracks, and along them
    int32_t quota;
} Corridor;

// A BEOL wire runs along the first BEOL layer, or steps up once and runs across it, or steps up
// twice and runs along a nearby track. Each way makes other virtual pins count as near.
enum { CORRIDORS = 6, COST_OF_LEAVING_TRACK = 128 };
static const Corridor ROUTED[CORRIDORS] = {
    {true, {2, 1}, 16},   {true, {COST_OF_LEAVING_TRACK, 1}, 16},
    {true, {1, 16}, 8},   {false, {2, 1}, 16},
    {false, {48, 1}, 28}, {false, {1, 16}, 12},
};
// Below the second layer next to nothing is routed, so placement says more than tracks do.
static const Corridor UNROUTED[CORRIDORS] = {
    {true, {1, 1}, 28},  {true, {24, 1}, 6},  {true, {1, 8}, 6},
    {false, {1, 1}, 20}, {false, {24, 1}, 8}, {false, {1, 8}, 6},
};

enum { BLOCK_FRAGMENTS = 256, JOINED_BLOCKS = 256, STRONGLY = 1 << 20 };

enum { PINS_A_SOURCE = 16, FEWEST_PINS = 256 }; // how far a search for sources may go

typedef struct {
    int64_t distance;
    int32_t fragment; // of pair.to
    Pair pair;
} NearPair;

typedef struct {
    const VirtualPins *vpins;
    const Corridor *corridors;
    const PointTree *trees; // one for each corridor
    const CellPins *cell_pins;
    PairRule rule;
    int32_t count;
    // Scratch. A key is a distance in its upper half, and a virtual pin in its lower.
    Neighbour *found;
    NearPair *nearby;
    int64_t *keys, *ranked;
} Finder;

static int by_distance(const void *left, const void *right) {
    const NearPair *a = left, *b = right;
    if (a->distance != b->distance)
        return COMPARE(a->distance, b->distance);
    return a->pair.to != b->pair.to ? COMPARE(a->pair.to, b->pair.to)
                                    : COMPARE(a->pair.from, b->pair.from);
}

static int by_fragment(const void *left, const void *right) {
    const NearPair *a = left, *b = right;
    return a->fragment != b->fragment ? COMPARE(a->fragment, b->fragment) : by_distance(a, b);
}

static int by_origin(const void *left, const void *right) {
    const NearPair *a = left, *b = right;
    return a->pair.from != b->pair.from ? COMPARE(a->pair.from, b->pair.from) : by_distance(a, b);
}

// Leaves each fragment's nearest pair, nearest first.
static void keep_one_each(NearPair **nearby) {
    SORT(*nearby, by_fragment);
    int32_t kept = 0;
    for (int32_t i = 0; i < LENGTH(*nearby); i++)
        if (kept == 0 || (*nearby)[i].fragment != (*nearby)[kept - 1].fragment)
            (*nearby)[kept++] = (*nearby)[i];
    arrsetlen(*nearby, (size_t)kept);
    SORT(*nearby, by_distance);
}

static int32_t search(Finder *finder, int corridor, int32_t from, int32_t most) {
    const VirtualPinGeometry *vpin = &finder->vpins->items[from];
    Point weights = finder->corridors[corridor].weights;
    arrsetlen(finder->found, (size_t)most);
    PointQuery query = {vpin->at, weights.x, weights.y, vpin->fragment};
    return point_tree_nearest(&finder->trees[corridor], query, finder->found, most);
}

// Puts each key at its rank, so equal keys leave gaps. For a hundred keys that beats sorting.
VECTORISED static void place_by_rank(const int64_t *keys, int32_t count, int64_t *ranked) {
    for (int32_t i = 0; i < count; i++)
        ranked[i] = NONE;
    for (int32_t i = 0; i < count; i++) {
        int64_t rank = 0;
        for (int32_t j = 0; j < count; j++)
            rank += keys[j] < keys[i];
        ranked[rank] = keys[i];
    }
}

static void find_in_corridors(Finder *finder, int32_t from, Pair **pairs) {
    const VirtualPinGeometry *vpins = finder->vpins->items;
    CLEAR(finder->keys);
    for (int c = 0; c < CORRIDORS; c++) {
        int32_t quota =
            MAX(1, finder->corridors[c].quota * finder->count / DEFAULT_CANDIDATE_COUNT);
        Span found = {0, search(finder, c, from, quota)};
        foreach (to, finder->found, found)
            arrput(finder->keys, points_distance(vpins[from].at, vpins[to->id].at) << 32 | to->id);
    }
    arrsetlen(finder->ranked, arrlenu(finder->keys));
    place_by_rank(finder->keys, LENGTH(finder->keys), finder->ranked);
    foreach (key, finder->ranked)
        if (*key != NONE)
            arrput(*pairs, ((Pair){from, (int32_t)(*key & INT32_MAX)}));
}

static int32_t across_weight(const VirtualPins *vpins, PairRule rule) {
    if (rule == PAIR_RULE_PAPER)
        return STRONGLY;
    return rule == PAIR_RULE_HINTED && vpins->design->split > 0 ? COST_OF_LEAVING_TRACK : 1;
}

static int64_t distance_by_rule(const VirtualPins *vpins, Pair pair, PairRule rule) {
    Point from = vpins->items[pair.from].at, to = vpins->items[pair.to].at;
    return points_distance(from, to) +
           (across_weight(vpins, rule) - 1) * llabs((int64_t)from.x - to.x);
}

int64_t flow_cost(const VirtualPins *vpins, Pair pair) {
    const VirtualPinGeometry *from = &vpins->items[pair.from], *to = &vpins->items[pair.to];
    bool is_forbidden = virtual_pin_prefers(from, to) + virtual_pin_prefers(to, from) == 0;
    return distance_by_rule(vpins, pair, PAIR_RULE_HINTED) + ((int64_t)is_forbidden << 40);
}

static bool drives_own_cell(const Finder *finder, const VirtualPinGeometry *source,
                            const VirtualPinGeometry *sink) {
    const Pin *pins = finder->vpins->design->pins;
    int32_t cell = source->driver == NONE ? NONE : pins[source->driver].cell;
    const CellPins *index = finder->cell_pins;
    for (int32_t i = cell == NONE ? 0 : index->first[cell]; i < index->first[cell + 1]; i++)
        if (pins[index->pins[i]].fragment == sink->fragment)
            return true;
    return false;
}

static bool is_allowed(const Finder *finder, const VirtualPinGeometry *sink,
                       const VirtualPinGeometry *source) {
    return finder->rule == PAIR_RULE_NEAREST ||
           ((virtual_pin_prefers(sink, source) || virtual_pin_prefers(source, sink)) &&
            !drives_own_cell(finder, source, sink));
}

// Looks further and further until enough sources pass the rule, or there are no more. It gives up
// on reaching many times as many virtual pins, as all of them may be those of one wide net.
static void find_sources(Finder *finder, int32_t from) {
    const VirtualPinGeometry *vpins = finder->vpins->items;
    NearPair *nearby = NULL;
    for (int32_t most = 2 * finder->count; LENGTH(nearby) < finder->count; most *= 2) {
        arrfree(nearby);
        int32_t found = search(finder, 0, from, most);
        for (int32_t i = 0; i < found; i++) {
            Neighbour to = finder->found[i];
            if (is_allowed(finder, &vpins[from], &vpins[to.id]))
                arrput(nearby, ((NearPair){to.distance, vpins[to.id].fragment, {from, to.id}}));
        }
        keep_one_each(&nearby);
        if (found < most || most >= MAX(PINS_A_SOURCE * finder->count, FEWEST_PINS))
            break;
    }
    APPEND_ALL(finder->nearby, nearby);
    arrfree(nearby);
}

static void pair_fragment(Finder *finder, const Fragment *fragment, Pair **pairs) {
    Span pins = fragment->virtual_pins;
    if (finder->rule == PAIR_RULE_WIDE && fragment->kind != FRAGMENT_SOURCE) {
        for (int32_t v = pins.first; v < pins.first + pins.count; v++)
            if (!finder->vpins->items[v].is_settled)
                find_in_corridors(finder, v, pairs);
    } else if (fragment->kind == FRAGMENT_SINK) {
        CLEAR(finder->nearby);
        for (int32_t v = pins.first; v < pins.first + pins.count; v++)
            find_sources(finder, v);
        keep_one_each(&finder->nearby);
        arrsetlen(finder->nearby, (size_t)MIN(LENGTH(finder->nearby), finder->count));
        SORT(finder->nearby, by_origin);
        foreach (near, finder->nearby)
            arrput(*pairs, near->pair);
    }
}

// Each block has scratch of its own.
static Pair *pair_block(const Finder *shared, int32_t block) {
    Finder finder = {shared->vpins,     shared->corridors, shared->trees,
                     shared->cell_pins, shared->rule,      shared->count};
    const Fragment *fragments = finder.vpins->design->fragments;
    Pair *pairs = NULL;
    int32_t end = MIN(LENGTH(fragments), (block + 1) * BLOCK_FRAGMENTS);
    for (int32_t f = block * BLOCK_FRAGMENTS; f < end; f++)
        pair_fragment(&finder, &fragments[f], &pairs);
    arrfree(finder.found);
    arrfree(finder.nearby);
    arrfree(finder.keys);
    arrfree(finder.ranked);
    return pairs;
}

// Blocks are joined a few at a time, or a large design's pairs would be in memory twice.
static Pair *pair_blocks(const Finder *finder) {
    int32_t blocks = howmany(LENGTH(finder->vpins->design->fragments), BLOCK_FRAGMENTS);
    Pair *pairs = NULL;
    for (int32_t first = 0; first < blocks; first += JOINED_BLOCKS) {
        int32_t count = MIN(JOINED_BLOCKS, blocks - first);
        Pair **found = NEW(Pair *, count);
#pragma omp parallel for schedule(dynamic)
        for (int32_t b = 0; b < count; b++)
            found[b] = pair_block(finder, first + b);
        JOIN_LISTS(pairs, found, count);
    }
    return pairs;
}

Pair *pairs_find(const VirtualPins *vpins, PairRule rule, int32_t count) {
    const Corridor *wide = vpins->design->split > 0 ? ROUTED : UNROUTED;
    Corridor only = {true, {across_weight(vpins, rule), 1}};
    const Corridor *corridors = rule == PAIR_RULE_WIDE ? wide : &only;
    int corridor_count = rule == PAIR_RULE_WIDE ? CORRIDORS : 1;
    PointTree trees[CORRIDORS];
#pragma omp parallel for schedule(dynamic) if (vpins->count > BLOCK_FRAGMENTS)
    for (int c = 0; c < corridor_count; c++)
        trees[c] = point_tree_weighted(virtual_pin_sites(vpins, corridors[c].sources),
                                       corridors[c].weights);
    CellPins cell_pins = cell_pins_new(vpins->design);
    Pair *pairs = pair_blocks(&(Finder){.vpins = vpins,
                                        .corridors = corridors,
                                        .trees = trees,
                                        .cell_pins = &cell_pins,
                                        .rule = rule,
                                        .count = count});
    cell_pins_free(&cell_pins);
    for (int c = 0; c < corridor_count; c++)
        point_tree_free(&trees[c]);
    return pairs;
}

Connection *pairs_to_candidates(const VirtualPins *vpins, const Pair *pairs, PairRule rule,
                                double **distances) {
    Connection *candidates = NULL;
    NearPair *nearby = NULL;
    for (int32_t i = 0; i < LENGTH(pairs);) {
        int32_t sink = vpins->items[pairs[i].from].fragment;
        CLEAR(nearby);
        for (; i < LENGTH(pairs) && vpins->items[pairs[i].from].fragment == sink; i++) {
            const VirtualPinGeometry *from = &vpins->items[pairs[i].from],
                                     *to = &vpins->items[pairs[i].to];
            int64_t distance = distance_by_rule(vpins, pairs[i], rule);
            if (from->kind == FRAGMENT_SINK && to->kind == FRAGMENT_SOURCE)
                arrput(nearby, ((NearPair){distance, to->fragment, pairs[i]}));
        }
        keep_one_each(&nearby);
        foreach (near, nearby) {
            arrput(candidates, ((Connection){sink, near->fragment, NAN}));
            if (distances)
                arrput(*distances, (double)near->distance);
        }
    }
    arrfree(nearby);
    return candidates;
}

Connection *candidates_by_rule(const Design *design, PairRule rule, int32_t count,
                               double **distances) {
    VirtualPins vpins = virtual_pins_new(design);
    Pair *pairs = pairs_find(&vpins, rule, count);
    Connection *candidates = pairs_to_candidates(&vpins, pairs, rule, distances);
    arrfree(pairs);
    virtual_pins_free(&vpins);
    return candidates;
}
