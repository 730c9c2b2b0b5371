#include "split/features/pair_features.h"

#include <string.h>

#include "split/features/netlist_neighbours.h"
#include "split/features/pin_features.h"
#include "split/features/terminal_affinity.h"

const char *const PAIR_FEATURE_NAMES[] = {PAIR_FEATURES(AS_TEXT) NULL};

enum { CHUNK_PAIRS = 2048, SHARE_SCALE = 7 };

typedef struct {
    SIDE_FEATURES(AS_CODE, side)
} SideCodes;

// What pairs need of a virtual pin, worked out once.
typedef struct {
    SideCodes towards[3][3];       // by the signs of x and y, plus 1, of the way to the other pin
    int32_t terminal, row;         // NONE without a cell
    int32_t key_cell;              // the driver's if there is one, else the nearest
    const PinTypes *sink, *driver; // of its fragment's pins; NULL if there is no such pin
} PinCodes;

// The best that any of a virtual pin's pairs offers.
typedef struct {
    int64_t flow_cost, distance;
} BestOffer;

struct PairCoder {
    const FeatureContext *context;
    const Pair *pairs;
    PinCodes *pin_codes;
    TerminalAffinity *affinity;
    BestOffer *best_source, *best_sink; // for each virtual pin: of pairs from it, and to it
};

// Signed so that positive means "already heading for the other pin".
static void fill_towards(const FeatureContext *context, int32_t v, PinCodes *pin_codes) {
    const VirtualPinGeometry *vpin = &context->vpins.items[v];
    TrackPlace place = context->congestion.places[v];
    Point pad =
        rect_centre(turned_rect(context->vpins.turned, context->design->virtual_pins[v].pad));
    Point offsets[] = {vpin->last_wire,
                       vpin->lower_wire,
                       {vpin->at.x - vpin->pin_at.x, vpin->at.y - vpin->pin_at.y},
                       {vpin->at.x - vpin->centre.x, vpin->at.y - vpin->centre.y},
                       {pad.x - vpin->at.x, pad.y - vpin->at.y}};
    float x[COUNT_OF(offsets)], y[COUNT_OF(offsets)];
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        x[i] = log_length(context, offsets[i].x);
        y[i] = log_length(context, offsets[i].y);
    }
    float below = log_length(context, place.free_below),
          above = log_length(context, place.free_above);
    Pull pull = feol_pull(context, vpin->cell);
    float ahead[] = {below, (below + above) / 2, above};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            float across = (float)(i - 1), along = (float)(j - 1);
            pin_codes->towards[i][j] = (SideCodes){
                .side_last_across = feature_code(across * x[0]),
                .side_last_along = feature_code(along * y[0]),
                .side_lower = feature_code(across * x[1] + along * y[1]),
                .side_pin_across = feature_code(across * x[2]),
                .side_pin_along = feature_code(along * y[2]),
                .side_centre_across = feature_code(across * x[3]),
                .side_centre_along = feature_code(along * y[3]),
                .side_pad = feature_code(across * x[4] + along * y[4]),
                .side_free_ahead = feature_code(ahead[j]),
                .side_free_behind = feature_code(ahead[2 - j]),
                .side_pull_across = feature_code(across * pull.across),
                .side_pull_along = feature_code(along * pull.along),
            };
        }
}

