#include "geom/picture.h"

#include <ctype.h>
#include <errno.h>
#include <png.h>
#include <string.h>

#include "base/memory.h"
#include "geom/raster.h"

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
