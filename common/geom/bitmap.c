#include "geom/bitmap.h"

#include <string.h>

#include "base/memory.h"
#include "base/threads.h"
#include "geom/raster.h"

static size_t word_count(const Bitmap *bitmap) {
    return (size_t)bitmap->height * (size_t)bitmap->stride;
}

Bitmap bitmap_new(int32_t width, int32_t height) {
    Bitmap bitmap = {width, height, (width + 63) / 64, NULL};
    bitmap.words = NEW(uint64_t, word_count(&bitmap));
    return bitmap;
}

Bitmap bitmap_copy(const Bitmap *bitmap) {
    Bitmap copy = bitmap_new(bitmap->width, bitmap->height);
    memcpy(copy.words, bitmap->words, word_count(bitmap) * sizeof(uint64_t));
    return copy;
}

void bitmap_free(Bitmap *bitmap) {
    free(bitmap->words);
    *bitmap = (Bitmap){0};
}

// The bits of a row's word that stand for pixels left of `x`.
static uint64_t bits_before(int32_t word, int32_t x) {
    int32_t count = x - 64 * word;
    if (count <= 0)
        return 0;
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

static uint64_t bits_within(int32_t word, Rect pixels) {
    return bits_before(word, pixels.x1) & ~bits_before(word, pixels.x0);
}

void bitmap_fill(Bitmap *bitmap, Rect pixels, bool value) {
    pixels = pixels_clipped(pixels, bitmap->width, bitmap->height);
    for (int32_t word = pixels.x0 / 64; word * 64 < pixels.x1; word++) {
        uint64_t mask = bits_within(word, pixels);
        for (int32_t y = pixels.y0; y < pixels.y1; y++) {
            uint64_t *bits = &bitmap_row(bitmap, y)[word];
            *bits = value ? *bits | mask : *bits & ~mask;
        }
    }
}

VECTORISED int64_t bitmap_count(const Bitmap *bitmap, Rect pixels) {
    pixels = pixels_clipped(pixels, bitmap->width, bitmap->height);
    int64_t count = 0;
    for (int32_t word = pixels.x0 / 64; word * 64 < pixels.x1; word++) {
        uint64_t mask = bits_within(word, pixels);
        for (int32_t y = pixels.y0; y < pixels.y1; y++)
            count += __builtin_popcountll(bitmap_row(bitmap, y)[word] & mask);
    }
    return count;
}

Rect bitmap_bounds(const Bitmap *bitmap) {
    Rect bounds = {0};
    for (int32_t y = 0; y < bitmap->height; y++)
        for (int32_t word = 0; word < bitmap->stride; word++) {
            uint64_t bits = bitmap_row(bitmap, y)[word];
            if (!bits)
                continue;
            Rect set = {64 * word + __builtin_ctzll(bits), y,
                        64 * word + 64 - __builtin_clzll(bits), y + 1};
            bounds = bounds.x1 ? rect_hull(bounds, set) : set;
        }
    return bounds;
}

static uint64_t combined(uint64_t a, BitmapOperation operation, uint64_t b) {
    if (operation == BITMAP_OR)
        return a | b;
    if (operation == BITMAP_XOR)
        return a ^ b;
    return a & (operation == BITMAP_AND ? b : ~b);
}

void bitmap_combine(Bitmap *bitmap, BitmapOperation operation, const Bitmap *other) {
    for (size_t i = 0, count = word_count(bitmap); i < count; i++)
        bitmap->words[i] = combined(bitmap->words[i], operation, other->words[i]);
}

void bitmap_trim(Bitmap *bitmap) {
    for (int32_t y = 0; y < bitmap->height; y++)
        bitmap_row(bitmap, y)[bitmap->stride - 1] &= bits_before(bitmap->stride - 1, bitmap->width);
}

// The 64 pixels of a row from `x` on, which may lie off it.
static uint64_t bits_from(const uint64_t *row, int32_t stride, int32_t x) {
    int32_t bit = x & 63, word = (x - bit) / 64;
    uint64_t low = word >= 0 && word < stride ? row[word] : 0;
    uint64_t high = word >= -1 && word + 1 < stride ? row[word + 1] : 0;
    return bit ? low >> bit | high << (64 - bit) : low;
}

Bitmap bitmap_window(const Bitmap *bitmap, Rect pixels) {
    Bitmap window = bitmap_new(pixels.x1 - pixels.x0, pixels.y1 - pixels.y0);
    for (int32_t y = MAX(0, pixels.y0); y < MIN(bitmap->height, pixels.y1); y++)
        for (int32_t word = 0; word < window.stride; word++)
            bitmap_row(&window, y - pixels.y0)[word] =
                bits_from(bitmap_row(bitmap, y), bitmap->stride, pixels.x0 + 64 * word);
    bitmap_trim(&window);
    return window;
}

static void replace(Bitmap *bitmap, Bitmap by) {
    bitmap_free(bitmap);
    *bitmap = by;
}

void bitmap_shift(Bitmap *bitmap, Point by) {
    replace(bitmap,
            bitmap_window(bitmap, rect_moved(bitmap_extent(bitmap), (Point){-by.x, -by.y})));
}

void bitmap_mirror(Bitmap *bitmap, bool left_right, bool up_down) {
    Bitmap mirrored = bitmap_new(bitmap->width, bitmap->height);
    for (int32_t y = 0; y < bitmap->height; y++)
        for (int32_t word = 0; word < bitmap->stride; word++)
            for (uint64_t bits = bitmap_row(bitmap, y)[word]; bits; bits &= bits - 1) {
                int32_t x = 64 * word + __builtin_ctzll(bits);
                bitmap_flip(&mirrored, left_right ? bitmap->width - 1 - x : x,
                            up_down ? bitmap->height - 1 - y : y);
            }
    replace(bitmap, mirrored);
}
