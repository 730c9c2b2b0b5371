#include "captive/recognise/dataset.h"

#include <math.h>
#include <string.h>

#include "base/array.h"

typedef struct {
    const char *key;
    int32_t value;
} Numbering;

// Numbers texts from 0, in the order in which they first come.
static int32_t number_of(Numbering **numbering, const char *text) {
    ptrdiff_t found = shgeti(*numbering, text);
    if (found >= 0)
        return (int32_t)found;
    shput(*numbering, text, 0);
    return (int32_t)shlen(*numbering) - 1;
}

static void list_classes(Dataset *dataset) {
    Numbering *used = NULL, *listed = NULL;
    foreach (example, dataset->examples)
        number_of(&used, example->image.class_name);
    foreach (library, dataset->stream.libraries)
        foreach (name, (*library)->classes)
            if (shgeti(used, *name) >= 0)
                number_of(&listed, *name);
    foreach (name, used, ((Span){0, shlen(used)}))
        number_of(&listed, name->key);
    foreach (name, listed, ((Span){0, shlen(listed)}))
        arrput(dataset->classes, name->key);
    shfree(used);
    shfree(listed);
}

Dataset dataset_read(Reader *reader) {
    Dataset dataset = {.stream = {reader, .needs_all_parts = true}};
    Numbering *cells = NULL;
    Image image;
    while (images_read(&dataset.stream, &image, 1))
        if (*image.class_name) {
            const char *cell =
                image.cell ? variant_base(image.name, &dataset.stream.arena) : image.origin;
            arrput(dataset.examples, ((Example){image, number_of(&cells, cell)}));
        } else {
            image_free(&image);
        }
    dataset.cell_count = (int32_t)shlen(cells);
    shfree(cells);
    if (!dataset.examples)
        fail("the stream holds no image that has a class; give the output of rasterize or png2rec, "
             "with classes for the cells");
    list_classes(&dataset);
    return dataset;
}

void dataset_free(Dataset *dataset) {
    foreach (example, dataset->examples)
        image_free(&example->image);
    arrfree(dataset->examples);
    arrfree(dataset->classes);
    image_stream_free(&dataset->stream);
}

// Chooses the share of each group's items, rounded up or down by chance, but never all of them.
static bool *choose(const int32_t *group_of, int32_t count, double share, Random random) {
    int32_t *quota = NEW(int32_t, count), *order = NEW(int32_t, count);
    bool *chosen = NEW(bool, count);
    for (int32_t i = 0; i < count; i++)
        quota[group_of[i]]++;
    for (int32_t group = 0; group < count; group++)
        quota[group] =
            (int32_t)fmin(quota[group] - 1, share * quota[group] + random_uniform(&random));
    random_permutation(&random, order, count);
    for (int32_t i = 0; i < count; i++)
        chosen[order[i]] = quota[group_of[order[i]]]-- > 0;
    free(quota);
    free(order);
    return chosen;
}

// A unit is held out as a whole: a copy, in the group of its cell, or a cell, in that of its class.
void dataset_hold_out(Dataset *dataset, Split split, double share, Random random) {
    int32_t count = LENGTH(dataset->examples), cells_seen = 0, *group_of = NULL;
    int32_t *unit_of = NEW(int32_t, count), *first_unit = NEW(int32_t, dataset->cell_count);
    Numbering *groups = NULL;
    Arena arena = {0};
    for (int32_t i = 0; i < count; i++) {
        const Example *example = &dataset->examples[i];
        bool whole = split == SPLIT_CELL || !example->image.cell;
        bool is_first = example->cell == cells_seen;
        if (is_first)
            first_unit[cells_seen++] = LENGTH(group_of);
        unit_of[i] = whole ? first_unit[example->cell] : LENGTH(group_of);
        const char *group = whole ? arena_format(&arena, "class %s", example->image.class_name)
                                  : arena_format(&arena, "cell %d", example->cell);
        if (is_first || !whole)
            arrput(group_of, number_of(&groups, group));
    }
    bool *chosen = choose(group_of, LENGTH(group_of), share, random);
    for (int32_t i = 0; i < count; i++)
        dataset->examples[i].held_out = chosen[unit_of[i]];
    shfree(groups);
    arena_free(&arena);
    arrfree(group_of);
    free(unit_of);
    free(first_unit);
    free(chosen);
}
