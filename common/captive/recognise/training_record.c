#include "captive/recognise/training_record.h"

#include <string.h>
#include <zlib.h>

#include "base/array.h"

const char *const SPLIT_NAMES[SPLITS + 1] = {"copy", "cell", "training"};

static void add_unless_last(Model *model, const char *property, const char *value) {
    const char **values = model_values(model, property);
    if (!values || strcmp(arrlast(values), value) != 0)
        model_add_value(model, property, value);
}

// Of the cell with its edits, before fabrication.
static const char *drawing_checksum(const Image *image, Arena *arena) {
    Image drawing = image_copy(image);
    image_draw(&drawing);
    const char *checksum = image_checksum(&drawing, arena);
    image_free(&drawing);
    return checksum;
}

void training_record_add(Model *model, const Image *image) {
    Arena arena = {0};
    add_unless_last(model, "trained_cells", variant_base(image->name, &arena));
    if (image->cell)
        add_unless_last(model, "trained_drawings", drawing_checksum(image, &arena));
    add_unless_last(model, "trained_images",
                    image->origin ? image->origin : image_checksum(image, &arena));
    arena_free(&arena);
}

void training_record_seal(Model *model) {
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
    APPEND_ALL(sorted, values);
    SORT(sorted, compare_texts);
    return sorted;
}

TrainingRecord training_record_of(const Model *model) {
    return (TrainingRecord){sorted_values(model, "trained_cells"),
                            sorted_values(model, "trained_images"),
                            sorted_values(model, "trained_drawings")};
}

static bool holds(const char **sorted, const char *text) {
    return sorted && bsearch(&text, sorted, arrlenu(sorted), sizeof *sorted, compare_texts);
}

// A variant, NAME__vN, is a picture of NAME.
Split training_record_split(const TrainingRecord *trained_on, const Image *image) {
    Arena arena = {0};
    bool trained = holds(trained_on->checksums, image_checksum(image, &arena)) ||
                   (image->origin && holds(trained_on->checksums, image->origin));
    bool known = holds(trained_on->cells, image->name) ||
                 holds(trained_on->cells, variant_base(image->name, &arena));
    arena_free(&arena);
    if (trained)
        return SPLIT_TRAINING;
    return known ? SPLIT_COPY : SPLIT_CELL;
}

bool training_record_is_outdated(const TrainingRecord *trained_on, const Image *image) {
    if (!image->cell || !trained_on->drawings)
        return false;
    Arena arena = {0};
    bool outdated = holds(trained_on->cells, variant_base(image->name, &arena)) &&
                    !holds(trained_on->drawings, drawing_checksum(image, &arena));
    arena_free(&arena);
    return outdated;
}

void training_record_free(TrainingRecord *trained_on) {
    arrfree(trained_on->cells);
    arrfree(trained_on->checksums);
    arrfree(trained_on->drawings);
}
