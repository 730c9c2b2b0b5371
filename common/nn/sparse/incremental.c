// Each layer keeps its sums before the ReLU. A try copies the part that can change, and adds to it
// the weights times the changes of the layer below. The first picture is a change from blank.
#include "nn/sparse/incremental.h"

#include <string.h>

#include "base/threads.h"
#include "nn/activation.h"
#include "nn/lanes.h"
#include "nn/sparse/patches.h"
#include "nn/sparse/terms.h"

enum { CHANGE_BATCH = 32 };

// A layer's outputs within a box.
typedef struct {
    Rect box;
    size_t channels, room;
    float *values;
} Map;

struct Probe {
    const Convnet *net;
    const Bitmap *planes;
    Patches patches;
    float *patch_values[CONVNET_LAYER_LIMIT]; // stb_ds arrays, for the layers of the stem
    Map kept[CONVNET_LAYER_LIMIT], tried[CONVNET_LAYER_LIMIT];
    float *differences; // of one pixel
    Term *terms;
};

static const Rect ONE_PLACE = {0, 0, 1, 1};

static size_t map_size(const Map *map) {
    return (size_t)(map->box.x1 - map->box.x0) * (map->box.y1 - map->box.y0) * map->channels;
}

static void map_place(Map *map, Rect box) {
    map->box = box;
    if (map_size(map) > map->room) {
        values_free(map->values);
        map->room = map_size(map);
        map->values = values_unset(map->room);
    }
}

ALWAYS_INLINE bool map_has(const Map *map, int32_t x, int32_t y) {
    return x >= map->box.x0 && x < map->box.x1 && y >= map->box.y0 && y < map->box.y1;
}

ALWAYS_INLINE float *map_at(const Map *map, int32_t x, int32_t y) {
    size_t place = (size_t)(y - map->box.y0) * (map->box.x1 - map->box.x0) + (x - map->box.x0);
    return map->values + place * map->channels;
}

static void map_copy(const Map *to, const Map *from, Rect box) {
    for (int32_t y = box.y0; y < box.y1; y++)
        memcpy(map_at(to, box.x0, y), map_at(from, box.x0, y),
               (box.x1 - box.x0) * to->channels * sizeof(float));
}

// `values` start as zero.
VECTORISED static void compute_patch(Probe *probe, int32_t level, int32_t patch, float *values) {
    const NetLayer *layer = &probe->net->layers[level];
    int32_t taps = layer->size * layer->size, inputs = layer[-1].channels;
    const int32_t *parts = probe->patches.sets[level].windows + patch * taps;
    if (layer->kind == NET_CONVOLUTION)
        copy_values(values, layer->bias->value, layer->channels);
    for (int32_t tap = 0; tap < taps; tap++) {
        if (parts[tap] == PADDING)
            continue;
        const float *part = probe->patch_values[level - 1] + (size_t)parts[tap] * inputs;
        if (layer->kind == NET_POOL)
            raise_values(values, part, inputs);
        else
            add_terms(values, probe->terms, find_terms(part, inputs, probe->terms),
                      tensor_row(layer->weights, tap * inputs), layer->channels);
    }
    activate(RELU, values, layer->channels);
}

static void compute_new_patches(Probe *probe) {
    for (int32_t level = 0; level <= probe->net->stem; level++) {
        size_t channels = (size_t)probe->net->layers[level].channels;
        for (int32_t patch = (int32_t)(arrlenu(probe->patch_values[level]) / channels);
             patch < probe->patches.sets[level].count; patch++) {
            float *values = arraddnptr(probe->patch_values[level], channels);
            memset(values, 0, channels * sizeof(float));
            if (level == 0)
                patches_pixel(&probe->patches, patch, values);
            else
                compute_patch(probe, level, patch, values);
        }
    }
}

