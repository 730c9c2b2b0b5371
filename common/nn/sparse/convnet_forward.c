// A Convnet on the tape. The stem's tensors have a row for each distinct patch, and the later ones
// a row for each place that is not blank.
#include "nn/sparse/convnet.h"

#include "geom/morphology.h"
#include "geom/raster.h"
#include "nn/dense.h"
#include "nn/dropout.h"
#include "nn/image/pooling.h"
#include "nn/sparse/patches.h"
#include "nn/sparse/sparse_convolution.h"
#include "nn/sparse/sparse_dense.h"

// Which rows one picture has in each tensor, counted from its own first.
typedef struct {
    Patches patches;
    int32_t *windows[CONVNET_LAYER_LIMIT]; // stb_ds arrays; at the stem, the patch of each place
    int32_t *places;                       // stb_ds array: those of the rows that the head reads
} Footprint;

// The row at each place of a box.
typedef struct {
    Rect box;
    int32_t *rows;
} RowMap;

static RowMap row_map_new(Rect box) {
    return (RowMap){box, NEW(int32_t, (size_t)(box.x1 - box.x0) * (box.y1 - box.y0))};
}

static int32_t row_at(const RowMap *map, int32_t x, int32_t y) {
    Rect box = map->box;
    if (x < box.x0 || x >= box.x1 || y < box.y0 || y >= box.y1)
        return PADDING;
    return map->rows[(y - box.y0) * (box.x1 - box.x0) + x - box.x0];
}

static RowMap map_stem(Footprint *footprint, const Bitmap *planes) {
    const Convnet *net = footprint->patches.net;
    RowMap map =
        row_map_new(convnet_stem_reach(net, picture_bounds(planes, net->layers[0].channels)));
    int32_t *row = map.rows;
    for (int32_t y = map.box.y0; y < map.box.y1; y++)
        for (int32_t x = map.box.x0; x < map.box.x1; x++) {
            int32_t patch = patches_find(&footprint->patches, planes, x, y);
            *row++ = patch == PADDING ? PADDING : LENGTH(footprint->windows[net->stem]);
            if (patch != PADDING)
                arrput(footprint->windows[net->stem], patch);
        }
    return map;
}

// Returns false, and adds nothing, if the window is blank.
static bool add_window(int32_t **windows, const RowMap *input, int32_t size, Point corner) {
    int32_t taps = size * size, *rows = arraddnptr(*windows, taps);
    bool blank = true;
    for (int32_t y = corner.y; y < corner.y + size; y++)
        for (int32_t x = corner.x; x < corner.x + size; x++) {
            *rows = row_at(input, x, y);
            blank &= *rows++ == PADDING;
        }
    if (blank)
        stbds_header(*windows)->length -= taps;
    return !blank;
}

static RowMap map_layer(const NetLayer *layer, RowMap input, int32_t **windows) {
    RowMap map = row_map_new(convnet_reach(layer, input.box));
    int32_t *row = map.rows, count = 0;
    for (int32_t y = map.box.y0; y < map.box.y1; y++)
        for (int32_t x = map.box.x0; x < map.box.x1; x++) {
            Point corner = {x * layer->stride, y * layer->stride};
            *row++ = add_window(windows, &input, layer->size, corner) ? count++ : PADDING;
        }
    free(input.rows);
    return map;
}

// `map` has the rows of the stem's last layer, and is used up.
static void map_above_stem(Footprint *footprint, const Convnet *net, RowMap map) {
    for (int32_t i = net->stem + 1; i < net->head; i++)
        map = map_layer(&net->layers[i], map, &footprint->windows[i]);
    for (int32_t y = map.box.y0; y < map.box.y1; y++)
        for (int32_t x = map.box.x0; x < map.box.x1; x++)
            if (row_at(&map, x, y) != PADDING)
                arrput(footprint->places, y * net->layers[net->head - 1].width + x);
    free(map.rows);
}

static void footprint_free(Footprint *footprint) {
    patches_free(&footprint->patches);
    for (int32_t i = 0; i < CONVNET_LAYER_LIMIT; i++)
        arrfree(footprint->windows[i]);
    arrfree(footprint->places);
}

typedef struct {
    Tape *tape;
    const Convnet *net;
    Footprint *footprints;
    int32_t count;
    Tensor *tensor;       // the latest
    const int32_t *first; // each picture's first row in it
} Batch;

static void read_pixels(Batch *batch) {
    int32_t *first = ARENA_NEW(&batch->tape->arena, int32_t, batch->count + 1);
    for (int32_t i = 0; i < batch->count; i++)
        first[i + 1] = first[i] + batch->footprints[i].patches.sets[0].count;
    batch->first = first;
    batch->tensor = tape_tensor(batch->tape, first[batch->count], batch->net->layers[0].channels);
    for (int32_t i = 0; i < batch->count; i++)
        for (int32_t row = first[i]; row < first[i + 1]; row++)
            patches_pixel(&batch->footprints[i].patches, row - first[i],
                          tensor_row(batch->tensor, row));
}

// Joins the pictures' windows over the latest tensor, and moves `first` on to the next.
static Windows join_windows(Batch *batch, int32_t level, bool of_patches, int32_t taps) {
    Arena *arena = &batch->tape->arena;
    const int32_t **lists = ARENA_NEW(arena, const int32_t *, batch->count);
    int32_t *first = ARENA_NEW(arena, int32_t, batch->count + 1);
    for (int32_t i = 0; i < batch->count; i++) {
        const Footprint *footprint = &batch->footprints[i];
        lists[i] = of_patches ? footprint->patches.sets[level].windows : footprint->windows[level];
        first[i + 1] = first[i] + LENGTH(lists[i]) / taps;
    }
    int32_t *rows = ARENA_NEW(arena, int32_t, (size_t)first[batch->count] * taps), *next = rows;
    for (int32_t i = 0; i < batch->count; i++)
        for (int32_t k = 0; k < LENGTH(lists[i]); k++)
            *next++ = lists[i][k] == PADDING ? PADDING : lists[i][k] + batch->first[i];
    batch->first = first;
    return (Windows){taps, rows, batch->count, first};
}

