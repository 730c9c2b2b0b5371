// Colour pictures, and the writing of PNG files. As in a Bitmap, y points up.
#ifndef FABVEIL_GEOM_PICTURE_H
#define FABVEIL_GEOM_PICTURE_H

#include <stdio.h>

#include "geom/bitmap.h"

enum { PICTURE_PIXEL_LIMIT = 1 << 28, GLYPH_WIDTH = 4, GLYPH_HEIGHT = 5 };

typedef struct {
    uint8_t red, green, blue;
} Colour;

typedef struct {
    int32_t width, height;
    Colour *pixels; // the top row first
} Picture;

Picture picture_new(int32_t width, int32_t height, Colour background);
void picture_free(Picture *picture);

// Holds x0 <= x < x1 and y0 <= y < y1. What lies off the picture is ignored.
void picture_fill(Picture *picture, Rect pixels, Colour colour);

// Letters, as capitals, digits and a few marks, each GLYPH_WIDTH by GLYPH_HEIGHT times `scale`.
void picture_text(Picture *picture, Point corner, int32_t scale, const char *text, Colour colour);

void picture_write_png(FILE *file, const Picture *picture);

// White on black.
void bitmap_write_png(FILE *file, const Bitmap *bitmap);

#endif
