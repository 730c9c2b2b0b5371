#include "captive/image/cell_images.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

#include "base/array.h"
#include "captive/image/editable.h"
#include "captive/image/image_stream.h"
#include "captive/image/instance_images.h"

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

// How the cells of one library are drawn.
typedef struct {
    const ImageFormat *format;
    Writer *writer;
    const Library *library;
    const char *layers;
    int32_t pixel;
    bool has_told; // whether these layers can be edited
    struct {
        const char *key;
        bool value;
    } * drawn; // stb_ds string set: the versions of its cells that have their new image
    Arena arena;
} Canvas;

static void turn_to(Canvas *canvas, const Library *library) {
    if (canvas->library == library)
        return;
    if (!library->cells)
        fail("this library holds pictures and no cells to draw; start the pipe with lib2cell");
    const ImageFormat *format = canvas->format;
    canvas->library = library;
    canvas->has_told = canvas->format->def_path != NULL; // instances are never edited
    canvas->layers = chosen_layers(library, format->layer_lists, &canvas->arena);
    canvas->pixel =
        format->pixel_nm > 0 ? (int32_t)lround(format->pixel_nm * PM_PER_NM) : library->rules.pixel;
    if (canvas->pixel == NO_RULE)
        fail("the rules '%s' have no 'pixel'; add it, or give --pixel", library->rules.name);
    shfree(canvas->drawn);
}

static Image draw_cell(Canvas *canvas, const Cell *cell) {
    Image image = image_of_cell(canvas->library, cell, canvas->layers, canvas->format->width,
                                canvas->format->height, canvas->pixel);
    if (!canvas->has_told)
        image_tell_uneditable(&image);
    canvas->has_told = true;
    return image;
}

static void draw_library(Canvas *canvas, const Library *library) {
    turn_to(canvas, library);
    foreach (cell, library->cells) {
        if (cell->block)
            continue;
        Image image = draw_cell(canvas, cell);
        image_write(canvas->writer, &image);
        image_free(&image);
    }
}

// The copies from morph are all of one version.
static bool is_new_version(Canvas *canvas, const Image *image) {
    const char *version = arena_format(
        &canvas->arena, "%d %lx %s", image->variant,
        crc32_z(0, (const Bytef *)image->edits, arrlenu(image->edits) * sizeof(Edit)), image->name);
    bool is_new = shgeti(canvas->drawn, version) < 0;
    shput(canvas->drawn, version, true);
    return is_new;
}

static Image redrawn(Canvas *canvas, const Image *old) {
    if (image_has_free_changes(old))
        fail("the image of %s has changed pixels and no edits for them, so drawing it anew would "
             "lose them; put drcfilter, without --paper, before rasterize",
             old->name);
    Image image = draw_cell(canvas, old->cell);
    image.class_name = old->class_name;
    image.against = old->against;
    image.variant = old->variant;
    image.stage = old->stage;
    image.edits = edits_copy(old->edits);
    image.twinned = old->twinned;
    image.shares_metal = old->shares_metal;
    image.searched = old->searched && strcmp(old->layers, image.layers) == 0;
    image.earlier_edits = old->earlier_edits;
    if (image.edits)
        image_draw(&image);
    return image;
}

static void draw_cells(Canvas *canvas, ImageStream *stream) {
    for (;;) {
        for (const Library *library = NULL; (library = bare_library_read(stream));)
            draw_library(canvas, library);
        Image old;
        if (!images_read(stream, &old, 1))
            return;
        turn_to(canvas, old.library);
        Image image = redrawn(canvas, &old);
        if (is_new_version(canvas, &old))
            image_write(canvas->writer, &image);
        image_free(&image);
        image_free(&old);
    }
}

static const Library *only_library(Canvas *canvas, const ImageStream *stream) {
    if (LENGTH(stream->libraries) > 1)
        fail("the stream holds several libraries, but a design has one; give one at a time, or put "
             "recjoin before rasterize to join shards");
    turn_to(canvas, stream->libraries[0]);
    return canvas->library;
}

// An image for each cell, of which only those with edits in the stream are drawn yet.
static Image *read_edited_cells(Canvas *canvas, ImageStream *stream) {
    Image old;
    bool more = images_read(stream, &old, 1);
    const Library *library = only_library(canvas, stream);
    Image *cells = NEW(Image, arrlenu(library->cells));
    for (; more; more = images_read(stream, &old, 1)) {
        only_library(canvas, stream);
        Image *image = &cells[old.cell - library->cells];
        if (old.variant)
            fail("the stream holds variants, which its LEF lacks; write the library with cell2lib "
                 "and read it again");
        if (image->cell && old.edits && !edits_equal(image->edits, old.edits))
            fail("two images edit %s in different ways; keep one", old.name);
        if (!image->cell && (old.edits || image_has_free_changes(&old)))
            *image = redrawn(canvas, &old);
        image_free(&old);
    }
    only_library(canvas, stream);
    return cells;
}

static void draw_design(Canvas *canvas, ImageStream *stream) {
    Sources sources = {0};
    stream->visit = sources_note;
    stream->context = &sources;
    stream->needs_all_parts = true;
    Image *cells = read_edited_cells(canvas, stream);
    const Library *library = canvas->library;
    PlacedDesign design = placed_design_read(canvas->format->def_path, library, &sources);
    for (int32_t i = 0; i < LENGTH(library->cells); i++)
        if (design.counts[i] && !cells[i].cell)
            cells[i] = draw_cell(canvas, &library->cells[i]);
    instance_images_write(canvas->writer, &design, library, cells);
    for (int32_t i = 0; i < LENGTH(library->cells); i++)
        image_free(&cells[i]);
    free(cells);
    placed_design_free(&design);
    sources_free(&sources);
}

void cell_images_draw(Reader *reader, Writer *writer, const ImageFormat *format) {
    ImageStream stream = {reader, writer, .images_optional = true, .outdates = ALL_ANNOTATIONS};
    Canvas canvas = {format, writer};
    (format->def_path ? draw_design : draw_cells)(&canvas, &stream);
    shfree(canvas.drawn);
    arena_free(&canvas.arena);
    image_stream_free(&stream);
}
