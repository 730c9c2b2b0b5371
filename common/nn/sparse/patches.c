#include "nn/sparse/patches.h"

#include <string.h>

enum { LINE_BITS = PATCH_SIDE_LIMIT, WORD_LINES = 64 / LINE_BITS, FIRST_SLOTS = 1024 };

// The lines of a patch, plane after plane, four to a word.
typedef struct {
    uint64_t words[CONVNET_PLANE_LIMIT * PATCH_SIDE_LIMIT / WORD_LINES];
} Key;

static int32_t line_count(const Patches *patches, int32_t level) {
    return patches->net->layers[0].channels * patches->net->layers[level].field;
}

static size_t key_length(const Patches *patches, int32_t level) {
    return (size_t)(line_count(patches, level) + WORD_LINES - 1) / WORD_LINES;
}

static uint64_t get_line(const uint64_t *words, uint32_t line) {
    return (uint16_t)(words[line / WORD_LINES] >> line % WORD_LINES * LINE_BITS);
}

static void put_line(uint64_t *words, uint32_t line, uint64_t bits) {
    words[line / WORD_LINES] |= bits << line % WORD_LINES * LINE_BITS;
}

// The slot that holds the key's number plus one, or else the empty one where that belongs.
static int32_t *find_slot(const PatchSet *set, const uint64_t *key, size_t length) {
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = scramble(hash ^ key[i]);
    for (;; hash++) {
        int32_t *slot = &set->slots[hash & (set->slot_count - 1)];
        size_t same = 0;
        while (*slot && same < length && set->keys[(*slot - 1) * length + same] == key[same])
            same++;
        if (!*slot || same == length)
            return slot;
    }
}

static void grow_slots(PatchSet *set, size_t length) {
    free(set->slots);
    set->slot_count = MAX(FIRST_SLOTS, 4 * set->slot_count);
    set->slots = NEW(int32_t, set->slot_count);
    for (int32_t i = 0; i < set->count; i++)
        *find_slot(set, set->keys + i * length, length) = i + 1;
}

static int32_t find_key(Patches *patches, int32_t level, const uint64_t *key);

static int32_t find_part(Patches *patches, int32_t level, const uint64_t *key, int32_t x,
                         int32_t y) {
    const NetLayer *layers = patches->net->layers;
    int32_t whole = layers[level].field, side = layers[level - 1].field;
    Key part;
    memset(part.words, 0, key_length(patches, level - 1) * sizeof(uint64_t));
    for (int32_t plane = 0; plane < layers[0].channels; plane++)
        for (int32_t line = 0; line < side; line++)
            put_line(part.words, plane * side + line,
                     get_line(key, plane * whole + y + line) >> x & ((1U << side) - 1));
    return find_key(patches, level - 1, part.words);
}

static int32_t find_key(Patches *patches, int32_t level, const uint64_t *key) {
    size_t length = key_length(patches, level);
    uint64_t any = 0;
    for (size_t i = 0; i < length; i++)
        any |= key[i];
    if (!any)
        return PADDING;
    PatchSet *set = &patches->sets[level];
    if (2 * (uint32_t)set->count >= set->slot_count)
        grow_slots(set, length);
    int32_t *slot = find_slot(set, key, length);
    if (*slot)
        return *slot - 1;
    memcpy(arraddnptr(set->keys, length), key, length * sizeof *key);
    int32_t size = level ? patches->net->layers[level].size : 0; // inputs are a pixel apart
    for (int32_t y = 0; y < size; y++)
        for (int32_t x = 0; x < size; x++) {
            int32_t part = find_part(patches, level, key, x, y);
            arrput(set->windows, part);
        }
    *slot = ++set->count;
    return *slot - 1;
}

int32_t patches_find(Patches *patches, const Bitmap *planes, int32_t x, int32_t y) {
    const Convnet *net = patches->net;
    const NetLayer *layer = &net->layers[net->stem];
    uint32_t side = layer->field, left = x * layer->step, shift = left % 64;
    Key key;
    memset(key.words, 0, key_length(patches, net->stem) * sizeof(uint64_t));
    for (int32_t plane = 0; plane < net->layers[0].channels; plane++)
        for (uint32_t line = 0; line < side; line++) {
            const uint64_t *word = bitmap_row(&planes[plane], y * layer->step + line) + left / 64;
            uint64_t bits = word[0] >> shift | (shift + side > 64 ? word[1] << (64 - shift) : 0);
            put_line(key.words, plane * side + line, bits & ((1U << side) - 1));
        }
    return find_key(patches, net->stem, key.words);
}

void patches_pixel(const Patches *patches, int32_t patch, float *values) {
    const uint64_t *key = patches->sets[0].keys + patch * key_length(patches, 0);
    for (int32_t plane = 0; plane < line_count(patches, 0); plane++)
        values[plane] = (float)get_line(key, plane);
}

void patches_free(Patches *patches) {
    for (int32_t level = 0; level <= patches->net->stem; level++) {
        arrfree(patches->sets[level].windows);
        arrfree(patches->sets[level].keys);
        free(patches->sets[level].slots);
    }
}
