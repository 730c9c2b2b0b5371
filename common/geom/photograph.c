#include "geom/photograph.h"

#include <math.h>
#include <png.h>
#include <string.h>

#include "base/memory.h"

enum { SIGNATURE_SIZE = 8, WHITE = 255, BINS = 1 << 16, PIXELS_PER_OUTLIER = 10000 };
enum { SAMPLE_SIZE = 2, PIXEL_SIZE = 4 * SAMPLE_SIZE }; // red, green, blue and alpha
static const double GAMMA = 2.2;

typedef struct {
    int32_t width, height;
    size_t count;
    float *levels; // from 0 to WHITE, the top row first
} Greys;

typedef struct {
    const Input *input;
    size_t offset;
} Source;

static _Noreturn void on_error(png_structp png, const char *message) {
    const Source *source = png_get_error_ptr(png);
    fail("%s: the PNG file is damaged (%s); get a new copy", source->input->name, message);
}

// libpng warns of chunks that have no bearing on the pixels.
static void on_warning(png_structp png __attribute__((unused)),
                       const char *message __attribute__((unused))) {
}

static void on_read(png_structp png, png_bytep bytes, size_t size) {
    Source *source = png_get_io_ptr(png);
    if (size > source->input->size - source->offset)
        png_error(png, "it is cut short");
    memcpy(bytes, source->input->bytes + source->offset, size);
    source->offset += size;
}

static double sample(const uint8_t *pixel, size_t channel) {
    return (pixel[SAMPLE_SIZE * channel] << 8 | pixel[SAMPLE_SIZE * channel + 1]) / 65535.0;
}

// By the weights of ITU-R BT.709, which hold for linear light.
static double brightness(const uint8_t *pixel) {
    double red = sample(pixel, 0), green = sample(pixel, 1), blue = sample(pixel, 2);
    if (red == green && green == blue)
        return red;
    return pow(0.2126 * pow(red, GAMMA) + 0.7152 * pow(green, GAMMA) + 0.0722 * pow(blue, GAMMA),
               1 / GAMMA);
}

static float *levels_of(const uint8_t *pixels, size_t count) {
    float *levels = NEW(float, count);
    bool visible = false, transparent = false;
    for (size_t i = 0; i < count; i++) {
        double alpha = sample(pixels + i * PIXEL_SIZE, 3);
        levels[i] = (float)(WHITE * alpha * brightness(pixels + i * PIXEL_SIZE));
        visible |= levels[i] > 0;
        transparent |= alpha < 1;
    }
    for (size_t i = 0; transparent && !visible && i < count; i++)
        levels[i] = (float)(WHITE * sample(pixels + i * PIXEL_SIZE, 3));
    return levels;
}

static Greys greys_read(const Input *input, Point room) {
    if (input->size < SIGNATURE_SIZE ||
        png_sig_cmp((png_const_bytep)input->bytes, 0, SIGNATURE_SIZE))
        fail("%s: this is not a PNG file; save the picture as one", input->name);
    Source source = {input};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &source, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (!info)
        fail(OUT_OF_MEMORY);
    png_set_read_fn(png, &source, on_read);
    png_read_info(png, info);
    Greys greys = {(int32_t)png_get_image_width(png, info),
                   (int32_t)png_get_image_height(png, info)};
    if (greys.width > room.x || greys.height > room.y)
        fail("%s: the picture is %d by %d pixels, too large for an image of %d by %d; cut out one "
             "cell, or give a larger --width or --height",
             input->name, greys.width, greys.height, room.x, room.y);
    png_set_expand_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    greys.count = (size_t)greys.width * (size_t)greys.height;
    uint8_t *pixels = allocate(greys.count, PIXEL_SIZE);
    while (passes--)
        for (size_t first = 0; first < greys.count; first += (size_t)greys.width)
            png_read_row(png, pixels + first * PIXEL_SIZE, NULL);
    png_destroy_read_struct(&png, &info, NULL);
    greys.levels = levels_of(pixels, greys.count);
    free(pixels);
    return greys;
}

// A few hot or dead pixels would outweigh all of a dim picture, so they join the nearest others.
static void fold_outliers(double *histogram, size_t count) {
    size_t outliers = count / PIXELS_PER_OUTLIER;
    int low = 0, high = BINS - 1;
    double below = 0, above = 0;
    while (below + histogram[low] <= (double)outliers)
        below += histogram[low++];
    while (above + histogram[high] <= (double)outliers)
        above += histogram[high--];
    if (low == high)
        return;
    memset(histogram, 0, (size_t)low * sizeof *histogram);
    memset(histogram + high + 1, 0, (size_t)(BINS - 1 - high) * sizeof *histogram);
    histogram[low] += below;
    histogram[high] += above;
}

// The last bin of the darker part.
static int otsu_bin(const double *histogram, double count) {
    double total = 0, dark = 0, dark_total = 0, best = 0;
    for (int bin = 0; bin < BINS; bin++)
        total += histogram[bin] * bin;
    int chosen = 0;
    for (int bin = 0; bin < BINS; bin++) {
        dark += histogram[bin];
        dark_total += histogram[bin] * bin;
        double bright = count - dark;
        if (histogram[bin] == 0 || bright == 0)
            continue;
        double apart = dark_total / dark - (total - dark_total) / bright;
        if (dark * bright * apart * apart > best) {
            best = dark * bright * apart * apart;
            chosen = bin;
        }
    }
    return chosen;
}

// The bins span the picture's own range, however dim or narrow that is.
static double automatic_threshold(const Greys *greys) {
    double least = WHITE, most = 0;
    for (size_t i = 0; i < greys->count; i++) {
        least = fmin(least, greys->levels[i]);
        most = fmax(most, greys->levels[i]);
    }
    if (least == most)
        return WHITE / 2.0;
    double step = (most - least) / (BINS - 1), *histogram = NEW(double, BINS);
    for (size_t i = 0; i < greys->count; i++)
        histogram[lround((greys->levels[i] - least) / step)]++;
    fold_outliers(histogram, greys->count);
    double threshold = least + (otsu_bin(histogram, (double)greys->count) + 0.5) * step;
    free(histogram);
    return threshold;
}

Bitmap bitmap_from_png(const Input *input, Point room, int threshold) {
    Greys greys = greys_read(input, room);
    double limit = threshold == AUTOMATIC ? automatic_threshold(&greys) : threshold;
    Bitmap bitmap = bitmap_new(greys.width, greys.height);
    const float *next = greys.levels;
    for (int32_t y = bitmap.height - 1; y >= 0; y--)
        for (int32_t x = 0; x < bitmap.width; x++)
            if (*next++ > limit)
                bitmap_flip(&bitmap, x, y);
    free(greys.levels);
    return bitmap;
}
