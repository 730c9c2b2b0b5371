// Pairs of virtual pins that the BEOL may join, with the features of both.
#ifndef FABVEIL_SPLIT_DESIGN_PAIRS_H
#define FABVEIL_SPLIT_DESIGN_PAIRS_H

#include "record/writer.h"
#include "split/design/design.h"

// `from` belongs to a sink or pinless fragment, and may get its signal from `to`. Lists of pairs
// are sorted by `from`, which also groups them by fragment, and then nearest first.
typedef struct {
    int32_t from, to;
} Pair;

// Pair features are the bulk of the attack, so each takes one byte: 16 steps for each unit.
enum { CODE_OF_ZERO = 128, CODES_A_UNIT = 16, MOST_FEATURES = 1024 };

static inline uint8_t feature_code(float value) {
    float code = value * CODES_A_UNIT + CODE_OF_ZERO + 0.5F;
    return (uint8_t)MIN(MAX(code, 0.0F), 255.0F);
}

static inline float feature_value(uint8_t code) {
    return (float)(code - CODE_OF_ZERO) / CODES_A_UNIT;
}

// All lists are stb_ds arrays.
typedef struct {
    const char **pair_names, **pin_names; // of the features; NULL if the design has no pairs
    Pair *pairs;
    uint8_t *pair_codes; // a row for each pair
    float *pin_values;   // a row for each virtual pin; NaN where Liberty data is missing
    Arena arena;
} Features;

enum { BLOCK_PAIRS = 1 << 14 };

// Starts a design's pairs: the names of all features, and the virtual pins' values.
void features_write_pins(Writer *writer, const Features *features);
// Adds a block of up to BLOCK_PAIRS pairs, with `width` codes for each.
void features_write_pairs(Writer *writer, const Pair *pairs, const uint8_t *codes, int32_t count,
                          int32_t width);
// All of the above.
void features_write(Writer *writer, const Features *features);

// Where a feature is in an stb_ds array of names, or NONE.
int32_t feature_column(const char **names, const char *name);

bool is_features_record(const Record *record);
void features_read(Features *features, const Record *record);

// Both fail unless the features fit the design, which is sound.
void features_check_pins(const Features *features, const Design *design);
void features_check_pairs(const Features *features, const Design *design);

void features_free(Features *features);

#endif
