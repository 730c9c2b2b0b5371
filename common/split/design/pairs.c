#include "split/design/pairs.h"

#include <math.h>
#include <string.h>

enum { BLOCK_PINS = 1 << 13, MANY_PAIRS = 1 << 16 };
static const float LARGEST_VALUE = 1e6F;

void features_write_pins(Writer *writer, const Features *features) {
    record_begin(writer, "feature_names");
    put_texts(writer, "pair", features->pair_names, arrlenu(features->pair_names));
    put_texts(writer, "pin", features->pin_names, arrlenu(features->pin_names));
    record_end(writer);
    size_t total = arrlenu(features->pin_values), block = BLOCK_PINS * arrlenu(features->pin_names);
    for (size_t first = 0; first < total; first += block) {
        record_begin(writer, "pin_features");
        put_items(writer, "values", COLUMN_F32, features->pin_values + first,
                  MIN(block, total - first));
        record_end(writer);
    }
}

void features_write_pairs(Writer *writer, const Pair *pairs, const uint8_t *codes, int32_t count,
                          int32_t width) {
    record_begin(writer, "pairs");
    put_items(writer, "pins", COLUMN_I32, pairs, 2 * (size_t)count);
    put_items(writer, "codes", COLUMN_U8, codes, (size_t)count * (size_t)width);
    record_end(writer);
}

void features_write(Writer *writer, const Features *features) {
    features_write_pins(writer, features);
    int32_t count = LENGTH(features->pairs), width = LENGTH(features->pair_names);
    for (int32_t first = 0; first < count; first += BLOCK_PAIRS)
        features_write_pairs(writer, features->pairs + first,
                             features->pair_codes + (size_t)first * (size_t)width,
                             MIN(BLOCK_PAIRS, count - first), width);
}

int32_t feature_column(const char **names, const char *name) {
    for (int32_t column = 0; column < LENGTH(names); column++)
        if (strcmp(names[column], name) == 0)
            return column;
    return NONE;
}

bool is_features_record(const Record *record) {
    return record_is(record, "feature_names") || record_is(record, "pin_features") ||
           record_is(record, "pairs");
}

static const char **read_names(const Record *record, const char *key, Arena *arena) {
    size_t count = 0;
    const char **texts = get_texts(record, key, arena, &count), **names = NULL;
    if (count == 0 || count > MOST_FEATURES)
        record_fail(record, "there are %zu %s features; give 1 to %d", count, key, MOST_FEATURES);
    APPEND(names, texts, count);
    return names;
}

void features_read(Features *features, const Record *record) {
    if (record_is(record, "feature_names") != !features->pair_names)
        record_fail(record, "a design's features must open with one 'feature_names' record");
    if (!features->pair_names) {
        features->pair_names = read_names(record, "pair", &features->arena);
        features->pin_names = read_names(record, "pin", &features->arena);
    } else if (record_is(record, "pin_features")) {
        size_t count = get_column(record, "values", COLUMN_F32).count;
        get_items(record, "values", COLUMN_F32, arraddnptr(features->pin_values, count), count);
    } else {
        size_t count = get_column(record, "pins", COLUMN_I32).count / 2;
        size_t codes = get_column(record, "codes", COLUMN_U8).count;
        get_items(record, "pins", COLUMN_I32, arraddnptr(features->pairs, count), 2 * count);
        get_items(record, "codes", COLUMN_U8, arraddnptr(features->pair_codes, codes),
                  count * arrlenu(features->pair_names));
    }
}

static bool is_proper(const Design *design, Pair pair) {
    int32_t pins = LENGTH(design->virtual_pins);
    if (pair.from < 0 || pair.from >= pins || pair.to < 0 || pair.to >= pins)
        return false;
    int32_t fragment = design->virtual_pins[pair.from].fragment;
    return fragment != design->virtual_pins[pair.to].fragment &&
           design->fragments[fragment].kind != FRAGMENT_SOURCE;
}

void features_check_pins(const Features *features, const Design *design) {
    if (arrlenu(features->pin_values) !=
        arrlenu(design->virtual_pins) * arrlenu(features->pin_names))
        fail("%s: the pin features do not fit the virtual pins; run frag2feat again", design->name);
    for (size_t i = 0; i < arrlenu(features->pin_values); i++)
        if (fabsf(features->pin_values[i]) > LARGEST_VALUE)
            fail("%s: a pin feature is out of range; run frag2feat again", design->name);
}

void features_check_pairs(const Features *features, const Design *design) {
    int32_t wrong = LENGTH(features->pairs);
#pragma omp parallel for reduction(min : wrong) if (wrong > MANY_PAIRS)
    for (int32_t i = 0; i < LENGTH(features->pairs); i++)
        if (!is_proper(design, features->pairs[i]) ||
            (i > 0 && features->pairs[i].from < features->pairs[i - 1].from))
            wrong = MIN(wrong, i);
    if (wrong < LENGTH(features->pairs))
        fail("%s: pair %d is out of order or joins the wrong pins; run frag2feat again",
             design->name, wrong);
}

void features_free(Features *features) {
    arrfree(features->pair_names);
    arrfree(features->pin_names);
    arrfree(features->pairs);
    arrfree(features->pair_codes);
    arrfree(features->pin_values);
    arena_free(&features->arena);
}
