#include "split/features/candidate_pairs.h"

#include <math.h>

#include "split/design/timing.h"

const char *const PAIRING_NAMES[] = {"wide", "paper", "nearest", "hinted", NULL};

typedef struct {
    bool sources;
    int32_t across_weight, along_weight, quota;
} Corridor;

// A withheld wire runs along the first withheld layer, or steps up once and runs across it, or
// steps up twice and runs along a nearby track. Each way makes other ends count as near.
enum { CORRIDORS = 6 };
static const Corridor ROUTED[CORRIDORS] = {
    {true, 2, 1, 16},  {true, 48, 1, 16},  {true, 1, 16, 8},
    {false, 2, 1, 16}, {false, 48, 1, 28}, {false, 1, 16, 12},
};
// Below the second layer next to nothing is routed, so placement says more than tracks do.
static const Corridor UNROUTED[CORRIDORS] = {
    {true, 1, 1, 28},  {true, 24, 1, 6},  {true, 1, 8, 6},
    {false, 1, 1, 20}, {false, 24, 1, 8}, {false, 1, 8, 6},
};

enum { COST_OF_LEAVING_TRACK = 128, BLOCK_FRAGMENTS = 256, STRONGLY = 1 << 20 };

enum { PINS_A_SOURCE = 16, FEWEST_PINS = 256 }; // how far a search for sources may go

typedef struct {
    int64_t distance;
    int32_t fragment; // of pair.to
    Pair pair;
} Offer;

typedef struct {
    const Ends *ends;
    const PointTree *sources, *others;
    const CellPins *cell_pins;
    Pairing rule;
    int32_t count;
    Neighbour *found; // scratch
    Offer *offers;    // scratch
} Finder;

static int by_distance(const void *left, const void *right) {
    const Offer *a = left, *b = right;
    if (a->distance != b->distance)
        return COMPARE(a->distance, b->distance);
    return a->pair.to != b->pair.to ? COMPARE(a->pair.to, b->pair.to)
                                    : COMPARE(a->pair.from, b->pair.from);
}

static int by_fragment(const void *left, const void *right) {
    const Offer *a = left, *b = right;
    return a->fragment != b->fragment ? COMPARE(a->fragment, b->fragment) : by_distance(a, b);
}

static int by_end(const void *left, const void *right) {
    const Offer *a = left, *b = right;
    return a->pair.from != b->pair.from ? COMPARE(a->pair.from, b->pair.from) : by_distance(a, b);
}

// Leaves each fragment's nearest offer, nearest first.
static void keep_one_each(Offer **offers) {
    SORT(*offers, by_fragment);
    int32_t kept = 0;
    for (int32_t i = 0; i < LENGTH(*offers); i++)
        if (kept == 0 || (*offers)[i].fragment != (*offers)[kept - 1].fragment)
            (*offers)[kept++] = (*offers)[i];
    arrsetlen(*offers, (size_t)kept);
    SORT(*offers, by_distance);
}

static int32_t search(Finder *finder, const PointTree *tree, int32_t from, Point weights,
                      int32_t most) {
    const End *end = &finder->ends->ends[from];
    arrsetlen(finder->found, (size_t)most);
    Probe probe = {end->at, weights.x, weights.y, end->fragment};
    return point_tree_nearest(tree, probe, finder->found, most);
}

// The lists are short, so insertion beats sorting them afterwards.
static void insert_once(Offer **offers, Offer offer) {
    int32_t place = LENGTH(*offers);
    while (place > 0 && by_distance(&offer, &(*offers)[place - 1]) < 0)
        place--;
    if (place == 0 || (*offers)[place - 1].pair.to != offer.pair.to)
        arrins(*offers, place, offer);
}

static void offer_widely(Finder *finder, int32_t from) {
    const End *ends = finder->ends->ends;
    const Corridor *corridors = finder->ends->design->split > 0 ? ROUTED : UNROUTED;
    for (const Corridor *corridor = corridors; corridor < corridors + CORRIDORS; corridor++) {
        int32_t found = search(finder, corridor->sources ? finder->sources : finder->others, from,
                               (Point){corridor->across_weight, corridor->along_weight},
                               MAX(1, corridor->quota * finder->count / DEFAULT_PAIRING_COUNT));
        for (int32_t i = 0; i < found; i++) {
            int32_t to = finder->found[i].id;
            insert_once(&finder->offers,
                        (Offer){manhattan(ends[from].at, ends[to].at), .pair = {from, to}});
        }
    }
}

static int32_t across_weight(const Ends *ends, Pairing rule) {
    if (rule == PAIRING_PAPER)
        return STRONGLY;
    return rule == PAIRING_HINTED && ends->design->split > 0 ? COST_OF_LEAVING_TRACK : 1;
}

static bool drives_own_cell(const Finder *finder, const End *source, const End *sink) {
    const Pin *pins = finder->ends->design->pins;
    int32_t cell = source->driver == NONE ? NONE : pins[source->driver].cell;
    const CellPins *index = finder->cell_pins;
    for (int32_t i = cell == NONE ? 0 : index->first[cell]; i < index->first[cell + 1]; i++)
        if (pins[index->pins[i]].fragment == sink->fragment)
            return true;
    return false;
}

