#include "split/features/pair_features.h"

#include <string.h>

#include "split/features/netlist_neighbours.h"
#include "split/features/pin_features.h"

const char *const PAIR_FEATURE_NAMES[PAIR_FEATURE_COUNT] = {PAIR_FEATURES(AS_TEXT)};

enum { CHUNK_PAIRS = 2048, SHARE_SCALE = 7 };

typedef struct {
    END_FEATURES(AS_CODE, end)
} EndCodes;

// What pairs need of an end, worked out once.
typedef struct {
    EndCodes towards[3][3]; // by the signs of x and y, plus 1, of the way to the other end
    int32_t terminal, row;  // NONE without a cell
    int32_t key_cell;       // the driver's if there is one, else the nearest
} Outlook;

struct PairCoder {
    const Survey *survey;
    const Pair *pairs;
    Outlook *outlooks;
};

// Signed so that positive means "already heading for the other end".
static void fill_towards(const Survey *survey, int32_t v, Outlook *outlook) {
    const End *end = &survey->ends.ends[v];
    TrackPlace place = survey->crowding.places[v];
    Point pad = rect_centre(turned_rect(survey->ends.turned, survey->design->virtual_pins[v].pad));
    Point offsets[] = {end->last_wire,
                       end->lower_wire,
                       {end->at.x - end->pin_at.x, end->at.y - end->pin_at.y},
                       {end->at.x - end->centre.x, end->at.y - end->centre.y},
                       {pad.x - end->at.x, pad.y - end->at.y}};
    float x[COUNT_OF(offsets)], y[COUNT_OF(offsets)];
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        x[i] = log_length(survey, offsets[i].x);
        y[i] = log_length(survey, offsets[i].y);
    }
    float below = log_length(survey, place.free_below),
          above = log_length(survey, place.free_above);
    float ahead[] = {below, (below + above) / 2, above};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            float across = (float)(i - 1), along = (float)(j - 1);
            outlook->towards[i][j] = (EndCodes){
                .end_last_across = feature_code(across * x[0]),
                .end_last_along = feature_code(along * y[0]),
                .end_lower = feature_code(across * x[1] + along * y[1]),
                .end_pin_across = feature_code(across * x[2]),
                .end_pin_along = feature_code(along * y[2]),
                .end_centre_across = feature_code(across * x[3]),
                .end_centre_along = feature_code(along * y[3]),
                .end_pad = feature_code(across * x[4] + along * y[4]),
                .end_free_ahead = feature_code(ahead[j]),
                .end_free_behind = feature_code(ahead[2 - j]),
            };
        }
}

PairCoder *pair_coder_new(const Survey *survey, const Pair *pairs) {
    const Design *design = survey->design;
    PairCoder *coder = NEW(PairCoder, 1);
    *coder = (PairCoder){survey, pairs, NEW(Outlook, survey->ends.count)};
#pragma omp parallel for
    for (int32_t v = 0; v < survey->ends.count; v++) {
        const End *end = &survey->ends.ends[v];
        Outlook *outlook = &coder->outlooks[v];
        int32_t driver = survey->timing[end->fragment].driver;
        fill_towards(survey, v, outlook);
        outlook->terminal = end->cell == NONE ? NONE : design->pins[end->pin].terminal;
        outlook->row = end->cell == NONE ? NONE : design->cells[end->cell].box.y0;
        outlook->key_cell = driver == NONE ? end->cell : design->pins[driver].cell;
    }
    return coder;
}

void pair_coder_free(PairCoder *coder) {
    free(coder->outlooks);
    free(coder);
}

static void code_distances(const Survey *survey, const End *from, const End *to, PairCodes *codes) {
    int64_t dx = (int64_t)to->at.x - from->at.x, dy = (int64_t)to->at.y - from->at.y;
    Rect area = survey->crowding.area;
    float across = log_length(survey, dx), along = log_length(survey, dy);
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
    codes->distance = feature_code(log_length(survey, llabs(dx) + llabs(dy)));
    codes->same_track = feature_code(dx == 0);
    codes->level = feature_code(dy == 0);
    codes->pin_distance = feature_code(log_length(survey, manhattan(from->pin_at, to->pin_at)));

    // A router would have joined the fragments where they come closest.
    Rect a = from->extent, b = to->extent;
    int64_t gap =
        (int64_t)MAX(MAX(a.x0 - b.x1, b.x0 - a.x1), 0) + MAX(MAX(a.y0 - b.y1, b.y0 - a.y1), 0);
    codes->detour = feature_code(log_length(survey, llabs(dx) + llabs(dy) - gap));
}

static void code_pair(const PairCoder *coder, Pair pair, const Kinship *kinship, PairCodes *codes) {
    const Survey *survey = coder->survey;
    const End *from = &survey->ends.ends[pair.from], *to = &survey->ends.ends[pair.to];
    const Outlook *here = &coder->outlooks[pair.from], *there = &coder->outlooks[pair.to];
    const TrackPlace *places = survey->crowding.places;
    code_distances(survey, from, to, codes);
    int32_t steps =
        from->at.x == to->at.x ? abs(places[pair.from].order - places[pair.to].order) : 1;
    codes->in_between = feature_code(steps > 1 ? log_count(steps - 1) : 0);
    codes->crowd =
        feature_code(log_count(crowding_count(&survey->crowding, rect_between(from->at, to->at))));

    int32_t kin = kinship_of(kinship, there->key_cell);
    codes->same_row = feature_code(from->cell != NONE && here->row == there->row);
    codes->same_terminal = feature_code(from->cell != NONE && here->terminal == there->terminal);
    codes->same_cell = feature_code((kin & KIN_OWN) != 0);
    codes->downstream = feature_code((kin & KIN_DOWNSTREAM) != 0);
    codes->upstream = feature_code((kin & KIN_UPSTREAM) != 0);
    codes->related = feature_code((kin & KIN_RELATED) != 0);

    int x = COMPARE(to->at.x, from->at.x), y = COMPARE(to->at.y, from->at.y);
    char *bytes = (char *)codes;
    memcpy(bytes + offsetof(PairCodes, from_last_across), &here->towards[1 + x][1 + y],
           sizeof(EndCodes));
    memcpy(bytes + offsetof(PairCodes, to_last_across), &there->towards[1 - x][1 - y],
           sizeof(EndCodes));
}

// Codes the pairs from `first` to `end`. Ranks count from an end's first pair, wherever that lies.
static void code_chunk(const PairCoder *coder, int32_t first, int32_t end, PairCodes *codes) {
    const Pair *pairs = coder->pairs;
    const End *ends = coder->survey->ends.ends;
    int32_t start = first;
    while (start > 0 && pairs[start - 1].from == pairs[first].from)
        start--;
    Kinship kinship = {0};
    int32_t ranks[2] = {0}; // among other ends, and among sources
    for (int32_t i = start; i < end; i++) {
        if (i == start || pairs[i].from != pairs[i - 1].from) {
            kinship_find(coder->survey, ends[pairs[i].from].fragment, &kinship);
            ranks[0] = ranks[1] = 0;
        }
        int32_t rank = ranks[ends[pairs[i].to].kind == FRAGMENT_SOURCE]++;
        if (i < first)
            continue;
        code_pair(coder, pairs[i], &kinship, &codes[i - first]);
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
