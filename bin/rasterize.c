#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/options.h"
#include "base/provenance.h"
#include "captive/image_stream.h"

static const char **layer_lists;
static int width = IMAGE_WIDTH, height = IMAGE_HEIGHT;
static double pixel_nm;

static const Option OPTIONS[] = {
    {"layer", "NAMES", "layers of the cells: a,b for a plane each, a+b for one plane, or all",
     .paths = &layer_lists},
    {"width", "N", "of a cell's image, in pixels", .integer = &width, .least = 1,
     .most = BITMAP_SIDE_LIMIT},
    {"height", "N", "of a cell's image, in pixels", .integer = &height, .least = 1,
     .most = BITMAP_SIDE_LIMIT},
    {"pixel", "NM", "side of a pixel, instead of the rules'", .real = &pixel_nm, .least = 0.1,
     .most = 20000},
    {0},
};

static const Tool TOOL = {"rasterize", "draw library cells, or the wires round virtual pins",
                          .reads = "a library, or fragments", .writes = "the same, with images",
                          OPTIONS};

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

static const char *chosen_layers(const Library *library, Arena *arena) {
    if (!layer_lists)
        fail_usage("--layer NAMES is missing; a library's cells need it");
    const char *list = "";
    foreach (names, layer_lists)
        list =
            joined(list, strcmp(*names, "all") == 0 ? all_layers(library, arena) : *names, arena);
    image_check_layers(library, list);
    return list;
}

static void draw_cells(const Library *library, Writer *writer) {
    if (!library->cells)
        fail("this library holds pictures and no cells to draw; start the pipe with lib2cell");
    Arena arena = {0};
    const char *layers = chosen_layers(library, &arena);
    int32_t pixel = pixel_nm > 0 ? (int32_t)lround(pixel_nm * PM_PER_NM) : library->rules.pixel;
    if (pixel == NO_RULE)
        fail("the rules '%s' have no 'pixel'; add it, or give --pixel", library->rules.name);
    foreach (cell, library->cells) {
        if (cell->block)
            continue;
        Image image = image_of_cell(library, cell, layers, width, height, pixel);
        image_write(writer, &image);
        image_free(&image);
    }
    arena_free(&arena);
}

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    foreach (names, layer_lists)
        provenance_add_setting("layer", *names);
    ImageStream stream = {reader_open("-"), writer_open("-")};
    for (const Library *library = NULL; (library = library_read(&stream));)
        draw_cells(library, stream.writer);
    writer_close(stream.writer);
    reader_close(stream.reader);
    image_stream_free(&stream);
}
