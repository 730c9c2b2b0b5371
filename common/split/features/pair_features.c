#include "split/features/pair_features.h"

#include <string.h>

#include "base/prefetch.h"
#include "base/threads.h"
#include "nn/lanes.h"
#include "split/features/netlist_neighbours.h"
#include "split/features/pin_features.h"

const char *const PAIR_FEATURE_NAMES[] = {PAIR_FEATURES(AS_TEXT) NULL};

enum { CHUNK_PAIRS = 512, SHARE_SCALE = 7, PAIRS_AHEAD = 8 };

// What is measured of both virtual pins together, before it is scaled and coded.
enum { MEASURES = (offsetof(PairCodes, from_last_across) + LANES - 1) / LANES * LANES };
typedef union {
    struct {
        SIGNED_PAIR_FEATURES(AS_MEMBER) JOINT_FEATURES(AS_MEMBER)
    };
    float all[MEASURES];
} Measures;

// What pairs need of a virtual pin, worked out once.
typedef struct {
    SideCodes towards[3][3];
    int32_t terminal, row;     // NONE without a cell
    int32_t key_cell;          // the driver's if there is one, else the nearest
    Point bin;                 // of congestion
    bool has_sink, has_driver; // its fragment
    PinTypes sink, driver;
} PinCodes;

// The best that any of a virtual pin's pairs offers.
typedef struct {
    int64_t flow_cost, distance;
} BestOffer;

struct PairCoder {
    const FeatureContext *context;
    const Pair *pairs;
    PinCodes *pin_codes;
    BestOffer *best_source, *best_sink; // for each virtual pin: of pairs from it, and to it
    Measures units;                     // of those that are coded as logarithms; 0 for the others
    Measures shrinkage;                 // of logarithms that would not fit a code
};

static BestOffer offer_of(const VirtualPins *vpins, Pair pair) {
    return (BestOffer){flow_cost(vpins, pair),
                       points_distance(vpins->items[pair.from].at, vpins->items[pair.to].at)};
}

static void improve(BestOffer *best, BestOffer offer) {
    *best = (BestOffer){MIN(best->flow_cost, offer.flow_cost), MIN(best->distance, offer.distance)};
}

static void find_best_offers(PairCoder *coder) {
    const VirtualPins *vpins = &coder->context->vpins;
    coder->best_source = NEW(BestOffer, vpins->count);
    coder->best_sink = NEW(BestOffer, vpins->count);
    for (int32_t v = 0; v < vpins->count; v++)
        coder->best_source[v] = coder->best_sink[v] = (BestOffer){INT64_MAX, INT64_MAX};
    foreach (pair, coder->pairs) {
        BestOffer offer = offer_of(vpins, *pair);
        improve(&coder->best_sink[pair->to], offer);
        if (vpins->items[pair->to].kind == FRAGMENT_SOURCE)
            improve(&coder->best_source[pair->from], offer);
    }
}

static void choose_scales(PairCoder *coder) {
    Measures *units = &coder->units;
    units->signed_across = units->signed_along = units->across = units->along = units->distance =
        units->pin_distance = units->detour = units->free_overlap = units->from_flow_excess =
            units->to_flow_excess = units->from_excess = units->to_excess =
                (float)coder->context->vpins.pitch;
    units->in_between = units->crowd = units->rank = 1;
    coder->shrinkage.from_flow_excess = coder->shrinkage.to_flow_excess = 0.5F;
}

static void describe_pin(const FeatureContext *context, int32_t v, PinCodes *pin_codes) {
    const Design *design = context->design;
    const VirtualPinGeometry *vpin = &context->vpins.items[v];
    int32_t driver = context->timing[vpin->fragment].driver;
    side_codes(context, v, pin_codes->towards);
    pin_codes->terminal = vpin->cell == NONE ? NONE : design->pins[vpin->pin].terminal;
    pin_codes->row = vpin->cell == NONE ? NONE : design->cells[vpin->cell].box.y0;
    pin_codes->key_cell = driver == NONE ? vpin->cell : design->pins[driver].cell;
    int32_t sink = virtual_pin_sink(design, vpin);
    if ((pin_codes->has_sink = sink != NONE))
        pin_codes->sink = context->affinity->types[sink];
    if ((pin_codes->has_driver = driver != NONE))
        pin_codes->driver = context->affinity->types[driver];
    pin_codes->bin = congestion_bin(&context->congestion, vpin->at);
}

PairCoder *pair_coder_new(const FeatureContext *context, const Pair *pairs) {
    PairCoder *coder = NEW(PairCoder, 1);
    *coder = (PairCoder){context, pairs, NEW(PinCodes, context->vpins.count)};
#pragma omp parallel
    {
#pragma omp single nowait
        find_best_offers(coder);
#pragma omp for schedule(dynamic, 256)
        for (int32_t v = 0; v < context->vpins.count; v++)
            describe_pin(context, v, &coder->pin_codes[v]);
    }
    choose_scales(coder);
    return coder;
}

