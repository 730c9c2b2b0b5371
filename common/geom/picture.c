#include "geom/picture.h"

#include <ctype.h>
#include <errno.h>
#include <png.h>
#include <string.h>

#include "base/memory.h"
#include "geom/raster.h"

enum { LEVELS = 256 };

Picture picture_new(int32_t width, int32_t height, Colour background) {
    Picture picture = {width, height, NEW(Colour, (size_t)width * (size_t)height)};
    picture_fill(&picture, (Rect){0, 0, width, height}, background);
    return picture;
}

void picture_free(Picture *picture) {
    free(picture->pixels);
}

void picture_fill(Picture *picture, Rect pixels, Colour colour) {
    pixels = pixels_clipped(pixels, picture->width, picture->height);
    for (int32_t y = pixels.y0; y < pixels.y1; y++) {
        Colour *row = picture->pixels + (size_t)(picture->height - 1 - y) * (size_t)picture->width;
        for (int32_t x = pixels.x0; x < pixels.x1; x++)
            row[x] = colour;
    }
}

// An octal digit for each row, from the top.
static unsigned glyph_of(char character) {
    static const char CHARACTERS[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_-.# ";
    static const uint16_t GLYPHS[] = {
        075557, 026227, 071747, 071317, 055711, 074717, 074757, 071122, 075757, 075717, 025755,
        065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655, 044447,
        057755, 075555, 025552, 065644, 025563, 065655, 034216, 072222, 055557, 055552, 055775,
        055255, 055222, 071247, 000007, 000700, 000002, 057575, 000000};
    const char *found = strchr(CHARACTERS, toupper((unsigned char)character));
    return found ? GLYPHS[found - CHARACTERS] : 061202;
}

void picture_text(Picture *picture, Point corner, int32_t scale, const char *text, Colour colour) {
    for (; *text; text++, corner.x += GLYPH_WIDTH * scale)
        for (int32_t bit = 0; bit < 3 * GLYPH_HEIGHT; bit++)
            if (glyph_of(*text) >> bit & 1) {
                Point at = {corner.x + (2 - bit % 3) * scale, corner.y + bit / 3 * scale};
                picture_fill(picture, rect_moved((Rect){0, 0, scale, scale}, at), colour);
            }
}

static void write_png(FILE *file, int32_t width, int32_t height, uint32_t format,
                      const void *pixels) {
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (uint32_t)width,
                     .height = (uint32_t)height,
                     .format = format};
    if (!png_image_write_to_stdio(&png, file, 0, pixels, 0, NULL))
        fail("cannot write the picture: %s", ferror(file) ? strerror(errno) : png.message);
}

void picture_write_png(FILE *file, const Picture *picture) {
    write_png(file, picture->width, picture->height, PNG_FORMAT_RGB, picture->pixels);
}

void bitmap_write_png(FILE *file, const Bitmap *bitmap) {
    uint8_t *levels = NEW(uint8_t, (size_t)bitmap->width * (size_t)bitmap->height), *next = levels;
    for (int32_t y = bitmap->height - 1; y >= 0; y--)
        for (int32_t x = 0; x < bitmap->width; x++)
            *next++ = bitmap_get(bitmap, x, y) ? UINT8_MAX : 0;
    write_png(file, bitmap->width, bitmap->height, PNG_FORMAT_GRAY, levels);
    free(levels);
}

static int otsu_threshold(const uint8_t *levels, size_t count) {
    double histogram[LEVELS] = {0}, total = 0;
    for (size_t i = 0; i < count; i++) {
        histogram[levels[i]]++;
        total += levels[i];
    }
    double dark = 0, dark_total = 0, best = 0;
    int threshold = LEVELS / 2 - 1;
    for (int level = 0; level < LEVELS; level++) {
        dark += histogram[level];
        dark_total += histogram[level] * level;
        double bright = (double)count - dark;
        if (dark == 0 || bright == 0)
            continue;
        double apart = dark_total / dark - (total - dark_total) / bright;
        if (dark * bright * apart * apart > best) {
            best = dark * bright * apart * apart;
            threshold = level;
        }
    }
    return threshold;
}

// Turns pairs of grey and alpha into single levels, in place.
static void drop_alpha(uint8_t *levels, size_t count) {
    bool visible = false, transparent = false;
    for (size_t i = 0; i < count; i++) {
        visible |= levels[2 * i] * levels[2 * i + 1] >= UINT8_MAX;
        transparent |= levels[2 * i + 1] < UINT8_MAX;
    }
    for (size_t i = 0; i < count; i++)
        levels[i] = transparent && !visible ? levels[2 * i + 1]
                                            : levels[2 * i] * levels[2 * i + 1] / UINT8_MAX;
}

Bitmap bitmap_from_png(const Input *input, Point room, int threshold) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, input->bytes, input->size))
        fail("%s: this is not a PNG file, or is damaged (%s)", input->name, png.message);
    if (png.width > (uint32_t)room.x || png.height > (uint32_t)room.y)
        fail("%s: the picture is %u by %u pixels, too large for an image of %d by %d; cut out one "
             "cell, or give a larger --width or --height",
             input->name, png.width, png.height, room.x, room.y);
    png.format = PNG_FORMAT_GA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; // else 16-bit levels would be taken as linear
    size_t count = (size_t)png.width * png.height;
    uint8_t *levels = NEW(uint8_t, 2 * count);
    if (!png_image_finish_read(&png, NULL, levels, 0, NULL))
        fail("%s: the PNG file is damaged (%s); get a new copy", input->name, png.message);
    drop_alpha(levels, count);
    threshold = threshold == AUTOMATIC ? otsu_threshold(levels, count) : threshold;
    Bitmap bitmap = bitmap_new((int32_t)png.width, (int32_t)png.height);
    const uint8_t *next = levels;
    for (int32_t y = bitmap.height - 1; y >= 0; y--)
        for (int32_t x = 0; x < bitmap.width; x++)
            if (*next++ > threshold)
                bitmap_flip(&bitmap, x, y);
    free(levels);
    return bitmap;
}
