#include "split/features/pin_image.h"

#include <string.h>

#include "base/array.h"
#include "base/progress.h"
#include "base/threads.h"
#include "geom/cover.h"
#include "geom/raster.h"
#include "split/features/virtual_pins.h"

enum { LAYERS_SHOWN = 4, PIXELS_A_PITCH = 4, BLOCK_IMAGES = 64, WIDEST_SCALE = 4 };
enum { SIZE_CLASSES = 32 };

typedef struct {
    Rect rect; // turned
    int32_t fragment;
    uint8_t bits;
} Stroke;

typedef struct {
    const Design *design;
    bool turned;
    int32_t pixel; // at the finest scale
    int32_t reach; // from a pin to beyond the edge of its widest view
    // What can be seen from within each square of side `reach` that holds a virtual pin.
    struct {
        Point key;
        Stroke *value;
    } * views;
    Stroke *strokes; // of the fragment that is being added
    // Strokes of like size are drawn one after another, so that the loops' ends are predicted.
    Stroke *by_shape[SIZE_CLASSES * SIZE_CLASSES];
} Scene;

static int32_t square_of(const Scene *scene, int32_t coordinate) {
    return floor_quotient(coordinate, scene->reach);
}

static Point square_at(const Scene *scene, Point at) {
    return (Point){square_of(scene, at.x), square_of(scene, at.y)};
}

// A via's pads are mostly one square, on two layers.
static void add_stroke(Scene *scene, int32_t fragment, int32_t layer, Rect rect) {
    int32_t depth = scene->design->split - layer;
    if (depth >= LAYERS_SHOWN)
        return;
    Stroke stroke = {turned_rect(scene->turned, rect), fragment, 1 << (LAYERS_SHOWN - 1 - depth)};
    if (LENGTH(scene->strokes) && rects_equal(arrlast(scene->strokes).rect, stroke.rect))
        arrlast(scene->strokes).bits |= stroke.bits;
    else
        arrput(scene->strokes, stroke);
}

static void show_stroke(Scene *scene, Stroke stroke) {
    Point low = square_at(scene, (Point){stroke.rect.x0, stroke.rect.y0});
    Point high = square_at(scene, (Point){stroke.rect.x1, stroke.rect.y1});
    for (int32_t y = low.y - 1; y <= high.y + 1; y++)
        for (int32_t x = low.x - 1; x <= high.x + 1; x++) {
            Point square = {x, y};
            ptrdiff_t view = hmgeti(scene->views, square);
            if (view >= 0)
                arrput(scene->views[view].value, stroke);
        }
}

static int32_t size_class(const Scene *scene, int64_t length) {
    return (int32_t)MIN(length / scene->pixel / 2, SIZE_CLASSES - 1);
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
    foreach (stroke, scene->strokes) {
        int32_t height = size_class(scene, (int64_t)stroke->rect.y1 - stroke->rect.y0);
        int32_t width = size_class(scene, (int64_t)stroke->rect.x1 - stroke->rect.x0);
        arrput(scene->by_shape[height * SIZE_CLASSES + width], *stroke);
    }
    CLEAR(scene->strokes);
}

static Scene scene_new(const Design *design) {
    Scene scene = {design, design_is_turned(design),
                   MAX(design->layers[design->split].pitch / PIXELS_A_PITCH, 1)};
    scene.pixel = MIN(scene.pixel, 1 << 16); // keeps every view within the range of coordinates
    scene.reach = scene.pixel * WIDEST_SCALE * (PIN_IMAGE_SIDE / 2 + 1);
    foreach (pin, design->virtual_pins) {
        Point square = square_at(&scene, turned_point(scene.turned, pin->at));
        hmput(scene.views, square, NULL);
    }
    for (int32_t f = 0; scene.views && f < LENGTH(design->fragments); f++)
        add_fragment(&scene, f);
    arrfree(scene.strokes);
    for (size_t i = 0; i < COUNT_OF(scene.by_shape); i++) {
        foreach (stroke, scene.by_shape[i])
            show_stroke(&scene, *stroke);
        arrfree(scene.by_shape[i]);
    }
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

// Keeps in `seen` the strokes that touch the view, which are all that a narrower one can.
static int32_t keep_seen(const Stroke *strokes, int32_t count, Rect view, Stroke *seen) {
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        bool touches = rects_touch(strokes[i].rect, view);
        seen[kept] = strokes[i];
        kept += touches;
    }
    return kept;
}

VECTORISED static void draw_plane(Plane *plane, PixelGrid grid, const Stroke *strokes,
                                  int32_t count, int32_t fragment) {
    for (const Stroke *stroke = strokes; stroke < strokes + count; stroke++) {
        // One pixel at the widest scale is a whole pitch, where neighbouring tracks would merge
        // if every touched pixel counted; so only a wire that covers no centre is widened.
        Rect pixels = pixels_covered(grid, stroke->rect);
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

static void draw(const Scene *scene, const VirtualPin *pin, const Stroke *strokes, uint8_t *image) {
    Point at = turned_point(scene->turned, pin->at);
    Plane planes[PIN_IMAGE_SCALES] = {0};
    int32_t count = LENGTH(strokes);
    Stroke *seen = reallocate(NULL, count * sizeof *seen);
    for (int scale = PIN_IMAGE_SCALES - 1; scale >= 0; scale--, strokes = seen) {
        int32_t pixel = scene->pixel << scale, half = PIN_IMAGE_SIDE * pixel / 2;
        count = keep_seen(strokes, count, rect_grown(rect_between(at, at), half), seen);
        draw_plane(&planes[scale], (PixelGrid){{at.x - half, at.y - half}, pixel}, seen, count,
                   pin->fragment);
    }
    interleave(planes, image);
    free(seen);
}

static void write_images(const Design *design, Writer *writer) {
    Scene scene = scene_new(design);
    uint8_t *images = NEW(uint8_t, BLOCK_IMAGES * PIN_IMAGE_BYTES);
    int32_t first = 0, total = LENGTH(design->virtual_pins);
    do {
        int32_t count = MIN(BLOCK_IMAGES, total - first);
        const Stroke *strokes[BLOCK_IMAGES];
        for (int32_t i = 0; i < count; i++) {
            Point square =
                square_at(&scene, turned_point(scene.turned, design->virtual_pins[first + i].at));
            strokes[i] = hmget(scene.views, square);
        }
#pragma omp parallel for schedule(dynamic)
        for (int32_t i = 0; i < count; i++)
            draw(&scene, &design->virtual_pins[first + i], strokes[i],
                 images + i * PIN_IMAGE_BYTES);
        record_begin(writer, PIN_IMAGES_RECORD);
        put_items(writer, "pixels", COLUMN_U8, images, (size_t)count * PIN_IMAGE_BYTES);
        record_end(writer);
        progress("images", first += count, total);
    } while (first < total);
    free(images);
    for (ptrdiff_t i = 0; i < hmlen(scene.views); i++)
        arrfree(scene.views[i].value);
    hmfree(scene.views);
}

void pin_images_draw(Reader *reader, Writer *writer) {
    AttackStream stream = {reader, writer, .drops = PART_IMAGES};
    Attack attack = {0};
    while (attack_next(&stream, &attack))
        write_images(&attack.design, writer);
}
