#include "split/model/image_branch.h"

#include "base/threads.h"
#include "nn/batches.h"
#include "nn/dense.h"
#include "nn/image/convolution.h"
#include "nn/image/pooling.h"
#include "split/design/numbering.h"
#include "split/features/pin_image.h"

// One image's early layers fill a thread's cache. The late ones have more weights than pixels, and
// so take many images at once.
enum {
    EARLY_LAYERS = 7,
    LAYERS = 12,
    MIDDLE_SIDE = PIN_IMAGE_SIDE / 9,
    MIDDLE_CHANNELS = 64,
    LATE_IMAGES = 24
};

VECTORISED static void read_image(const Graph *graph, int32_t node, float *restrict values) {
    const uint8_t *bytes =
        graph->inputs->images + (size_t)graph->nodes[node].original * PIN_IMAGE_BYTES;
    for (int32_t i = 0; i < PIN_IMAGE_BYTES; i++)
        values[i] = (float)bytes[i] / 64;
}

typedef struct {
    const Graph *graph;
    const int32_t *nodes;
    int32_t width;
} Branch;

// Four groups of three layers.
static Images convolve(Tape *tape, Images images, int first, int end) {
    for (int layer = first; layer < end; layer++) {
        int group = layer / 3, i = layer % 3;
        bool shrinks = group > 0 && i == 0;
        Slide slide = {.size = 3, .stride = shrinks ? 3 : 1, .padding = !shrinks || group == 3};
        Tensor *input = images.pixels;
        images = nn_convolve(tape, arena_format(&tape->arena, "conv%d.%d", group, i), images,
                             (Convolution){16 << group, LEAKY_RELU, slide});
        tape_release(tape, input);
    }
    return images;
}

static Tensor *early_layers(Tape *tape, const void *context, Span span) {
    const Branch *branch = context;
    Images images = {tape_tensor(tape, span.count * PIN_IMAGE_PIXELS, PIN_IMAGE_SCALES), span.count,
                     PIN_IMAGE_SIDE, PIN_IMAGE_SIDE};
#pragma omp parallel for
    for (int32_t i = 0; i < span.count; i++)
        read_image(branch->graph, branch->nodes[span.first + i],
                   tensor_row(images.pixels, i * PIN_IMAGE_PIXELS));
    return convolve(tape, images, 0, EARLY_LAYERS).pixels;
}

static Tensor *embed(Tape *tape, const void *context, Span span) {
    const Branch *branch = context;
    Branch part = {branch->graph, branch->nodes + span.first};
    Tensor *middle =
        nn_in_batches(tape, (Batches){early_layers, &part, span.count, MIDDLE_SIDE * MIDDLE_SIDE,
                                      MIDDLE_CHANNELS, 1, .stands_alone = true});
    Images images = convolve(tape, (Images){middle, span.count, MIDDLE_SIDE, MIDDLE_SIDE},
                             EARLY_LAYERS, LAYERS);
    Tensor *hidden = nn_dense(tape, "image0",
                              (Dense){2 * branch->width, LEAKY_RELU, {nn_flatten(tape, images)}});
    return nn_dense(tape, "image1", (Dense){branch->width, LEAKY_RELU, {hidden}});
}

Embedding embed_images(Tape *tape, const Graph *graph, int32_t width) {
    const Links *links = &graph->links;
    Embedding embedding = {.from = ARENA_NEW(&tape->arena, int32_t, links->count),
                           .to = ARENA_NEW(&tape->arena, int32_t, links->count)};
    Numbering linked = numbering_new(LENGTH(graph->nodes));
    for (int32_t l = 0; l < links->count; l++) {
        embedding.from[l] = number_of(&linked, links->from[l]);
        embedding.to[l] = number_of(&linked, links->to[l]);
    }
    Branch branch = {graph, linked.things, width};
    embedding.vectors = nn_in_batches(
        tape, (Batches){embed, &branch, LENGTH(linked.things), 1, width, LATE_IMAGES});
    numbering_free(&linked);
    return embedding;
}
