#include "captive/image/fabrication.h"

#include <math.h>

#include "geom/morphology.h"

// A user's own pictures come without rules; ours show the narrowest metal about this wide.
static const double PIXELS_PER_FEATURE = 6.5;

Fabrication fabrication_default(const Image *image) {
    int32_t width = image->library->rules.metal_width;
    double feature = (width > 0 ? width : PIXELS_PER_FEATURE * image->pixel) / PM_PER_NM;
    return (Fabrication){.bias = feature * 0.04,
                         .roughness = feature * 0.05,
                         .offset = feature * 0.15,
                         .stretch = feature * 0.6,
                         .rounding = feature * 0.15};
}

// A Fabrication in pixels.
typedef struct {
    double bias, roughness;
    int32_t stretch, rounding;
} Process;

// Nearly normal, and far cheaper than random_normal(): the sum of four uniform numbers.
static double quick_normal(Random *random) {
    uint64_t bits = random_bits(random), sum = 0;
    for (int part = 0; part < 4; part++, bits >>= 16)
        sum += bits & 0xffff;
    return ((double)sum / 0xffff - 2) * sqrt(3);
}

// A square of the picture in which edges move outward by `steps` pixels; inward if negative.
typedef struct {
    Rect pixels;
    int32_t steps;
} Patch;

static Patch *moving_patches(Rect extent, const Process *process, Random *random) {
    Patch *patches = NULL;
    double bias = process->bias * random_normal(random);
    int32_t side = process->stretch;
    int32_t left = -(int32_t)random_below(random, (uint32_t)side);
    int32_t bottom = -(int32_t)random_below(random, (uint32_t)side);
    // Each square has a sequence of its own, so an edit does not change the noise elsewhere.
    for (int32_t y = bottom + extent.y0 / side * side; y < extent.y1; y += side)
        for (int32_t x = left + extent.x0 / side * side; x < extent.x1; x += side) {
            Random own = {random->key, (uint64_t)(y + 2 * side) << 32 | (uint64_t)(x + side)};
            double move = bias + process->roughness * quick_normal(&own);
            if (fabs(move) >= 0.5)
                arrput(patches, ((Patch){{x, y, x + side, y + side}, (int32_t)lround(move)}));
        }
    return patches;
}

// Dilates (direction 1) or erodes (-1) `sample` as far as each patch asks.
static void move_edges(Bitmap *sample, const Bitmap *design, const Patch *patches, int direction) {
    Bitmap moved = bitmap_copy(design);
    for (int32_t steps = 1, asking = 1; asking; steps++) {
        Bitmap where = bitmap_new(design->width, design->height);
        asking = 0;
        for (int32_t i = 0; i < LENGTH(patches); i++) {
            if (patches[i].steps * direction == steps)
                bitmap_fill(&where, patches[i].pixels, true);
            asking += patches[i].steps * direction > steps;
        }
        (direction > 0 ? bitmap_dilate : bitmap_erode)(&moved, KERNEL_DIAMOND, 1);
        bitmap_combine(&where, direction > 0 ? BITMAP_AND : BITMAP_AND_NOT, &moved);
        bitmap_combine(sample, direction > 0 ? BITMAP_OR : BITMAP_AND_NOT, &where);
        bitmap_free(&where);
    }
    bitmap_free(&moved);
}

static void fabricate_plane(Bitmap *plane, const Process *process, Random random) {
    Bitmap design = bitmap_copy(plane);
    int32_t reach = (int32_t)ceil(4 * (process->bias + process->roughness));
    Rect extent =
        pixels_clipped(rect_grown(bitmap_bounds(plane), reach), plane->width, plane->height);
    Patch *patches = moving_patches(extent, process, &random);
    move_edges(plane, &design, patches, 1);
    move_edges(plane, &design, patches, -1);
    bitmap_close(plane, KERNEL_DIAMOND, process->rounding);
    bitmap_open(plane, KERNEL_DIAMOND, process->rounding);
    arrfree(patches);
    bitmap_free(&design);
}

Point fabricate(Image *image, const Fabrication *fabrication, Random random) {
    double per_nm = (double)PM_PER_NM / image->pixel;
    Process process = {fabrication->bias * per_nm, fabrication->roughness * per_nm,
                       MAX(1, (int32_t)lround(fabrication->stretch * per_nm)),
                       (int32_t)lround(fabrication->rounding * per_nm)};
    Point offset = {0};
    offset.x = (int32_t)lround(fabrication->offset * per_nm * random_normal(&random));
    offset.y = (int32_t)lround(fabrication->offset * per_nm * random_normal(&random));
    for (int32_t plane = 0; plane < image->plane_count; plane++) {
        fabricate_plane(&image->planes[plane], &process, random_fork(random, (uint64_t)plane));
        bitmap_shift(&image->planes[plane], offset);
    }
    return offset;
}