static bool is_allowed(const Finder *finder, const End *sink, const End *source) {
    return finder->rule == PAIRING_NEAREST ||
           ((end_prefers(sink, source) || end_prefers(source, sink)) &&
            !drives_own_cell(finder, source, sink));
}

// Looks further and further until enough sources pass the rule, or there are no more. It gives up
// on reaching many times as many virtual pins, as all of them may be those of one wide net.
static void offer_sources(Finder *finder, int32_t from) {
    const End *ends = finder->ends->ends;
    Point weights = {across_weight(finder->ends, finder->rule), 1};
    Offer *offers = NULL;
    for (int32_t most = 2 * finder->count; LENGTH(offers) < finder->count; most *= 2) {
        arrfree(offers);
        int32_t found = search(finder, finder->sources, from, weights, most);
        for (int32_t i = 0; i < found; i++) {
            Neighbour to = finder->found[i];
            if (is_allowed(finder, &ends[from], &ends[to.id]))
                arrput(offers, ((Offer){to.distance, ends[to.id].fragment, {from, to.id}}));
        }
        keep_one_each(&offers);
        if (found < most || most >= MAX(PINS_A_SOURCE * finder->count, FEWEST_PINS))
            break;
    }
    for (int32_t i = 0; i < LENGTH(offers); i++)
        arrput(finder->offers, offers[i]);
    arrfree(offers);
}

static void accept_offers(Finder *finder, Pair **pairs) {
    for (int32_t i = 0; i < LENGTH(finder->offers); i++)
        arrput(*pairs, finder->offers[i].pair);
    CLEAR(finder->offers);
}

static void pair_fragment(Finder *finder, const Fragment *fragment, Pair **pairs) {
    Span pins = fragment->virtual_pins;
    if (finder->rule == PAIRING_WIDE && fragment->kind != FRAGMENT_SOURCE) {
        for (int32_t v = pins.first; v < pins.first + pins.count; v++) {
            offer_widely(finder, v);
            accept_offers(finder, pairs);
        }
    } else if (fragment->kind == FRAGMENT_SINK) {
        for (int32_t v = pins.first; v < pins.first + pins.count; v++)
            offer_sources(finder, v);
        keep_one_each(&finder->offers);
        arrsetlen(finder->offers, (size_t)MIN(LENGTH(finder->offers), finder->count));
        SORT(finder->offers, by_end);
        accept_offers(finder, pairs);
    }
}

Pair *pairs_find(const Ends *ends, Pairing rule, int32_t count) {
    PointTree sources = ends_tree(ends, true), others = ends_tree(ends, false);
    CellPins cell_pins = cell_pins_new(ends->design);
    const Fragment *fragments = ends->design->fragments;
    int32_t blocks = (LENGTH(fragments) + BLOCK_FRAGMENTS - 1) / BLOCK_FRAGMENTS;
    Pair **found = NEW(Pair *, blocks), *pairs = NULL;
#pragma omp parallel for schedule(dynamic)
    for (int32_t b = 0; b < blocks; b++) {
        Finder finder = {ends, &sources, &others, &cell_pins, rule, count};
        Pair *own = NULL; // its neighbours in `found` are other threads'

        int32_t end = MIN(LENGTH(fragments), (b + 1) * BLOCK_FRAGMENTS);
        for (int32_t f = b * BLOCK_FRAGMENTS; f < end; f++)
            pair_fragment(&finder, &fragments[f], &own);
        found[b] = own;
        arrfree(finder.found);
        arrfree(finder.offers);
    }
    JOIN_LISTS(pairs, found, blocks);
    cell_pins_free(&cell_pins);
    point_tree_free(&sources);
    point_tree_free(&others);
    return pairs;
}

Guess *pairs_to_candidates(const Ends *ends, const Pair *pairs, Pairing rule, double **distances) {
    Guess *candidates = NULL;
    Offer *offers = NULL;
    for (int32_t i = 0; i < LENGTH(pairs);) {
        int32_t sink = ends->ends[pairs[i].from].fragment;
        CLEAR(offers);
        for (; i < LENGTH(pairs) && ends->ends[pairs[i].from].fragment == sink; i++) {
            const End *from = &ends->ends[pairs[i].from], *to = &ends->ends[pairs[i].to];
            int64_t distance =
                manhattan(from->at, to->at) +
                (across_weight(ends, rule) - 1) * llabs((int64_t)from->at.x - to->at.x);
            if (from->kind == FRAGMENT_SINK && to->kind == FRAGMENT_SOURCE)
                arrput(offers, ((Offer){distance, to->fragment, pairs[i]}));
        }
        keep_one_each(&offers);
        foreach (offer, offers) {
            arrput(candidates, ((Guess){sink, offer->fragment, NAN}));
            if (distances)
                arrput(*distances, (double)offer->distance);
        }
    }
    arrfree(offers);
    return candidates;
}

Guess *candidates_by_rule(const Design *design, Pairing rule, int32_t count, double **distances) {
    Ends ends = ends_new(design);
    Pair *pairs = pairs_find(&ends, rule, count);
    Guess *candidates = pairs_to_candidates(&ends, pairs, rule, distances);
    arrfree(pairs);
    ends_free(&ends);
    return candidates;
}