VECTORISED static void try_stem(Probe *probe, Rect changed) {
    int32_t stem = probe->net->stem;
    Map *map = &probe->tried[stem];
    map_place(map, convnet_stem_reach(probe->net, changed));
    for (int32_t y = map->box.y0; y < map->box.y1; y++)
        for (int32_t x = map->box.x0; x < map->box.x1; x++) {
            int32_t patch = patches_find(&probe->patches, probe->planes, x, y);
            if (patch == PADDING) {
                memset(map_at(map, x, y), 0, map->channels * sizeof(float));
                continue;
            }
            if (patch * map->channels >= arrlenu(probe->patch_values[stem]))
                compute_new_patches(probe);
            copy_values(map_at(map, x, y), probe->patch_values[stem] + patch * map->channels,
                        map->channels);
        }
}

// Lists how the try changes one output of a layer, after its ReLU.
ALWAYS_INLINE int32_t find_changes(Probe *probe, int32_t level, Point at, Term *terms) {
    const float *restrict before = map_at(&probe->kept[level], at.x, at.y);
    const float *restrict after = map_at(&probe->tried[level], at.x, at.y);
    float *restrict differences = probe->differences;
    int32_t channels = probe->net->layers[level].channels;
    for (int32_t c = 0; c < channels; c++)
        differences[c] = (after[c] > 0 ? after[c] : 0) - (before[c] > 0 ? before[c] : 0);
    return find_terms(differences, channels, terms);
}

// An input that has changed, with its terms in probe->terms.
typedef struct {
    Point at;
    int32_t first, count;
} Change;

// One tap at a time, whose weights stay in the first cache.
VECTORISED static void spread_changes(Probe *probe, int32_t level, const Change *changes,
                                      int32_t count) {
    const NetLayer *layer = &probe->net->layers[level];
    const Map map = probe->tried[level];
    for (int32_t tap = 0; tap < layer->size * layer->size; tap++) {
        const float *weights = tensor_row(layer->weights, tap * layer[-1].channels);
        int32_t dx = tap % layer->size, dy = tap / layer->size;
        for (const Change *change = changes; change < changes + count; change++)
            if (map_has(&map, change->at.x - dx, change->at.y - dy))
                add_terms(map_at(&map, change->at.x - dx, change->at.y - dy),
                          probe->terms + change->first, change->count, weights, map.channels);
    }
}

VECTORISED static void try_convolution(Probe *probe, int32_t level) {
    Rect inputs = probe->tried[level - 1].box;
    Change changes[CHANGE_BATCH];
    int32_t count = 0, terms = 0;
    map_copy(&probe->tried[level], &probe->kept[level], probe->tried[level].box);
    for (Point at = {inputs.x0, inputs.y0}; at.y < inputs.y1; at.y++)
        for (at.x = inputs.x0; at.x < inputs.x1; at.x++) {
            changes[count] =
                (Change){at, terms, find_changes(probe, level - 1, at, probe->terms + terms)};
            terms += changes[count].count;
            count += changes[count].count > 0;
            if (count == CHANGE_BATCH) {
                spread_changes(probe, level, changes, count);
                count = terms = 0;
            }
        }
    spread_changes(probe, level, changes, count);
}

VECTORISED static void try_pool(Probe *probe, int32_t level) {
    int32_t size = probe->net->layers[level].size;
    const Map *map = &probe->tried[level], *tried = map - 1, *kept = &probe->kept[level - 1];
    for (int32_t y = map->box.y0 * size; y < map->box.y1 * size; y++)
        for (int32_t column = map->box.x0; column < map->box.x1; column++) {
            float *largest = map_at(map, column, y / size);
            if (y % size == 0)
                memset(largest, 0, map->channels * sizeof(float));
            for (int32_t x = column * size; x < (column + 1) * size; x++) {
                const Map *source = map_has(tried, x, y) ? tried : kept;
                if (map_has(source, x, y))
                    raise_values(largest, map_at(source, x, y), map->channels);
            }
        }
}

