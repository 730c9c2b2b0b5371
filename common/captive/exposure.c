#include "captive/exposure.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "base/array.h"

const char *const SPLIT_NAMES[SPLITS + 1] = {"copy", "cell", "training"};

typedef struct {
    char text[17];
} Checksum;

static Checksum image_checksum(const Image *image) {
    uint64_t hash = 0;
    foreach (plane, image->planes, ((Span){0, image->plane_count}))
        for (size_t i = 0; i < (size_t)plane->stride * plane->height; i++)
            hash = plane->words[i] ? scramble(hash + i) ^ plane->words[i] : hash;
    Checksum checksum;
    snprintf(checksum.text, sizeof checksum.text, "%016llx", (unsigned long long)scramble(hash));
    return checksum;
}

void exposure_add(Model *model, const Image *image) {
    const char **cells = model_values(model, "trained_cells");
    if (!cells || strcmp(arrlast(cells), image->name) != 0)
        model_add_value(model, "trained_cells", image->name);
    model_add_value(model, "trained_images", image_checksum(image).text);
}

void exposure_seal(Model *model) {
    unsigned long checksum = 0;
    foreach (weights, model->weights) {
        const Tensor *tensor = &(*weights)->tensor;
        checksum =
            crc32_z(checksum, (const Bytef *)tensor->value, tensor_size(tensor) * sizeof(float));
    }
    model_add_value(model, "id", arena_format(&model->arena, "%08lx", checksum));
}

static const char **sorted_values(const Model *model, const char *property) {
    const char **values = model_values(model, property), **sorted = NULL;
    foreach (value, values)
        arrput(sorted, *value);
    SORT(sorted, compare_texts);
    return sorted;
}

Exposure exposure_of(const Model *model) {
    return (Exposure){sorted_values(model, "trained_cells"),
                      sorted_values(model, "trained_images")};
}

static bool holds(const char **sorted, const char *text) {
    return sorted && bsearch(&text, sorted, arrlenu(sorted), sizeof *sorted, compare_texts);
}

// A variant, NAME__vN, is a picture of NAME.
static bool knows_cell(const Exposure *exposure, const char *name) {
    Arena arena = {0};
    bool known = holds(exposure->cells, name) || holds(exposure->cells, variant_base(name, &arena));
    arena_free(&arena);
    return known;
}

Split exposure_split(const Exposure *exposure, const Image *image) {
    if (!knows_cell(exposure, image->name))
        return SPLIT_CELL;
    return holds(exposure->checksums, image_checksum(image).text) ? SPLIT_TRAINING : SPLIT_COPY;
}

void exposure_free(Exposure *exposure) {
    arrfree(exposure->cells);
    arrfree(exposure->checksums);
}
