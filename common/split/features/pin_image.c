#include "split/features/pin_image.h"

#include <string.h>

#include "base/array.h"
#include "base/progress.h"
#include "base/threads.h"
#include "geom/cover.h"
#include "geom/raster.h"
#include "geom/rect_index.h"
#include "split/features/virtual_pins.h"

enum { LAYERS_SHOWN = 4, PIXELS_A_PITCH = 4, BLOCK_IMAGES = 64 };

typedef struct {
    Rect rect; // turned
    int32_t fragment;
    uint8_t bits;
} Stroke;

typedef struct {
    const Design *design;
    bool turned;
    int32_t pixel; // at the finest scale
    Stroke *strokes;
    RectIndex index; // of the strokes
} Scene;

// A via's pads are mostly one square, on two layers.
static void add_stroke(Scene *scene, int32_t fragment, int32_t layer, Rect rect) {
    int32_t depth = scene->design->split - layer;
    if (depth >= LAYERS_SHOWN)
        return;
    Stroke stroke = {turned_rect(scene->turned, rect), fragment, 1 << (LAYERS_SHOWN - 1 - depth)};
    Stroke *last = scene->strokes ? &arrlast(scene->strokes) : NULL;
    if (last && last->fragment == fragment && rects_equal(last->rect, stroke.rect))
        last->bits |= stroke.bits;
    else
        arrput(scene->strokes, stroke);
}

static void add_fragment(Scene *scene, int32_t f) {
    const Design *design = scene->design;
    const Fragment *fragment = &design->fragments[f];
    foreach (wire, design->wires, fragment->wires)
        add_stroke(scene, f, wire->layer, rect_grown(wire->line, wire->width / 2));
    foreach (via, design->vias, fragment->vias)
        for (int32_t layer = via->layer; layer <= via->layer + 1; layer++)
            add_stroke(scene, f, layer,
                       rect_grown(rect_between(via->at, via->at), design->layers[layer].width / 2));
    foreach (pin, design->virtual_pins, fragment->virtual_pins)
        add_stroke(scene, f, design->split, pin->pad);
}

static Scene scene_new(const Design *design) {
    Scene scene = {design, design_is_turned(design),
                   MAX(design->layers[design->split].pitch / PIXELS_A_PITCH, 1)};
    scene.pixel = MIN(scene.pixel, 1 << 16); // keeps every view within the range of coordinates
    for (int32_t f = 0; f < LENGTH(design->fragments); f++)
        add_fragment(&scene, f);
    Rect *rects = NULL;
    foreach (stroke, scene.strokes)
        arrput(rects, stroke->rect);
    scene.index = rect_index_of(rects);
    arrfree(rects);
    return scene;
}

enum { RUN = 16 };
typedef int8_t Run __attribute__((vector_size(RUN)));

// One scale of an image.
typedef struct {
    Run lines[PIN_IMAGE_SIDE][howmany(PIN_IMAGE_SIDE, RUN)];
} Plane;

static inline void paint(Plane *plane, Rect pixels, uint8_t bits) {
    pixels = pixels_clipped(pixels, PIN_IMAGE_SIDE, PIN_IMAGE_SIDE);
    for (int32_t run = pixels.x0 / RUN; run * RUN < pixels.x1; run++) {
        Run x = (Run){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} + (int8_t)(run * RUN);
        Run ink = (x >= (int8_t)pixels.x0) & (x < (int8_t)pixels.x1) & (int8_t)bits;
        for (int32_t y = pixels.y0; y < pixels.y1; y++)
            plane->lines[y][run] |= ink;
    }
}

VECTORISED static void draw_plane(Plane *plane, PixelGrid grid, const Stroke *strokes,
                                  const IndexedRect *seen, int32_t fragment) {
    foreach (item, seen) {
        const Stroke *stroke = &strokes[item->id];
        // One pixel at the widest scale is a whole pitch, where neighbouring tracks would merge
        // if every touched pixel counted; so only a wire that covers no centre is widened.
        Rect pixels = pixels_covered(grid, item->rect);
        pixels.x1 = MAX(pixels.x1, pixels.x0 + 1);
        pixels.y1 = MAX(pixels.y1, pixels.y0 + 1);
        bool is_own = stroke->fragment == fragment;
        paint(plane, pixels, stroke->bits | (is_own ? stroke->bits << LAYERS_SHOWN : 0));
    }
}

VECTORISED static void interleave(const Plane *planes, uint8_t *restrict image) {
    for (int32_t y = 0; y < PIN_IMAGE_SIDE; y++)
        for (int32_t x = 0; x < PIN_IMAGE_SIDE; x++)
            for (int scale = 0; scale < PIN_IMAGE_SCALES; scale++)
                *image++ = ((const uint8_t *)planes[scale].lines[y])[x];
}

static void draw(const Scene *scene, const VirtualPin *pin, uint8_t *image) {
    Point at = turned_point(scene->turned, pin->at);
    Plane planes[PIN_IMAGE_SCALES] = {0};
    IndexedRect *seen = NULL;
    for (int scale = 0; scale < PIN_IMAGE_SCALES; scale++) {
        int32_t pixel = scene->pixel << scale, half = PIN_IMAGE_SIDE * pixel / 2;
        CLEAR(seen);
        rect_index_find(&scene->index, rect_grown(rect_between(at, at), half), &seen);
        draw_plane(&planes[scale], (PixelGrid){{at.x - half, at.y - half}, pixel}, scene->strokes,
                   seen, pin->fragment);
    }
    interleave(planes, image);
    arrfree(seen);
}

static void write_images(const Design *design, Writer *writer) {
    Scene scene = scene_new(design);
    uint8_t *images = NEW(uint8_t, BLOCK_IMAGES * PIN_IMAGE_BYTES);
    int32_t first = 0, total = LENGTH(design->virtual_pins);
    do {
        int32_t count = MIN(BLOCK_IMAGES, total - first);
#pragma omp parallel for schedule(dynamic)
        for (int32_t i = 0; i < count; i++)
            draw(&scene, &design->virtual_pins[first + i], images + i * PIN_IMAGE_BYTES);
        record_begin(writer, PIN_IMAGES_RECORD);
        put_items(writer, "pixels", COLUMN_U8, images, (size_t)count * PIN_IMAGE_BYTES);
        record_end(writer);
        progress("images", first += count, total);
    } while (first < total);
    free(images);
    rect_index_free(&scene.index);
    arrfree(scene.strokes);
}

void pin_images_draw(Reader *reader, Writer *writer) {
    AttackStream stream = {reader, writer, .drops = PART_IMAGES};
    Attack attack = {0};
    while (attack_next(&stream, &attack))
        write_images(&attack.design, writer);
}
