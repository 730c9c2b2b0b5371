#include "split/shorts.h"

#include "geom/touching.h"

// Tiles lie along a layer's wires. Each holds a few dozen shapes, for which comparing all pairs is
// fastest.
enum { TILE_SHAPES = 8, TILE_ASPECT_SHIFT = 3, MOST_TILES_A_SHAPE = 8 };

typedef struct {
    Rect die;
    Point shift; // the tile's sides, as powers of two
    int32_t columns, rows;
} Tiling;

static void add_patches(OwnedRect **layers, const Design *whole, Span span, Point at, int32_t net) {
    foreach (patch, whole->patches, span)
        if (!patch->is_cut)
            arrput(layers[patch->layer], ((OwnedRect){rect_moved(patch->rect, at), .owner = net}));
}

static void add_net(OwnedRect **layers, const Design *whole, int32_t net) {
    const Fragment *fragment = &whole->fragments[net];
    foreach (wire, whole->wires, fragment->wires)
        arrput(layers[wire->layer], ((OwnedRect){wire_metal(wire), .owner = net}));
    foreach (via, whole->vias, fragment->vias)
        add_patches(layers, whole, whole->via_kinds[via->kind].shapes, via->at, net);
    add_patches(layers, whole, fragment->patches, (Point){0}, net);
}

static int32_t tile_of(int32_t at, int32_t start, int32_t shift, int32_t count) {
    return (int32_t)MIN(MAX((int64_t)at - start, 0) >> shift, count - 1);
}

static Tiling tiling_for(Rect die, bool horizontal, int32_t shapes) {
    Tiling tiling = {die,
                     horizontal ? (Point){TILE_ASPECT_SHIFT, 0} : (Point){0, TILE_ASPECT_SHIFT}};
    for (;; tiling.shift.x++, tiling.shift.y++) {
        tiling.columns = 1 + tile_of(die.x1, die.x0, tiling.shift.x, INT32_MAX);
        tiling.rows = 1 + tile_of(die.y1, die.y0, tiling.shift.y, INT32_MAX);
        if ((int64_t)tiling.columns * tiling.rows <= 1 + shapes / TILE_SHAPES)
            return tiling;
    }
}

// The first and last tiles, both included.
static Rect tiles_under(const Tiling *tiling, Rect rect) {
    return (Rect){tile_of(rect.x0, tiling->die.x0, tiling->shift.x, tiling->columns),
                  tile_of(rect.y0, tiling->die.y0, tiling->shift.y, tiling->rows),
                  tile_of(rect.x1, tiling->die.x0, tiling->shift.x, tiling->columns),
                  tile_of(rect.y1, tiling->die.y0, tiling->shift.y, tiling->rows)};
}

// Advances `next` for each tile under each shape, and puts the shape there unless `out` is NULL.
static void deal(const Tiling *tiling, const OwnedRect *rects, size_t *next, OwnedRect *out) {
    foreach (item, rects) {
        Rect tiles = tiles_under(tiling, item->rect);
        for (int32_t row = tiles.y0; row <= tiles.y1; row++)
            for (int32_t column = tiles.x0; column <= tiles.x1; column++) {
                size_t place = next[row * tiling->columns + column]++;
                if (out)
                    out[place] = *item;
            }
    }
}

static void join_layer(OwnedRect *rects, Tiling tiling, int32_t *parents) {
    size_t total = 0, count = (size_t)tiling.columns * (size_t)tiling.rows;
    foreach (item, rects) {
        Rect tiles = tiles_under(&tiling, item->rect);
        total += (size_t)(tiles.x1 - tiles.x0 + 1) * (size_t)(tiles.y1 - tiles.y0 + 1);
    }
    if (total > MOST_TILES_A_SHAPE * arrlenu(rects)) {
        join_touching(rects, LENGTH(rects), parents);
        return;
    }
    size_t *next = NEW(size_t, count + 1);
    deal(&tiling, rects, next + 1, NULL);
    for (size_t tile = 0; tile < count; tile++)
        next[tile + 1] += next[tile];
    OwnedRect *dealt = reallocate(NULL, total * sizeof *dealt);
    deal(&tiling, rects, next, dealt);
    for (size_t tile = 0, first = 0; tile < count; first = next[tile++])
        join_touching(dealt + first, (int32_t)(next[tile] - first), parents);
    free(dealt);
    free(next);
}

Shorts shorts_find(const Design *whole) {
    int32_t count = LENGTH(whole->fragments), *parents = sets_new(count);
    OwnedRect *layers[DESIGN_LAYER_LIMIT] = {0};
    for (int32_t net = 0; net < count; net++)
        add_net(layers, whole, net);
    for (int32_t i = 0; i < LENGTH(whole->layers); i++) {
        join_layer(layers[i],
                   tiling_for(whole->die, whole->layers[i].horizontal, LENGTH(layers[i])), parents);
        arrfree(layers[i]);
    }
    Shorts shorts = {0};
    bool *is_counted = NEW(bool, (size_t)count);
    for (int32_t net = 0; net < count; net++) {
        int32_t first = set_of(parents, net);
        if (first == net)
            continue;
        shorts = (Shorts){shorts.nets + 1 + !is_counted[first], {first, net}};
        is_counted[first] = true;
    }
    free(is_counted);
    free(parents);
    return shorts;
}
