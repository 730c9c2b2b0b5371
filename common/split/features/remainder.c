#include "split/features/remainder.h"

#include <string.h>

#include "split/features/candidate_pairs.h"

static const float SURE = 0.8F, MOST_DOUBT = 0.25F;
enum { WIDEST_SEARCH = 4 * DEFAULT_CANDIDATE_COUNT };

// Sums of the probabilities of a virtual pin's pairs, in both directions.
typedef struct {
    float used, doubt; // all of them, and those that are not sure
    float undecided;   // what the pairs from its fragment leave of 1
} PinVerdict;

static int32_t *index_by_origin(const LikelyPair *likely, int32_t pin_count) {
    int32_t *first = NEW(int32_t, pin_count + 1);
    foreach (link, likely)
        first[link->pair.from + 1]++;
    for (int32_t v = 0; v < pin_count; v++)
        first[v + 1] += first[v];
    return first;
}

// Between two sinks, a wire can be sure while the direction of its signal is not.
static float chance_of_wire(const LikelyPair *likely, const int32_t *first, LikelyPair link) {
    for (int32_t i = first[link.pair.to]; i < first[link.pair.to + 1]; i++)
        if (likely[i].pair.to == link.pair.from)
            return link.probability + likely[i].probability;
    return link.probability;
}

static void count_use(PinVerdict *verdict, float probability, bool is_sure) {
    verdict->used += probability;
    verdict->doubt += is_sure ? 0 : probability;
}

// The caller frees the result.
static PinVerdict *settle(VirtualPins *vpins, const LikelyPair *likely) {
    PinVerdict *verdicts = NEW(PinVerdict, vpins->count);
    int32_t *first = index_by_origin(likely, vpins->count);
    float *fed = NEW(float, LENGTH(vpins->design->fragments));
    foreach (link, likely) {
        bool is_sure = chance_of_wire(likely, first, *link) > SURE;
        count_use(&verdicts[link->pair.from], link->probability, is_sure);
        count_use(&verdicts[link->pair.to], link->probability, is_sure);
        fed[vpins->items[link->pair.from].fragment] += link->probability;
    }
    for (int32_t v = 0; v < vpins->count; v++) {
        VirtualPinGeometry *vpin = &vpins->items[v];
        PinVerdict *verdict = &verdicts[v];
        verdict->undecided = vpin->kind == FRAGMENT_SOURCE ? 0 : 1 - fed[vpin->fragment];
        vpin->is_settled =
            verdict->used > verdict->doubt && verdict->doubt + verdict->undecided < MOST_DOUBT;
    }
    free(fed);
    free(first);
    return verdicts;
}

// The unsettled pins share about as many pairs as all had in the first pass.
static Pair *search_again(const VirtualPins *vpins) {
    int64_t unsettled = 1;
    for (int32_t v = 0; v < vpins->count; v++)
        unsettled += !vpins->items[v].is_settled;
    int64_t count = DEFAULT_CANDIDATE_COUNT * (vpins->count + (int64_t)1) / unsettled;
    return pairs_find(vpins, PAIR_RULE_WIDE, (int32_t)MIN(count, WIDEST_SEARCH));
}

static int compare_pairs(const VirtualPins *vpins, Pair a, Pair b) {
    if (a.from != b.from)
        return COMPARE(a.from, b.from);
    Point from = vpins->items[a.from].at;
    int by_distance = COMPARE(points_distance(from, vpins->items[a.to].at),
                              points_distance(from, vpins->items[b.to].at));
    return by_distance ? by_distance : COMPARE(a.to, b.to);
}

static Pair *merge(const VirtualPins *vpins, const LikelyPair *likely, const Pair *found) {
    Pair *pairs = NULL;
    arrsetcap(pairs, arrlenu(likely) + arrlenu(found));
    int32_t next = 0;
    foreach (link, likely) {
        for (int order = 0;
             next < LENGTH(found) && (order = compare_pairs(vpins, found[next], link->pair)) <= 0;
             next++)
            if (order < 0)
                arrput(pairs, found[next]);
        arrput(pairs, link->pair);
    }
    for (; next < LENGTH(found); next++)
        arrput(pairs, found[next]);
    return pairs;
}

// A remainder of a remainder has the column already.
static int32_t column_for(const char ***names, const char *name) {
    if (feature_column(*names, name) == NONE)
        arrput(*names, name);
    return feature_column(*names, name);
}

static void describe_pins(Features *features, const Features *first, const VirtualPins *vpins,
                          const PinVerdict *verdicts) {
    APPEND_ALL(features->pin_names, first->pin_names);
    int32_t settled = column_for(&features->pin_names, SETTLED_FEATURE),
            doubt = column_for(&features->pin_names, "first_pass_doubt"),
            used = column_for(&features->pin_names, "first_pass_used"),
            undecided = column_for(&features->pin_names, "first_pass_undecided");
    size_t width = arrlenu(first->pin_names);
    arrsetcap(features->pin_values, (size_t)vpins->count * arrlenu(features->pin_names));
    for (int32_t v = 0; v < vpins->count; v++) {
        float *row = arraddnptr(features->pin_values, arrlenu(features->pin_names));
        memcpy(row, first->pin_values + (size_t)v * width, width * sizeof(float));
        row[settled] = vpins->items[v].is_settled;
        row[doubt] = MIN(verdicts[v].doubt, 2);
        row[used] = MIN(verdicts[v].used, 2);
        row[undecided] = verdicts[v].undecided;
    }
}

Features remainder_find(VirtualPins *vpins, const Features *first, const LikelyPair *likely) {
    PinVerdict *verdicts = settle(vpins, likely);
    Pair *found = search_again(vpins);
    Features features = {.pairs = merge(vpins, likely, found)};
    arrfree(found);
    describe_pins(&features, first, vpins, verdicts);
    free(verdicts);
    return features;
}
