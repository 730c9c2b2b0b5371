// Black-and-white pictures, 64 pixels a word. Row 0 is the lowest, as y points up in a layout.
#ifndef FABVEIL_GEOM_BITMAP_H
#define FABVEIL_GEOM_BITMAP_H

#include <stddef.h>

#include "geom/rect.h"

enum { BITMAP_SIDE_LIMIT = 1 << 14 };

// Pixel (x, y) is bit x % 64 of words[y * stride + x / 64]. The bits beyond `width` are 0.
typedef struct {
    int32_t width, height, stride;
    uint64_t *words;
} Bitmap;

typedef enum { BITMAP_OR, BITMAP_AND, BITMAP_AND_NOT, BITMAP_XOR } BitmapOperation;

Bitmap bitmap_new(int32_t width, int32_t height); // all 0
Bitmap bitmap_copy(const Bitmap *bitmap);
void bitmap_free(Bitmap *bitmap);

static inline uint64_t *bitmap_row(const Bitmap *bitmap, int32_t y) {
    return bitmap->words + (size_t)y * (size_t)bitmap->stride;
}

static inline bool bitmap_get(const Bitmap *bitmap, int32_t x, int32_t y) {
    return bitmap_row(bitmap, y)[x / 64] >> x % 64 & 1;
}

static inline void bitmap_flip(Bitmap *bitmap, int32_t x, int32_t y) {
    bitmap_row(bitmap, y)[x / 64] ^= (uint64_t)1 << x % 64;
}

// A Rect of pixels holds x0 <= x < x1 and y0 <= y < y1. What lies off the bitmap is ignored.
static inline Rect bitmap_extent(const Bitmap *bitmap) {
    return (Rect){0, 0, bitmap->width, bitmap->height};
}

void bitmap_fill(Bitmap *bitmap, Rect pixels, bool value);
int64_t bitmap_count(const Bitmap *bitmap, Rect pixels);

// The smallest Rect that holds every set pixel; all 0 if there is none.
Rect bitmap_bounds(const Bitmap *bitmap);

// bitmap = bitmap OPERATION other. Both have one size.
void bitmap_combine(Bitmap *bitmap, BitmapOperation operation, const Bitmap *other);

// Clears the bits beyond `width`, after words have been written directly.
void bitmap_trim(Bitmap *bitmap);

// A new bitmap of these pixels, at least one; those off `bitmap` are 0.
Bitmap bitmap_window(const Bitmap *bitmap, Rect pixels);

// Moves the picture; pixels that leave it are lost.
void bitmap_shift(Bitmap *bitmap, Point by);
void bitmap_mirror(Bitmap *bitmap, bool left_right, bool up_down);

#endif