void pair_coder_free(PairCoder *coder) {
    free(coder->best_sink);
    free(coder->best_source);
    free(coder->pin_codes);
    free(coder);
}

ALWAYS_INLINE void measure_distances(const FeatureContext *context, const VirtualPinGeometry *from,
                                     const VirtualPinGeometry *to, Measures *measures) {
    int32_t dx = to->at.x - from->at.x, dy = to->at.y - from->at.y;
    Rect area = context->congestion.area;
    float share_across = SHARE_SCALE * (float)dx / (float)MAX(area.x1 - area.x0, 1);
    float share_along = SHARE_SCALE * (float)dy / (float)MAX(area.y1 - area.y0, 1);
    measures->signed_across = (float)dx;
    measures->signed_along = (float)dy;
    measures->signed_share_across = share_across;
    measures->signed_share_along = share_along;
    measures->share_across = fabsf(share_across);
    measures->share_along = fabsf(share_along);
    measures->across = (float)abs(dx);
    measures->along = (float)abs(dy);
    measures->distance = (float)(abs(dx) + abs(dy));
    measures->same_track = (float)(dx == 0);
    measures->level = (float)(dy == 0);
    measures->pin_distance = (float)points_distance(from->pin_at, to->pin_at);

    // A router would have joined the fragments where they come closest.
    Rect a = from->extent, b = to->extent;
    int32_t gap = MAX(MAX(a.x0 - b.x1, b.x0 - a.x1), 0) + MAX(MAX(a.y0 - b.y1, b.y0 - a.y1), 0);
    measures->detour = (float)(abs(dx) + abs(dy) - gap);
}

// An excess of 0 from the sink's side marks the choice of network flow, or of the nearest source.
ALWAYS_INLINE void measure_baselines(const PairCoder *coder, Pair pair, Measures *measures) {
    const VirtualPins *vpins = &coder->context->vpins;
    const VirtualPinGeometry *from = &vpins->items[pair.from], *to = &vpins->items[pair.to];
    BestOffer offer = offer_of(vpins, pair);
    BestOffer source = coder->best_source[pair.from], sink = coder->best_sink[pair.to];
    measures->preferred = (float)(virtual_pin_prefers(from, to) + virtual_pin_prefers(to, from));
    measures->from_flow_excess = (float)(offer.flow_cost - source.flow_cost);
    measures->to_flow_excess = (float)(offer.flow_cost - sink.flow_cost);
    measures->from_excess = (float)(offer.distance - source.distance);
    measures->to_excess = (float)(offer.distance - sink.distance);
}

ALWAYS_INLINE void measure_tracks(const PairCoder *coder, Pair pair, Measures *measures) {
    const Congestion *congestion = &coder->context->congestion;
    Point from = coder->context->vpins.items[pair.from].at,
          to = coder->context->vpins.items[pair.to].at;
    TrackPlace here = congestion->places[pair.from], there = congestion->places[pair.to];
    // How far the free stretches of two tracks run side by side, where one wire could cross over.
    measures->free_overlap = (float)(MIN(from.y + here.free_above, to.y + there.free_above) -
                                     MAX(from.y - here.free_below, to.y - there.free_below));
    measures->in_between = (float)((from.x == to.x) * (abs(here.order - there.order) - 1));
}

ALWAYS_INLINE void measure_affinities(const TerminalAffinity *affinity, const PinCodes *from,
                                      const PinCodes *to, Measures *measures) {
    float driver[TYPINGS] = {0}, sibling[TYPINGS] = {0};
    for (Typing t = 0; from->has_sink && t < TYPINGS; t++) {
        driver[t] = (float)to->has_driver *
                    affinity->driver[t].of[from->sink.by[t]][driver_type(to->driver, t)];
        sibling[t] =
            (float)to->has_sink * affinity->sibling[t].of[from->sink.by[t]][to->sink.by[t]];
    }
    measures->driver_affinity = driver[TYPE_ALONE];
    measures->driver_affinity_next = driver[TYPE_WITH_NEXT];
    measures->driver_affinity_previous = driver[TYPE_WITH_PREVIOUS];
    measures->sibling_affinity = sibling[TYPE_ALONE];
    measures->sibling_affinity_next = sibling[TYPE_WITH_NEXT];
    measures->sibling_affinity_previous = sibling[TYPE_WITH_PREVIOUS];
}

