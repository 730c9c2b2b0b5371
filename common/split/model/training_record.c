#include "split/model/training_record.h"

#include <inttypes.h>
#include <string.h>

#include "split/design/canonical.h"

// A value of either property ends as its design's fingerprint does: with "-N" if resplit made it.
static const char FINGERPRINTS[] = "trained_on", SAMPLES[] = "trained_on_cells";

enum { SAMPLE_CELLS = 64 };

// Fillers, taps and the like come and go without changing a connection.
static bool is_logic(const Design *design, const Instance *cell) {
    return design->masters[cell->master].terminal_count > 0;
}

static int compare_digests(const void *a, const void *b) {
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

// One for each logic cell, sorted, so the first few are a fair sample. Returns an stb_ds array.
static uint64_t *cell_digests(const Design *design) {
    uint64_t *digests = NULL;
    foreach (cell, design->cells)
        if (is_logic(design, cell))
            arrput(digests, digest_cell(0, design, cell));
    SORT(digests, compare_digests);
    return digests;
}

static void add_once(Model *model, const char *property, const char *value) {
    if (!model_has_value(model, property, value))
        model_add_value(model, property, value);
}

void model_remember_design(Model *model, const Design *design) {
    Arena arena = {0};
    uint64_t *digests = cell_digests(design);
    const char *sample = "", *suffix = strrchr(design->fingerprint, '-');
    for (int32_t i = 0; i < MIN(LENGTH(digests), SAMPLE_CELLS); i++)
        sample = arena_format(&arena, "%s%s%016" PRIx64, sample, i ? " " : "", digests[i]);
    add_once(model, FINGERPRINTS, design->fingerprint);
    add_once(model, SAMPLES, arena_format(&arena, "%s%s", sample, suffix ? suffix : ""));
    arrfree(digests);
    arena_free(&arena);
}

static bool shows_hidden_layers(const char *value, const Design *design) {
    const char *suffix = strrchr(value, '-');
    return !suffix || strtol(suffix + 1, NULL, 10) > design->split + 1;
}

static bool is_mostly_among(const char *sample, const uint64_t *digests) {
    int32_t count = 0, found = 0;
    for (char *end = NULL; digests && *sample != '-'; sample = end) {
        uint64_t digest = strtoull(sample, &end, 16);
        if (end == sample)
            break;
        count++;
        found +=
            bsearch(&digest, digests, arrlenu(digests), sizeof digest, compare_digests) != NULL;
    }
    return 2 * found > count;
}

// A model that holds no samples can still tell a layout to which only fillers were added.
static bool has_fingerprint(const Model *model, const Design *design) {
    uint64_t whole = strtoull(design->fingerprint, NULL, 16), bare = 0;
    foreach (cell, design->cells)
        bare = is_logic(design, cell) ? digest_cell(bare, design, cell) : bare;
    const char **values = model_values(model, FINGERPRINTS);
    foreach (value, values) {
        uint64_t known = strtoull(*value, NULL, 16);
        if ((known == whole || known == bare) && shows_hidden_layers(*value, design))
            return true;
    }
    return false;
}

bool model_knows_design(const Model *model, const Design *design) {
    bool is_known = has_fingerprint(model, design);
    const char **samples = model_values(model, SAMPLES);
    uint64_t *digests = samples ? cell_digests(design) : NULL;
    foreach (sample, samples)
        is_known |= shows_hidden_layers(*sample, design) && is_mostly_among(*sample, digests);
    arrfree(digests);
    return is_known;
}
