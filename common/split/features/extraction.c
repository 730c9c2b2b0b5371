#include "split/features/extraction.h"

#include <string.h>

#include "base/progress.h"
#include "split/features/pair_features.h"
#include "split/features/pin_features.h"

enum { MANY_VIRTUAL_PINS = 1000 };

static const char **list_of(const char *const *names, int32_t count) {
    const char **list = NULL;
    APPEND(list, names, count);
    return list;
}

static void write_pairs(const FeatureContext *context, const Pair *pairs, Writer *writer) {
    PairCoder *coder = pair_coder_new(context, pairs);
    uint8_t *codes = NEW(uint8_t, BLOCK_PAIRS * PAIR_FEATURE_COUNT);
    for (int32_t first = 0; first < LENGTH(pairs); first += BLOCK_PAIRS) {
        int32_t count = MIN(BLOCK_PAIRS, LENGTH(pairs) - first);
        pair_coder_run(coder, (Span){first, count}, codes);
        features_write_pairs(writer, pairs + first, codes, count, PAIR_FEATURE_COUNT);
        progress("features", first + count, LENGTH(pairs));
    }
    free(codes);
    pair_coder_free(coder);
}

static FeatureContext context_new(const Design *design) {
    FeatureContext context = {.design = design};
#pragma omp parallel sections if (LENGTH(design->virtual_pins) > MANY_VIRTUAL_PINS)
    {
#pragma omp section
        {
            context.vpins = virtual_pins_new(design);
            context.congestion = congestion_new(&context.vpins);
        }
#pragma omp section
        {
            context.timing = timing_estimate(design);
            context.cell_pins = cell_pins_new(design);
            context.affinity = terminal_affinity_new(design, &context.cell_pins);
        }
    }
    return context;
}

static void context_free(FeatureContext *context) {
    cell_pins_free(&context->cell_pins);
    terminal_affinity_free(context->affinity);
    free(context->timing);
    congestion_free(&context->congestion);
    virtual_pins_free(&context->vpins);
}

static Features features_but_codes(const FeatureContext *context, PairRule rule, int32_t count) {
    return (Features){
        .pair_names = list_of(PAIR_FEATURE_NAMES, PAIR_FEATURE_COUNT),
        .pin_names = list_of(PIN_FEATURE_NAMES, PIN_FEATURE_COUNT),
        .pairs = pairs_find(&context->vpins, rule, count),
        .pin_values = pin_features(context),
    };
}

void features_extract(Design *design, PairRule rule, int32_t count, Writer *writer) {
    FeatureContext context = context_new(design);
    Features features = features_but_codes(&context, rule, count);
    features_write_pins(writer, &features);
    arrfree(features.pin_values);
    design_drop_wiring(design);
    write_pairs(&context, features.pairs, writer);
    features_free(&features);
    context_free(&context);
}

// Returns an stb_ds array with a row for each pair.
static uint8_t *code_pairs(const FeatureContext *context, const Pair *pairs) {
    PairCoder *coder = pair_coder_new(context, pairs);
    uint8_t *codes = NULL;
    arrsetlen(codes, arrlenu(pairs) * PAIR_FEATURE_COUNT);
    pair_coder_run(coder, (Span){0, LENGTH(pairs)}, codes);
    pair_coder_free(coder);
    return codes;
}

Features features_compute(const Design *design, PairRule rule, int32_t count) {
    FeatureContext context = context_new(design);
    Features features = features_but_codes(&context, rule, count);
    features.pair_codes = code_pairs(&context, features.pairs);
    context_free(&context);
    return features;
}

Features features_of_remainder(const Design *design, const Features *first,
                               const LikelyPair *likely) {
    FeatureContext context = context_new(design);
    Features features = remainder_find(&context.vpins, first, likely);
    features.pair_names = list_of(PAIR_FEATURE_NAMES, PAIR_FEATURE_COUNT);
    features.pair_codes = code_pairs(&context, features.pairs);
    context_free(&context);
    return features;
}

void features_complete(Features *features, const Design *design) {
    size_t width = arrlenu(features->pair_names);
    int32_t *missing = NULL;
    for (int32_t i = 0; i < PAIR_FEATURE_COUNT; i++)
        if (feature_column(features->pair_names, PAIR_FEATURE_NAMES[i]) == NONE) {
            arrput(missing, i);
            arrput(features->pair_names, PAIR_FEATURE_NAMES[i]);
        }
    FeatureContext context = context_new(design);
    uint8_t *all = code_pairs(&context, features->pairs), *codes = NULL;
    for (size_t pair = 0; pair < arrlenu(features->pairs); pair++) {
        memcpy(arraddnptr(codes, width), features->pair_codes + pair * width, width);
        foreach (column, missing)
            arrput(codes, all[pair * PAIR_FEATURE_COUNT + *column]);
    }
    arrfree(features->pair_codes);
    features->pair_codes = codes;
    arrfree(all);
    arrfree(missing);
    context_free(&context);
}