ALWAYS_INLINE void measure_pair(const PairCoder *coder, Pair pair,
                                const NetlistNeighbours *neighbours, Measures *measures) {
    const FeatureContext *context = coder->context;
    const VirtualPinGeometry *from = &context->vpins.items[pair.from];
    const PinCodes *here = &coder->pin_codes[pair.from], *there = &coder->pin_codes[pair.to];
    measure_distances(context, from, &context->vpins.items[pair.to], measures);
    measure_baselines(coder, pair, measures);
    measure_tracks(coder, pair, measures);
    measure_affinities(context->affinity, here, there, measures);

    int32_t relations = relations_to(neighbours, there->key_cell);
    measures->same_row = (float)((from->cell != NONE) & (here->row == there->row));
    measures->same_terminal = (float)((from->cell != NONE) & (here->terminal == there->terminal));
    measures->same_cell = (float)((relations & RELATION_OWN) != 0);
    measures->downstream = (float)((relations & RELATION_DOWNSTREAM) != 0);
    measures->upstream = (float)((relations & RELATION_UPSTREAM) != 0);
    measures->related = (float)((relations & RELATION_SIBLING) != 0);
}

// In a short loop of its own, the waits for the large table of bins overlap.
ALWAYS_INLINE void measure_crowds(const PairCoder *coder, Span chunk, Measures *measures) {
    foreach (pair, coder->pairs, chunk) {
        Rect bins = rect_between(coder->pin_codes[pair->from].bin, coder->pin_codes[pair->to].bin);
        measures++->crowd = (float)congestion_count(&coder->context->congestion, bins);
    }
}

ALWAYS_INLINE void code_pair(const PairCoder *coder, Pair pair, const Measures *measures,
                             PairCodes *codes) {
    uint8_t bytes[MEASURES];
    for (int i = 0; i < MEASURES; i++) {
        float measure = measures->all[i], unit = coder->units.all[i];
        float logarithm = log_scaled(measure, MAX(unit, 1)) * (1 - coder->shrinkage.all[i]);
        bytes[i] = feature_code(unit > 0 ? logarithm : measure);
    }
    Point from = coder->context->vpins.items[pair.from].at,
          to = coder->context->vpins.items[pair.to].at;
    int x = COMPARE(to.x, from.x), y = COMPARE(to.y, from.y);
    memcpy(codes, bytes, offsetof(PairCodes, from_last_across));
    memcpy((char *)codes + offsetof(PairCodes, from_last_across),
           &coder->pin_codes[pair.from].towards[1 + x][1 + y], sizeof(SideCodes));
    memcpy((char *)codes + offsetof(PairCodes, to_last_across),
           &coder->pin_codes[pair.to].towards[1 - x][1 - y], sizeof(SideCodes));
}

// In a large design a pair's other end is seldom in the cache.
ALWAYS_INLINE void prefetch_target(const PairCoder *coder, int32_t to) {
    prefetch_bytes(&coder->pin_codes[to], sizeof(PinCodes));
    prefetch_bytes(&coder->context->vpins.items[to], sizeof(VirtualPinGeometry));
    __builtin_prefetch(&coder->context->congestion.places[to]);
    __builtin_prefetch(&coder->best_sink[to]);
}

// Ranks count from a virtual pin's first pair, in any chunk.
VECTORISED static void code_chunk(const PairCoder *coder, Span chunk, PairCodes *codes) {
    const Pair *pairs = coder->pairs;
    const VirtualPinGeometry *vpins = coder->context->vpins.items;
    int32_t start = chunk.first;
    while (start > 0 && pairs[start - 1].from == pairs[chunk.first].from)
        start--;
    Measures measures[CHUNK_PAIRS] = {0};
    NetlistNeighbours neighbours = {0};
    int32_t ranks[2] = {0}; // among other virtual pins, and among sources
    for (int32_t i = start; i < chunk.first + chunk.count; i++) {
        if (i == start || pairs[i].from != pairs[i - 1].from) {
            netlist_neighbours_find(coder->context, vpins[pairs[i].from].fragment, &neighbours);
            ranks[0] = ranks[1] = 0;
        }
        int32_t rank = ranks[vpins[pairs[i].to].kind == FRAGMENT_SOURCE]++;
        if (i < chunk.first)
            continue;
        prefetch_target(coder, pairs[MIN(i + PAIRS_AHEAD, LENGTH(pairs) - 1)].to);
        measures[i - chunk.first].rank = (float)rank;
        measure_pair(coder, pairs[i], &neighbours, &measures[i - chunk.first]);
    }
    measure_crowds(coder, chunk, measures);
    for (int32_t i = 0; i < chunk.count; i++)
        code_pair(coder, pairs[chunk.first + i], &measures[i], &codes[i]);
}

void pair_coder_run(const PairCoder *coder, Span pairs, uint8_t *codes) {
#pragma omp parallel for schedule(dynamic, 4)
    for (int32_t offset = 0; offset < pairs.count; offset += CHUNK_PAIRS)
        code_chunk(coder, (Span){pairs.first + offset, MIN(CHUNK_PAIRS, pairs.count - offset)},
                   (PairCodes *)codes + offset);
}
