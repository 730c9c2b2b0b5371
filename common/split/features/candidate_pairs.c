#include "split/features/candidate_pairs.h"

#include <math.h>

#include "split/design/timing.h"

const char *const PAIR_RULE_NAMES[] = {"wide", "paper", "nearest", "hinted", NULL};

typedef struct {
    bool sources;
    int32_t across_weight, along_weight, quota;
} Corridor;

// A BEOL wire runs along the first BEOL layer, or steps up once and runs across it, or steps up
// twice and runs along a nearby track. Each way makes other virtual pins count as near.
enum { CORRIDORS = 6, COST_OF_LEAVING_TRACK = 128 };
static const Corridor ROUTED[CORRIDORS] = {
    {true, 2, 1, 16},   {true, COST_OF_LEAVING_TRACK, 1, 16},
    {true, 1, 16, 8},   {false, 2, 1, 16},
    {false, 48, 1, 28}, {false, 1, 16, 12},
};
// Below the second layer next to nothing is routed, so placement says more than tracks do.
static const Corridor UNROUTED[CORRIDORS] = {
    {true, 1, 1, 28},  {true, 24, 1, 6},  {true, 1, 8, 6},
    {false, 1, 1, 20}, {false, 24, 1, 8}, {false, 1, 8, 6},
};

enum { BLOCK_FRAGMENTS = 256, STRONGLY = 1 << 20 };

enum { PINS_A_SOURCE = 16, FEWEST_PINS = 256 }; // how far a search for sources may go

typedef struct {
    int64_t distance;
    int32_t fragment; // of pair.to
    Pair pair;
} NearPair;

