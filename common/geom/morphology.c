#include "geom/morphology.h"

static inline uint64_t joined(uint64_t a, uint64_t b, uint64_t c, bool grow) {
    return grow ? a | b | c : a & b & c;
}

// Joins each pixel with its left and right neighbours.
static inline void step_sideways(Bitmap *bitmap, bool grow) {
    int32_t stride = bitmap->stride;
    for (int32_t y = 0; y < bitmap->height; y++) {
        uint64_t *row = bitmap_row(bitmap, y), before = 0;
        for (int32_t word = 0; word < stride; word++) {
            uint64_t bits = row[word], after = word + 1 < stride ? row[word + 1] : 0;
            row[word] = joined(bits, bits << 1 | before >> 63, bits >> 1 | after << 63, grow);
            before = bits;
        }
    }
    bitmap_trim(bitmap);
}

// Joins each pixel with those above and below it in `source`.
static inline void step_upright(Bitmap *bitmap, const Bitmap *source, bool grow) {
    int32_t stride = bitmap->stride, count = bitmap->height * stride;
    for (int32_t i = 0; i < count; i++)
        bitmap->words[i] = joined(bitmap->words[i], i >= stride ? source->words[i - stride] : 0,
                                  i + stride < count ? source->words[i + stride] : 0, grow);
}

static inline void take_steps(Bitmap *bitmap, KernelShape shape, int32_t radius, bool grow) {
    for (int32_t step = 0; step < radius; step++) {
        if (shape == KERNEL_SQUARE)
            step_sideways(bitmap, grow);
        Bitmap source = bitmap_copy(bitmap);
        if (shape == KERNEL_DIAMOND)
            step_sideways(bitmap, grow);
        step_upright(bitmap, &source, grow);
        bitmap_free(&source);
    }
}

void bitmap_erode(Bitmap *bitmap, KernelShape shape, int32_t radius) {
    take_steps(bitmap, shape, radius, false);
}

void bitmap_dilate(Bitmap *bitmap, KernelShape shape, int32_t radius) {
    take_steps(bitmap, shape, radius, true);
}

void bitmap_open(Bitmap *bitmap, KernelShape shape, int32_t radius) {
    bitmap_erode(bitmap, shape, radius);
    bitmap_dilate(bitmap, shape, radius);
}

// Works on a larger copy, or shapes at the picture's edge would shrink.
void bitmap_close(Bitmap *bitmap, KernelShape shape, int32_t radius) {
    Rect extent = bitmap_extent(bitmap);
    Bitmap padded = bitmap_window(bitmap, rect_grown(extent, radius));
    bitmap_dilate(&padded, shape, radius);
    bitmap_erode(&padded, shape, radius);
    bitmap_free(bitmap);
    *bitmap = bitmap_window(&padded, rect_moved(extent, (Point){radius, radius}));
    bitmap_free(&padded);
}
