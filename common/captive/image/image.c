#include "captive/image/image.h"

#include <string.h>

#include "base/array.h"
#include "base/random.h"
#include "geom/cover.h"

const char *const MIRRORING_NAMES[MIRRORINGS + 1] = {"N", "FN", "FS", "S"};

// Walks along a list such as "metal1,contact+poly".
typedef struct {
    const char *rest;
    int32_t plane, layer;
} LayerWalk;

static _Noreturn void fail_unknown_layer(const Library *library, const char *name) {
    Arena arena = {0};
    const char *known = "";
    for (int32_t i = 0; i < MIN(LENGTH(library->layers), 40); i++)
        known = arena_format(&arena, "%s%s%s", known, i ? ", " : "", library->layers[i].name);
    fail("the library has no layer '%s'; give one of %s", name, known);
}

static bool walk_next(LayerWalk *walk, const Library *library) {
    if (walk->layer != NO_LAYER) {
        if (!*walk->rest)
            return false;
        walk->plane += *walk->rest++ == ',';
    }
    size_t length = strcspn(walk->rest, ",+");
    char *name = memcpy(NEW(char, length + 1), walk->rest, length);
    walk->rest += length;
    walk->layer = layers_find(library->layers, name);
    if (walk->layer == NO_LAYER)
        fail_unknown_layer(library, name);
    free(name);
    return true;
}

void image_check_layers(const Library *library, const char *layers) {
    for (LayerWalk walk = {layers, .layer = NO_LAYER}; walk_next(&walk, library);) {
        MaskLayer layer = library->layers[walk.layer];
        if (!library_uses(library, walk.layer))
            fail("no cell has a shape on layer %s (%d/%d); check that the rules '%s' are for this "
                 "library, and that it was read from GDSII if the LEF lacks the layer",
                 layer.name, layer.number, layer.datatype, library->rules.name);
    }
}

int32_t planes_named(const char *layers) {
    int32_t count = 1;
    for (; *layers; layers++)
        count += *layers == ',';
    return count;
}

PixelGrid image_grid(const Image *image) {
    Point centre = rect_centre(image->cell->outline);
    return (PixelGrid){{centre.x - image->planes[0].width * image->pixel / 2,
                        centre.y - image->planes[0].height * image->pixel / 2},
                       image->pixel};
}

void image_mirror(Image *image, Mirroring mirroring) {
    foreach (plane, image->planes, ((Span){0, image->plane_count}))
        bitmap_mirror(plane, mirroring & MIRRORED_X, mirroring & MIRRORED_Y);
}

void image_cut_at_outline(Image *image, Point offset) {
    Bitmap inside = bitmap_new(image->planes->width, image->planes->height);
    bitmap_fill(&inside,
                rect_moved(pixels_covered(image_grid(image), image->cell->outline), offset), true);
    foreach (plane, image->planes, ((Span){0, image->plane_count}))
        bitmap_combine(plane, BITMAP_AND, &inside);
    bitmap_free(&inside);
}

static _Noreturn void fail_too_large(const Image *image) {
    Rect extent = image->cell->outline;
    for (int32_t i = 0; i < LENGTH(image->cell->shapes); i++)
        extent = rect_hull(extent, image->cell->shapes[i].rect);
    fail("cell %s, %g by %g µm, is too large for an image of %d by %d pixels of %g nm; give "
         "rasterize a larger --width, --height or --pixel",
         image->name, (double)(extent.x1 - extent.x0) / PM_PER_UM,
         (double)(extent.y1 - extent.y0) / PM_PER_UM, image->planes[0].width,
         image->planes[0].height, (double)image->pixel / PM_PER_NM);
}

static void draw_layer(Image *image, Bitmap *plane, int32_t layer) {
    PixelGrid grid = image_grid(image);
    Rect *rects = edited_rects(&image->library->rules, image->cell, image->edits, layer);
    for (int32_t i = 0; i < LENGTH(rects); i++) {
        Rect pixels = pixels_covered(grid, rects[i]);
        if (!rect_holds(bitmap_extent(plane), pixels))
            fail_too_large(image);
        bitmap_fill(plane, pixels, true);
    }
    arrfree(rects);
}