static BestOffer offer_of(const VirtualPins *vpins, Pair pair) {
    return (BestOffer){flow_cost(vpins, pair),
                       manhattan(vpins->items[pair.from].at, vpins->items[pair.to].at)};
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

// The fragment's nearest pin, or else another if that is its driver.
static int32_t sink_near(const Design *design, const VirtualPinGeometry *vpin) {
    Span pins = design->fragments[vpin->fragment].pins;
    if (vpin->pin != vpin->driver)
        return vpin->pin;
    return pins.count < 2 ? NONE : pins.first + (vpin->pin == pins.first);
}

PairCoder *pair_coder_new(const FeatureContext *context, const Pair *pairs) {
    const Design *design = context->design;
    PairCoder *coder = NEW(PairCoder, 1);
    *coder = (PairCoder){context, pairs, NEW(PinCodes, context->vpins.count),
                         terminal_affinity_new(design, &context->cell_pins)};
#pragma omp parallel for
    for (int32_t v = 0; v < context->vpins.count; v++) {
        const VirtualPinGeometry *vpin = &context->vpins.items[v];
        PinCodes *pin_codes = &coder->pin_codes[v];
        int32_t driver = context->timing[vpin->fragment].driver;
        fill_towards(context, v, pin_codes);
        pin_codes->terminal = vpin->cell == NONE ? NONE : design->pins[vpin->pin].terminal;
        pin_codes->row = vpin->cell == NONE ? NONE : design->cells[vpin->cell].box.y0;
        pin_codes->key_cell = driver == NONE ? vpin->cell : design->pins[driver].cell;
        int32_t sink = sink_near(design, vpin);
        pin_codes->sink = sink == NONE ? NULL : &coder->affinity->types[sink];
        pin_codes->driver = driver == NONE ? NULL : &coder->affinity->types[driver];
    }
    find_best_offers(coder);
    return coder;
}

void pair_coder_free(PairCoder *coder) {
    terminal_affinity_free(coder->affinity);
    free(coder->best_sink);
    free(coder->best_source);
    free(coder->pin_codes);
    free(coder);
}

static void code_distances(const FeatureContext *context, const VirtualPinGeometry *from,
                           const VirtualPinGeometry *to, PairCodes *codes) {
    int64_t dx = (int64_t)to->at.x - from->at.x, dy = (int64_t)to->at.y - from->at.y;
    Rect area = context->congestion.area;
    float across = log_length(context, dx), along = log_length(context, dy);
    float share_across = SHARE_SCALE * (float)dx / (float)MAX(area.x1 - area.x0, 1);
    float share_along = SHARE_SCALE * (float)dy / (float)MAX(area.y1 - area.y0, 1);
    codes->signed_across = feature_code(across);
    codes->signed_along = feature_code(along);
    codes->signed_share_across = feature_code(share_across);
    codes->signed_share_along = feature_code(share_along);
    codes->share_across = feature_code(fabsf(share_across));
    codes->share_along = feature_code(fabsf(share_along));
    codes->across = feature_code(fabsf(across));
    codes->along = feature_code(fabsf(along));
    codes->distance = feature_code(log_length(context, llabs(dx) + llabs(dy)));
    codes->same_track = feature_code(dx == 0);
    codes->level = feature_code(dy == 0);
    codes->pin_distance = feature_code(log_length(context, manhattan(from->pin_at, to->pin_at)));

    // A router would have joined the fragments where they come closest.
    Rect a = from->extent, b = to->extent;
    int64_t gap =
        (int64_t)MAX(MAX(a.x0 - b.x1, b.x0 - a.x1), 0) + MAX(MAX(a.y0 - b.y1, b.y0 - a.y1), 0);
    codes->detour = feature_code(log_length(context, llabs(dx) + llabs(dy) - gap));
}

// An excess of 0 from the sink's side marks the choice of network flow, or of the nearest source.
static void code_baselines(const PairCoder *coder, Pair pair, PairCodes *codes) {
    const FeatureContext *context = coder->context;
    const VirtualPinGeometry *from = &context->vpins.items[pair.from],
                             *to = &context->vpins.items[pair.to];
    BestOffer offer = offer_of(&context->vpins, pair);
    BestOffer source = coder->best_source[pair.from], sink = coder->best_sink[pair.to];
    codes->preferred =
        feature_code((float)(virtual_pin_prefers(from, to) + virtual_pin_prefers(to, from)));
    codes->from_flow_excess =
        feature_code(log_length(context, offer.flow_cost - source.flow_cost) / 2);
    codes->to_flow_excess = feature_code(log_length(context, offer.flow_cost - sink.flow_cost) / 2);
    codes->from_excess = feature_code(log_length(context, offer.distance - source.distance));
    codes->to_excess = feature_code(log_length(context, offer.distance - sink.distance));
}

// How far the free stretches of two tracks run side by side, where one wire could cross over.
static int64_t free_overlap(int64_t y, TrackPlace place, int64_t other_y, TrackPlace other) {
    return MIN(y + place.free_above, other_y + other.free_above) -
           MAX(y - place.free_below, other_y - other.free_below);
}

static void code_affinities(const TerminalAffinity *affinity, const PinCodes *from,
                            const PinCodes *to, PairCodes *codes) {
    float driver[TYPINGS] = {0}, sibling[TYPINGS] = {0};
    for (Typing t = 0; from->sink && t < TYPINGS; t++) {
        if (to->driver)
            driver[t] = affinity->driver[t].of[from->sink->by[t]][driver_type(*to->driver, t)];
        if (to->sink)
            sibling[t] = affinity->sibling[t].of[from->sink->by[t]][to->sink->by[t]];
    }
    codes->driver_affinity = feature_code(driver[TYPE_ALONE]);
    codes->driver_affinity_next = feature_code(driver[TYPE_WITH_NEXT]);
    codes->driver_affinity_previous = feature_code(driver[TYPE_WITH_PREVIOUS]);
    codes->sibling_affinity = feature_code(sibling[TYPE_ALONE]);
    codes->sibling_affinity_next = feature_code(sibling[TYPE_WITH_NEXT]);
    codes->sibling_affinity_previous = feature_code(sibling[TYPE_WITH_PREVIOUS]);
}

static void code_pair(const PairCoder *coder, Pair pair, const NetlistNeighbours *neighbours,
                      PairCodes *codes) {
    const FeatureContext *context = coder->context;
    const VirtualPinGeometry *from = &context->vpins.items[pair.from],
                             *to = &context->vpins.items[pair.to];
    const PinCodes *here = &coder->pin_codes[pair.from], *there = &coder->pin_codes[pair.to];
    const TrackPlace *places = context->congestion.places;
    code_distances(context, from, to, codes);
    code_baselines(coder, pair, codes);
    codes->free_overlap = feature_code(log_length(
        context, free_overlap(from->at.y, places[pair.from], to->at.y, places[pair.to])));
    int32_t steps =
        from->at.x == to->at.x ? abs(places[pair.from].order - places[pair.to].order) : 1;
    codes->in_between = feature_code(steps > 1 ? log_count(steps - 1) : 0);
    codes->crowd = feature_code(
        log_count(congestion_count(&context->congestion, rect_between(from->at, to->at))));

    code_affinities(coder->affinity, here, there, codes);

    int32_t relations = relations_to(neighbours, there->key_cell);
    codes->same_row = feature_code(from->cell != NONE && here->row == there->row);
    codes->same_terminal = feature_code(from->cell != NONE && here->terminal == there->terminal);
    codes->same_cell = feature_code((relations & RELATION_OWN) != 0);
    codes->downstream = feature_code((relations & RELATION_DOWNSTREAM) != 0);
    codes->upstream = feature_code((relations & RELATION_UPSTREAM) != 0);
    codes->related = feature_code((relations & RELATION_SIBLING) != 0);

    int x = COMPARE(to->at.x, from->at.x), y = COMPARE(to->at.y, from->at.y);
    char *bytes = (char *)codes;
    memcpy(bytes + offsetof(PairCodes, from_last_across), &here->towards[1 + x][1 + y],
           sizeof(SideCodes));
    memcpy(bytes + offsetof(PairCodes, to_last_across), &there->towards[1 - x][1 - y],
           sizeof(SideCodes));
}

// Codes the pairs from `first` to `end`. Ranks count from a virtual pin's first pair, in any chunk.
static void code_chunk(const PairCoder *coder, int32_t first, int32_t end, PairCodes *codes) {
    const Pair *pairs = coder->pairs;
    const VirtualPinGeometry *vpins = coder->context->vpins.items;
    int32_t start = first;
    while (start > 0 && pairs[start - 1].from == pairs[first].from)
        start--;
    NetlistNeighbours neighbours = {0};
    int32_t ranks[2] = {0}; // among other virtual pins, and among sources
    for (int32_t i = start; i < end; i++) {
        if (i == start || pairs[i].from != pairs[i - 1].from) {
            netlist_neighbours_find(coder->context, vpins[pairs[i].from].fragment, &neighbours);
            ranks[0] = ranks[1] = 0;
        }
        int32_t rank = ranks[vpins[pairs[i].to].kind == FRAGMENT_SOURCE]++;
        if (i < first)
            continue;
        code_pair(coder, pairs[i], &neighbours, &codes[i - first]);
        codes[i - first].rank = feature_code(log_count(rank));
    }
}

void pair_coder_run(const PairCoder *coder, Span pairs, uint8_t *codes) {
#pragma omp parallel for schedule(dynamic)
    for (int32_t offset = 0; offset < pairs.count; offset += CHUNK_PAIRS)
        code_chunk(coder, pairs.first + offset,
                   pairs.first + MIN(offset + CHUNK_PAIRS, pairs.count),
                   (PairCodes *)codes + offset);
}