VECTORISED static void try_dense(Probe *probe, int32_t level) {
    const NetLayer *layer = &probe->net->layers[level], *below = layer - 1;
    const Map *map = &probe->tried[level];
    Rect inputs = map[-1].box;
    map_copy(map, &probe->kept[level], ONE_PLACE);
    for (int32_t y = inputs.y0; y < inputs.y1; y++)
        for (int32_t x = inputs.x0; x < inputs.x1; x++)
            add_terms(map->values, probe->terms,
                      find_changes(probe, level - 1, (Point){x, y}, probe->terms),
                      tensor_row(layer->weights, (y * below->width + x) * below->channels),
                      map->channels);
}

static Rect reach(const NetLayer *layer, Rect inputs) {
    return layer->kind == NET_DENSE ? ONE_PLACE : convnet_reach(layer, inputs);
}

const float *probe_try(Probe *probe, Rect changed) {
    const Convnet *net = probe->net;
    try_stem(probe, changed);
    for (int32_t level = net->stem + 1; level < net->count; level++) {
        const NetLayer *layer = &net->layers[level];
        map_place(&probe->tried[level], reach(layer, probe->tried[level - 1].box));
        if (layer->kind == NET_CONVOLUTION)
            try_convolution(probe, level);
        else if (layer->kind == NET_POOL)
            try_pool(probe, level);
        else
            try_dense(probe, level);
    }
    return probe->tried[net->count - 1].values;
}

void probe_keep(Probe *probe) {
    for (int32_t level = probe->net->stem; level < probe->net->count; level++)
        map_copy(&probe->kept[level], &probe->tried[level], probe->tried[level].box);
}

// What the layer holds for a blank picture. Only a dense layer's bias can pass its ReLU.
VECTORISED static void keep_blank(Probe *probe, int32_t level, Rect box) {
    const NetLayer *layer = &probe->net->layers[level];
    Map *map = &probe->kept[level];
    map->channels = probe->tried[level].channels = (size_t)layer->channels;
    map_place(map, box);
    bool sums = layer->bias && level > probe->net->stem;
    for (size_t i = 0; sums && i < map_size(map); i += map->channels)
        copy_values(map->values + i, layer->bias->value, map->channels);
    if (!sums && map->values)
        memset(map->values, 0, map_size(map) * sizeof(float));
    for (int32_t c = 0; level > probe->net->head && c < layer[-1].channels; c++)
        add_scaled(map->values, tensor_row(layer->weights, c), MAX(map[-1].values[c], 0),
                   map->channels);
}

Probe *probe_new(const Convnet *net, const Bitmap *planes, Rect region) {
    Probe *probe = NEW(Probe, 1);
    *probe = (Probe){net, planes, {net}};
    int32_t widest = 0;
    for (int32_t level = 0; level < net->count; level++)
        widest = MAX(widest, net->layers[level].channels);
    probe->differences = NEW(float, widest);
    probe->terms = NEW(Term, CHANGE_BATCH * widest);
    keep_blank(probe, net->stem, convnet_stem_reach(net, region));
    for (int32_t level = net->stem + 1; level < net->count; level++)
        keep_blank(probe, level, reach(&net->layers[level], probe->kept[level - 1].box));
    probe_try(probe, region);
    for (int32_t level = net->stem; level < net->count; level++) {
        values_free(probe->kept[level].values);
        probe->kept[level] = probe->tried[level];
        probe->tried[level] = (Map){.channels = probe->kept[level].channels};
    }
    return probe;
}

void probe_free(Probe *probe) {
    for (int32_t level = 0; level < probe->net->count; level++) {
        arrfree(probe->patch_values[level]);
        values_free(probe->kept[level].values);
        values_free(probe->tried[level].values);
    }
    patches_free(&probe->patches);
    free(probe->differences);
    free(probe->terms);
    free(probe);
}