void image_draw(Image *image) {
    for (int32_t plane = 0; plane < image->plane_count; plane++)
        bitmap_fill(&image->planes[plane], bitmap_extent(&image->planes[plane]), false);
    for (LayerWalk walk = {image->layers, .layer = NO_LAYER}; walk_next(&walk, image->library);)
        draw_layer(image, &image->planes[walk.plane], walk.layer);
}

Image image_of_cell(const Library *library, const Cell *cell, const char *layers, int32_t width,
                    int32_t height, int32_t pixel) {
    Image image = {.library = library,
                   .cell = cell,
                   .name = cell->name,
                   .class_name = cell->class_name,
                   .layers = layers,
                   .against = "",
                   .pixel = pixel,
                   .plane_count = planes_named(layers)};
    if (image.plane_count > IMAGE_PLANE_LIMIT)
        fail("an image holds at most %d layers; name fewer, or join some with +",
             IMAGE_PLANE_LIMIT);
    if (strcmp(cell->frozen, CELL_TOO_LARGE) == 0)
        fail("cell %s is too large for an image: " CELL_TOO_LARGE "; leave it out", cell->name);
    if ((int64_t)MAX(width, height) * pixel > 2 * CELL_REACH)
        fail("the image would span over %d µm; give a smaller size or pixel",
             2 * CELL_REACH / PM_PER_UM);
    for (int32_t plane = 0; plane < image.plane_count; plane++)
        image.planes[plane] = bitmap_new(width, height);
    if (!rect_holds(bitmap_extent(image.planes), pixels_covered(image_grid(&image), cell->outline)))
        fail_too_large(&image);
    image_draw(&image);
    return image;
}

void image_draw_edit(Image *image, const Edit *edit) {
    const int32_t *layer_of = image->library->rules.layer_of;
    PixelGrid grid = image_grid(image);
    for (LayerWalk walk = {image->layers, .layer = NO_LAYER}; walk_next(&walk, image->library);) {
        Bitmap *plane = &image->planes[walk.plane];
        if (walk.layer == layer_of[ROLE_METAL])
            bitmap_fill(plane, pixels_covered(grid, edit->metal), true);
        if (walk.layer != layer_of[ROLE_CONTACT])
            continue;
        // Where layers share a plane, the metal over a removed contact still shows.
        if (!strchr(image->layers, '+'))
            bitmap_fill(plane, pixels_covered(grid, edit->removed), false);
        bitmap_fill(plane, pixels_covered(grid, edit->contact), true);
    }
}

int32_t image_plane_of(const Image *image, Role role) {
    return image_plane_of_layer(image, image->library->rules.layer_of[role]);
}

int32_t image_plane_of_layer(const Image *image, int32_t layer) {
    for (LayerWalk walk = {image->layers, .layer = NO_LAYER};
         image->cell && walk_next(&walk, image->library);)
        if (walk.layer == layer)
            return walk.plane;
    return -1;
}

const char *image_checksum(const Image *image, Arena *arena) {
    uint64_t hash = 0;
    foreach (plane, image->planes, ((Span){0, image->plane_count}))
        for (size_t i = 0; i < (size_t)plane->stride * plane->height; i++)
            hash = plane->words[i] ? scramble(hash + i) ^ plane->words[i] : hash;
    return arena_format(arena, "%016llx", (unsigned long long)scramble(hash));
}

Image image_copy(const Image *image) {
    Image copy = *image;
    copy.edits = edits_copy(image->edits);
    for (int32_t plane = 0; plane < image->plane_count; plane++)
        copy.planes[plane] = bitmap_copy(&image->planes[plane]);
    return copy;
}

void image_free(Image *image) {
    for (int32_t plane = 0; plane < image->plane_count; plane++)
        bitmap_free(&image->planes[plane]);
    arrfree(image->edits);
}