static void run_window_layer(Batch *batch, int32_t level) {
    const NetLayer *layer = &batch->net->layers[level];
    Windows windows =
        join_windows(batch, level, level <= batch->net->stem, layer->size * layer->size);
    batch->tensor =
        layer->kind == NET_POOL
            ? nn_max_windows(batch->tape, batch->tensor, windows)
            : nn_convolve_sparse(batch->tape, layer->name, batch->tensor, windows, layer->channels);
}

static void run_dense_layer(Batch *batch, int32_t level) {
    const NetLayer *layer = &batch->net->layers[level], *below = layer - 1;
    Activation activation = level + 1 < batch->net->count ? RELU : LINEAR;
    if (level > batch->net->head) {
        batch->tensor = nn_dense(batch->tape, layer->name,
                                 (Dense){layer->channels, activation, {batch->tensor}});
        return;
    }
    int32_t *place = ARENA_NEW(&batch->tape->arena, int32_t, batch->tensor->rows);
    for (int32_t i = 0; i < batch->count; i++)
        for (int32_t k = 0; k < LENGTH(batch->footprints[i].places); k++)
            place[batch->first[i] + k] = batch->footprints[i].places[k];
    SparseImages input = {batch->tensor, place, below->width * below->height, batch->count,
                          batch->first};
    batch->tensor = nn_sparse_dense(batch->tape, layer->name, input, layer->channels, activation);
}

static void drop_out(Batch *batch, int32_t level) {
    if (batch->net->layers[level].dropout > 0)
        batch->tensor = nn_dropout(batch->tape, batch->tensor, batch->net->layers[level].dropout);
}

static void run_layers(Batch *batch, int32_t first, int32_t end) {
    for (int32_t level = first; level < end; level++) {
        (level < batch->net->head ? run_window_layer : run_dense_layer)(batch, level);
        if (level > batch->net->stem)
            drop_out(batch, level);
    }
}

Tensor *convnet_forward(Tape *tape, const Convnet *net, const Bitmap *const *pictures,
                        int32_t count) {
    Batch batch = {tape, net, NEW(Footprint, count), count};
#pragma omp parallel for schedule(dynamic)
    for (int32_t i = 0; i < count; i++) {
        batch.footprints[i].patches.net = net;
        map_above_stem(&batch.footprints[i], net, map_stem(&batch.footprints[i], pictures[i]));
    }
    read_pixels(&batch);
    run_layers(&batch, 1, net->stem + 1);
    // Windows of one row hand each place its patch.
    batch.tensor = nn_max_windows(tape, batch.tensor, join_windows(&batch, net->stem, false, 1));
    drop_out(&batch, net->stem);
    run_layers(&batch, net->stem + 1, net->count);
    for (int32_t i = 0; i < count; i++)
        footprint_free(&batch.footprints[i]);
    free(batch.footprints);
    return batch.tensor;
}

// A row for each pixel of the map's box. Those beyond `reach` of all that is drawn are in no window
// that holds anything, and stay off the map.
static Tensor *read_box(Tape *tape, const Bitmap *planes, int32_t count, int32_t reach,
                        const RowMap *map) {
    Rect box = map->box;
    Tensor *pixels = tape_tensor(tape, (box.x1 - box.x0) * (box.y1 - box.y0), count);
    Bitmap near = bitmap_copy(planes);
    for (int32_t plane = 1; plane < count; plane++)
        bitmap_combine(&near, BITMAP_OR, &planes[plane]);
    bitmap_dilate(&near, KERNEL_SQUARE, reach);
    for (int32_t y = box.y0, row = 0; y < box.y1; y++)
        for (int32_t x = box.x0; x < box.x1; x++, row++) {
            map->rows[row] = bitmap_get(&near, x, y) ? row : PADDING;
            for (int32_t plane = 0; plane < count; plane++)
                tensor_row(pixels, row)[plane] = bitmap_get(&planes[plane], x, y);
        }
    bitmap_free(&near);
    return pixels;
}

// Equal patches have different gradients, so there is no stem.
PixelGradient convnet_gradient(Model *model, const Convnet *net, const Bitmap *planes,
                               int32_t class_index) {
    Convnet stemless = *net;
    stemless.stem = 0;
    const NetLayer *input = net->layers;
    Rect box = picture_bounds(planes, input->channels);
    if (box.x0 == box.x1)
        return (PixelGradient){0};
    box = pixels_clipped(rect_grown(box, input[1].size - 1), input->width, input->height);
    Tape tape = tape_open(model, TAPE_EXPLAINING);
    RowMap map = row_map_new(box);
    Tensor *pixels = read_box(&tape, planes, input->channels, input[1].size - 1, &map);
    pixels->wants_gradient = true;
    Footprint footprint = {{&stemless}};
    map_above_stem(&footprint, &stemless, map);
    Batch batch = {.tape = &tape,
                   .net = &stemless,
                   .footprints = &footprint,
                   .count = 1,
                   .tensor = pixels,
                   .first = (const int32_t[]){0, pixels->rows}};
    run_layers(&batch, 1, net->count);
    tensor_gradient(batch.tensor)[class_index] = 1;
    tape_backward(&tape);
    PixelGradient gradient = {box, tensor_size(pixels), tensor_gradient(pixels)};
    pixels->gradient = NULL;
    footprint_free(&footprint);
    tape_close(&tape);
    return gradient;
}
