#include "captive/cell_images.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "captive/image_stream.h"

static const char *joined(const char *list, const char *name, Arena *arena) {
    return *list ? arena_format(arena, "%s,%s", list, name) : name;
}

// Those that the rules name and the cells use, but for the outline, which is never fabricated.
static const char *all_layers(const Library *library, Arena *arena) {
    const char *list = "";
    for (int32_t layer = 0; layer < LENGTH(library->rules.layers); layer++)
        if (layer != library->rules.layer_of[ROLE_OUTLINE] && library_uses(library, layer))
            list = joined(list, library->layers[layer].name, arena);
    return list;
}

static const char *chosen_layers(const Library *library, const char *const *layer_lists,
                                 Arena *arena) {
    if (!layer_lists)
        fail_usage("--layer NAMES is missing; a library's cells need it");
    const char *list = "";
    foreach (names, layer_lists)
        list =
            joined(list, strcmp(*names, "all") == 0 ? all_layers(library, arena) : *names, arena);
    image_check_layers(library, list);
    return list;
}

static void draw_cells(const Library *library, const ImageFormat *format, Writer *writer) {
    if (!library->cells)
        fail("this library holds pictures and no cells to draw; start the pipe with lib2cell");
    Arena arena = {0};
    const char *layers = chosen_layers(library, format->layer_lists, &arena);
    int32_t pixel =
        format->pixel_nm > 0 ? (int32_t)lround(format->pixel_nm * PM_PER_NM) : library->rules.pixel;
    if (pixel == NO_RULE)
        fail("the rules '%s' have no 'pixel'; add it, or give --pixel", library->rules.name);
    foreach (cell, library->cells) {
        if (cell->block)
            continue;
        Image image = image_of_cell(library, cell, layers, format->width, format->height, pixel);
        image_write(writer, &image);
        image_free(&image);
    }
    arena_free(&arena);
}

void cell_images_draw(Reader *reader, Writer *writer, const ImageFormat *format) {
    ImageStream stream = {reader, writer};
    for (const Library *library = NULL; (library = library_read(&stream));)
        draw_cells(library, format, writer);
    image_stream_free(&stream);
}
