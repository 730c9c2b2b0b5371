#include "captive/examples.h"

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

static void list_classes(Examples *examples) {
    Numbering *used = NULL, *listed = NULL;
    foreach (example, examples->all)
        number_of(&used, example->image.class_name);
    foreach (library, examples->stream.libraries)
        foreach (name, (*library)->classes)
            if (shgeti(used, *name) >= 0)
                number_of(&listed, *name);
    foreach (name, used, ((Span){0, shlen(used)}))
        number_of(&listed, name->key);
    foreach (name, listed, ((Span){0, shlen(listed)}))
        arrput(examples->classes, name->key);
    shfree(used);
    shfree(listed);
}

Examples examples_read(Reader *reader) {
    Examples examples = {.stream = {reader}};
    Numbering *cells = NULL;
    Image image;
    while (images_read(&examples.stream, &image, 1))
        if (*image.class_name)
            arrput(examples.all, ((Example){image, number_of(&cells, image.name)}));
        else
            image_free(&image);
    examples.cell_count = (int32_t)shlen(cells);
    shfree(cells);
    if (!examples.all)
        fail("the stream holds no image that has a class; give the output of rasterize or png2rec, "
             "with classes for the cells");
    list_classes(&examples);
    return examples;
}

void examples_free(Examples *examples) {
    foreach (example, examples->all)
        image_free(&example->image);
    arrfree(examples->all);
    arrfree(examples->classes);
    image_stream_free(&examples->stream);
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

void examples_hold_out(Examples *examples, Split split, double share, Random random) {
    bool by_cell = split == SPLIT_CELL;
    int32_t count = by_cell ? examples->cell_count : LENGTH(examples->all), cells_seen = 0;
    int32_t *group_of = NEW(int32_t, count);
    Numbering *classes = NULL;
    foreach (example, examples->all)
        if (!by_cell)
            group_of[example - examples->all] = example->cell;
        else if (example->cell == cells_seen)
            group_of[cells_seen++] = number_of(&classes, example->image.class_name);
    bool *chosen = choose(group_of, count, share, random);
    foreach (example, examples->all)
        example->held_out = chosen[by_cell ? example->cell : example - examples->all];
    shfree(classes);
    free(group_of);
    free(chosen);
}
