#include <math.h>

#include "captive/image/fabrication.h"
#include "captive/image/image_stream.h"
#include "cli/options.h"
#include "geom/morphology.h"

enum { BATCH = 32, RADIUS_LIMIT = 64 };
enum { FABRICATE, ERODE, DILATE, CLOSE, OPEN };

static const char *const OPERATIONS[] = {"fabricate", "erode", "dilate", "close", "open", NULL};
static const char *const KERNELS[] = {"square", "diamond", NULL};

static int operation = FABRICATE, kernel = KERNEL_SQUARE, copies = 1;
static double radius = -1;
static Fabrication given = {-1, -1, -1, -1, -1};
static uint64_t seed = 1;

#define NANOMETRES(name, target, help) \
    { name, "NM", help, .real = (target), .most = 10000 }

static const Option OPTIONS[] = {
    {"copies", "N", "copies of each image", .integer = &copies, .least = 1, .most = 10000},
    SEED_OPTION(&seed),
    NANOMETRES("bias", &given.bias,
               "deviation of all edges together; by default 4% of a wire's width"),
    NANOMETRES("roughness", &given.roughness, "deviation of each stretch of edge; by default 5%"),
    NANOMETRES("stretch", &given.stretch, "length of edge that moves as one; by default 60%"),
    NANOMETRES("rounding", &given.rounding, "radius of corners; by default 15%"),
    NANOMETRES("offset", &given.offset, "deviation of the image's position; by default 15%"),
    {"operation", "NAME", "what to do", .choice = &operation, .choices = OPERATIONS},
    NANOMETRES("radius", &radius, "reach of a plain operation; by default one pixel"),
    {"kernel", "NAME", "shape of a plain operation", .choice = &kernel, .choices = KERNELS},
    {0},
};

static const Tool TOOL = {"morph", "Simulate fabrication variation in cell images.",
                          .reads = "images", .writes = "copies of the images", OPTIONS};

static double length_for(const Image *image, double asked, double otherwise) {
    double length = asked >= 0 ? asked : otherwise;
    if (length * PM_PER_NM > (double)RADIUS_LIMIT * image->pixel)
        fail("%g nm is over %d pixels of this image; give a shorter length", length, RADIUS_LIMIT);
    return length;
}

static void fabricate_copy(Image *image, Random random) {
    Fabrication usual = fabrication_default(image);
    Fabrication fabrication = {length_for(image, given.bias, usual.bias),
                               length_for(image, given.roughness, usual.roughness),
                               length_for(image, given.offset, usual.offset),
                               length_for(image, given.stretch, usual.stretch),
                               length_for(image, given.rounding, usual.rounding)};
    fabricate(image, &fabrication, random);
}

static void apply_plain(Image *image) {
    void (*const apply[])(Bitmap *, KernelShape, int32_t) = {
        [ERODE] = bitmap_erode, bitmap_dilate, bitmap_close, bitmap_open};
    double pixel = (double)image->pixel / PM_PER_NM;
    int32_t steps = (int32_t)lround(length_for(image, radius, pixel) / pixel);
    if (steps == 0)
        fail("--radius %g is under half a pixel of %g nm; give nanometres", radius, pixel);
    for (int32_t plane = 0; plane < image->plane_count; plane++)
        apply[operation](&image->planes[plane], kernel, steps);
}

// Each copy's noise depends on its cell or instance, so that no two cells share it, and not on its
// place in the stream, so that filtering a stream changes no other image.
static Image make_copy(const Image *image, int32_t index) {
    Image copy = image_copy(image);
    int64_t number = (int64_t)MAX(image->copy - 1, 0) * copies + index + 1;
    copy.copy = (int32_t)MIN(number, INT32_MAX);
    Random random =
        random_fork_named(random_from_seed(seed), image->instance ? image->instance : image->name);
    random = random_fork(random_fork(random, (uint64_t)image->variant), (uint64_t)image->copy);
    if (operation == FABRICATE)
        fabricate_copy(&copy, random_fork(random, (uint64_t)index));
    else
        apply_plain(&copy);
    return copy;
}

static void write_copies(ImageStream *stream, const Image *images, int32_t count) {
#pragma omp parallel for ordered schedule(dynamic)
    for (int32_t i = 0; i < count * copies; i++) {
        Image copy = make_copy(&images[i / copies], i % copies);
#pragma omp ordered
        {
            image_write(stream->writer, &copy);
            image_stream_annotate(stream, i / copies, 0);
        }
        image_free(&copy);
    }
}

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    if (operation == FABRICATE)
        options_refuse("without a plain --operation", "radius", "kernel");
    else
        options_refuse("to a plain operation", "seed", "bias", "roughness", "stretch", "rounding",
                       "offset");
    ImageStream stream = {reader_open("-"), writer_open("-"), .outdates = ANNOTATION_SCORE};
    Image images[BATCH];
    for (int32_t count = 0; (count = images_read(&stream, images, BATCH));) {
        write_copies(&stream, images, count);
        while (count--)
            image_free(&images[count]);
    }
    writer_close(stream.writer);
    reader_close(stream.reader);
    image_stream_free(&stream);
}