typedef struct {
    const VirtualPins *vpins;
    const PointTree *sources, *others;
    const CellPins *cell_pins;
    PairRule rule;
    int32_t count;
    Neighbour *found; // scratch
    NearPair *nearby; // scratch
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

static int32_t search(Finder *finder, const PointTree *tree, int32_t from, Point weights,
                      int32_t most) {
    const VirtualPinGeometry *vpin = &finder->vpins->items[from];
    arrsetlen(finder->found, (size_t)most);
    PointQuery query = {vpin->at, weights.x, weights.y, vpin->fragment};
    return point_tree_nearest(tree, query, finder->found, most);
}

// The lists are short, so insertion beats sorting them afterwards.
static void insert_once(NearPair **nearby, NearPair near) {
    int32_t place = LENGTH(*nearby);
    while (place > 0 && by_distance(&near, &(*nearby)[place - 1]) < 0)
        place--;
    if (place == 0 || (*nearby)[place - 1].pair.to != near.pair.to)
        arrins(*nearby, place, near);
}

static void find_in_corridors(Finder *finder, int32_t from) {
    const VirtualPinGeometry *vpins = finder->vpins->items;
    const Corridor *corridors = finder->vpins->design->split > 0 ? ROUTED : UNROUTED;
    for (const Corridor *corridor = corridors; corridor < corridors + CORRIDORS; corridor++) {
        int32_t found = search(finder, corridor->sources ? finder->sources : finder->others, from,
                               (Point){corridor->across_weight, corridor->along_weight},
                               MAX(1, corridor->quota * finder->count / DEFAULT_CANDIDATE_COUNT));
        for (int32_t i = 0; i < found; i++) {
            int32_t to = finder->found[i].id;
            insert_once(&finder->nearby,
                        (NearPair){manhattan(vpins[from].at, vpins[to].at), .pair = {from, to}});
        }
    }
}

static int32_t across_weight(const VirtualPins *vpins, PairRule rule) {
    if (rule == PAIR_RULE_PAPER)
        return STRONGLY;
    return rule == PAIR_RULE_HINTED && vpins->design->split > 0 ? COST_OF_LEAVING_TRACK : 1;
}

static int64_t distance_by_rule(const VirtualPins *vpins, Pair pair, PairRule rule) {
    Point from = vpins->items[pair.from].at, to = vpins->items[pair.to].at;
    return manhattan(from, to) + (across_weight(vpins, rule) - 1) * llabs((int64_t)from.x - to.x);
}

int64_t flow_cost(const VirtualPins *vpins, Pair pair) {
    const VirtualPinGeometry *from = &vpins->items[pair.from], *to = &vpins->items[pair.to];
    bool is_forbidden = !virtual_pin_prefers(from, to) && !virtual_pin_prefers(to, from);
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
    Point weights = {across_weight(finder->vpins, finder->rule), 1};
    NearPair *nearby = NULL;
    for (int32_t most = 2 * finder->count; LENGTH(nearby) < finder->count; most *= 2) {
        arrfree(nearby);
        int32_t found = search(finder, finder->sources, from, weights, most);
        for (int32_t i = 0; i < found; i++) {
            Neighbour to = finder->found[i];
            if (is_allowed(finder, &vpins[from], &vpins[to.id]))
                arrput(nearby, ((NearPair){to.distance, vpins[to.id].fragment, {from, to.id}}));
        }
        keep_one_each(&nearby);
        if (found < most || most >= MAX(PINS_A_SOURCE * finder->count, FEWEST_PINS))
            break;
    }
    for (int32_t i = 0; i < LENGTH(nearby); i++)
        arrput(finder->nearby, nearby[i]);
    arrfree(nearby);
}

static void keep_pairs(Finder *finder, Pair **pairs) {
    for (int32_t i = 0; i < LENGTH(finder->nearby); i++)
        arrput(*pairs, finder->nearby[i].pair);
    CLEAR(finder->nearby);
}

static void pair_fragment(Finder *finder, const Fragment *fragment, Pair **pairs) {
    Span pins = fragment->virtual_pins;
    if (finder->rule == PAIR_RULE_WIDE && fragment->kind != FRAGMENT_SOURCE) {
        for (int32_t v = pins.first; v < pins.first + pins.count; v++) {
            find_in_corridors(finder, v);
            keep_pairs(finder, pairs);
        }
    } else if (fragment->kind == FRAGMENT_SINK) {
        for (int32_t v = pins.first; v < pins.first + pins.count; v++)
            find_sources(finder, v);
        keep_one_each(&finder->nearby);
        arrsetlen(finder->nearby, (size_t)MIN(LENGTH(finder->nearby), finder->count));
        SORT(finder->nearby, by_origin);
        keep_pairs(finder, pairs);
    }
}

Pair *pairs_find(const VirtualPins *vpins, PairRule rule, int32_t count) {
    PointTree sources = virtual_pins_tree(vpins, true), others = virtual_pins_tree(vpins, false);
    CellPins cell_pins = cell_pins_new(vpins->design);
    const Fragment *fragments = vpins->design->fragments;
    int32_t blocks = (LENGTH(fragments) + BLOCK_FRAGMENTS - 1) / BLOCK_FRAGMENTS;
    Pair **found = NEW(Pair *, blocks), *pairs = NULL;
#pragma omp parallel for schedule(dynamic)
    for (int32_t b = 0; b < blocks; b++) {
        Finder finder = {.vpins = vpins,
                         .sources = &sources,
                         .others = &others,
                         .cell_pins = &cell_pins,
                         .rule = rule,
                         .count = count};
        Pair *own = NULL; // its neighbours in `found` are other threads'

        int32_t end = MIN(LENGTH(fragments), (b + 1) * BLOCK_FRAGMENTS);
        for (int32_t f = b * BLOCK_FRAGMENTS; f < end; f++)
            pair_fragment(&finder, &fragments[f], &own);
        found[b] = own;
        arrfree(finder.found);
        arrfree(finder.nearby);
    }
    JOIN_LISTS(pairs, found, blocks);
    cell_pins_free(&cell_pins);
    point_tree_free(&sources);
    point_tree_free(&others);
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
