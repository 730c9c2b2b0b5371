// The paper's branch, taken to the letter, learns to fall silent: its embeddings start as noise to
// the head, and switching its units off removes that noise sooner than twelve plain convolutions
// learn anything from packed bytes. So what it has to learn is made easy to reach:
//
// - each bit of a pixel is a channel, and the pin's own fragment is drawn far stronger than others;
// - a shortcut passes each group of convolutions, and the last layer is linear, so it cannot die;
// - a pin has an embedding for each quadrant in which the other pin of a pair may lie, since a
//   wire's shape says only in which direction it goes on;
// - training mirrors images at random, so the quadrants learn from each other's examples, and
//   scoring takes the mean over all four mirror images.
//
// Stored models that lack the property FORM are of the literal form, and are run as such.
#include "split/model/image_branch.h"

#include <string.h>

#include "nn/batches.h"
#include "nn/dense.h"
#include "nn/image/convolution.h"
#include "nn/image/pooling.h"
#include "nn/rows.h"
#include "split/design/numbering.h"

static const char FORM[] = "image_branch", DIRECTED[] = "directed";
static const float OWN_INK = 8, OTHERS_INK = 0.25F;
static const float RESIDUAL_SHARE = 0.3F; // so that a group starts near its shortcut

// One image's early groups fill a thread's cache. The late ones have more weights than pixels, and
// so take many images at once.
enum { EARLY_GROUPS = 2, GROUPS = 4, FIRST_FILTERS = 16, LATE_IMAGES = 24 };
enum { STRIDE = 3, BITS = 8 };

// A quadrant is a sum of these, and so is a mirroring: the one's bits flip the other's.
enum { LEFT = 1, BELOW = 2, QUADRANTS = 4 };

typedef struct {
    const Graph *graph;
    const int32_t *nodes;
    bool is_directed;
    const float *decoding;     // for each value of an image's byte its channels, BITS apart
    const uint8_t *mirrorings; // for each of the nodes; NULL for none
} Branch;

static int32_t channels_of_byte(const Branch *branch) {
    return branch->is_directed ? BITS : 1;
}

static const float *decoding_table(bool is_directed, Arena *arena) {
    float *table = ARENA_NEW(arena, float, (UINT8_MAX + 1) * BITS);
    for (int byte = 0; byte <= UINT8_MAX; byte++)
        for (int bit = 0; bit < BITS; bit++) {
            float ink = bit >= BITS / 2 ? OWN_INK : OTHERS_INK;
            table[byte * BITS + bit] =
                is_directed ? ink * (float)(byte >> bit & 1) : (float)byte / 64;
        }
    return table;
}

static void read_image(const Branch *branch, int32_t item, float *values) {
    const Graph *graph = branch->graph;
    const uint8_t *image = graph->inputs->images +
                           (size_t)graph->nodes[branch->nodes[item]].original * PIN_IMAGE_BYTES;
    uint8_t mirroring = branch->mirrorings ? branch->mirrorings[item] : 0;
    for (int32_t y = 0; y < PIN_IMAGE_SIDE; y++)
        for (int32_t x = 0; x < PIN_IMAGE_SIDE; x++) {
            int32_t line = mirroring & BELOW ? PIN_IMAGE_SIDE - 1 - y : y;
            int32_t place = mirroring & LEFT ? PIN_IMAGE_SIDE - 1 - x : x;
            const uint8_t *pixel = image + (line * PIN_IMAGE_SIDE + place) * PIN_IMAGE_SCALES;
            for (int scale = 0; scale < PIN_IMAGE_SCALES;
                 scale++, values += channels_of_byte(branch)) {
                const float *decoded = branch->decoding + pixel[scale] * BITS;
                if (branch->is_directed)
                    memcpy(values, decoded, BITS * sizeof *values);
                else
                    *values = *decoded;
            }
        }
}

static Images convolve(Tape *tape, Images input, int group, int layer, bool shrinks) {
    Slide slide = {
        .size = 3, .stride = shrinks ? STRIDE : 1, .padding = !shrinks || input.width % STRIDE};
    return nn_convolve(tape, arena_format(&tape->arena, "conv%d.%d", group, layer), input,
                       (Convolution){FIRST_FILTERS << group, LEAKY_RELU, slide});
}

// The literal form keeps the full size in its first group, at six times the work in all.
static Images convolve_groups(Tape *tape, const Branch *branch, Images images, int first, int end) {
    for (int group = first; group < end; group++) {
        Images entry = convolve(tape, images, group, 0, group > 0 || branch->is_directed);
        tape_release(tape, images.pixels);
        images = convolve(tape, convolve(tape, entry, group, 1, false), group, 2, false);
        if (branch->is_directed)
            images.pixels = nn_add(tape, entry.pixels, images.pixels, RESIDUAL_SHARE);
    }
    return images;
}

static Tensor *early_groups(Tape *tape, const void *context, Span span) {
    const Branch *branch = context;
    Images images = {tape_tensor(tape, span.count * PIN_IMAGE_PIXELS,
                                 PIN_IMAGE_SCALES * channels_of_byte(branch)),
                     span.count, PIN_IMAGE_SIDE, PIN_IMAGE_SIDE};
    for (int32_t i = 0; i < span.count; i++)
        read_image(branch, span.first + i, tensor_row(images.pixels, i * PIN_IMAGE_PIXELS));
    return convolve_groups(tape, branch, images, 0, EARLY_GROUPS).pixels;
}

// The last hidden layer, for all of the branch's nodes.
static Tensor *describe(Tape *tape, const Branch *branch, int32_t count) {
    int32_t side = PIN_IMAGE_SIDE / (branch->is_directed ? STRIDE * STRIDE : STRIDE);
    Tensor *middle = nn_in_batches(tape, (Batches){early_groups, branch, count, side * side,
                                                   FIRST_FILTERS << (EARLY_GROUPS - 1), 1,
                                                   .stands_alone = true});
    Images images =
        convolve_groups(tape, branch, (Images){middle, count, side, side}, EARLY_GROUPS, GROUPS);
    return nn_dense(tape, "image0",
                    (Dense){2 * EMBEDDING_WIDTH, LEAKY_RELU, {nn_flatten(tape, images)}});
}

static Tensor *embed_literally(Tape *tape, const void *context, Span span) {
    Branch part = *(const Branch *)context;
    part.nodes += span.first;
    return nn_dense(tape, "image1",
                    (Dense){EMBEDDING_WIDTH, LEAKY_RELU, {describe(tape, &part, span.count)}});
}

// A row for each node and each quadrant of the layout, however the node's image is mirrored.
static Tensor *embed_mirrored(Tape *tape, const Branch *branch, int32_t count, float share) {
    Dense last = {QUADRANTS * EMBEDDING_WIDTH, LINEAR, {describe(tape, branch, count)}};
    Tensor *rows = nn_reshape(tape, nn_dense(tape, "image1", last), EMBEDDING_WIDTH);
    int32_t *places = ARENA_NEW(&tape->arena, int32_t, rows->rows);
    float *shares = ARENA_NEW(&tape->arena, float, rows->rows);
    for (int32_t row = 0; row < rows->rows; row++) {
        places[row] = row ^ branch->mirrorings[row / QUADRANTS];
        shares[row] = share;
    }
    return nn_pool(tape, rows, places, shares, rows->rows);
}

static Tensor *embed_by_quadrant(Tape *tape, const void *context, Span span) {
    Branch part = *(const Branch *)context;
    uint8_t *mirrorings = ARENA_NEW(&tape->arena, uint8_t, span.count);
    part.nodes += span.first;
    part.mirrorings = mirrorings;
    if (tape->mode == TAPE_TRAINING) {
        for (int32_t i = 0; i < span.count; i++)
            mirrorings[i] = (uint8_t)random_below(&tape->random, QUADRANTS);
        return embed_mirrored(tape, &part, span.count, 1);
    }
    Tensor *mean = NULL;
    for (int mirroring = 0; mirroring < QUADRANTS; mirroring++) {
        memset(mirrorings, mirroring, (size_t)span.count);
        Tensor *view = embed_mirrored(tape, &part, span.count, 1.0F / QUADRANTS);
        mean = mean ? nn_add(tape, mean, view, 1) : view;
    }
    return mean;
}

static bool is_directed(Model *model) {
    if (!model->source && !model_values(model, FORM))
        model_add_value(model, FORM, DIRECTED);
    return model_has_value(model, FORM, DIRECTED);
}

// Moves each end of a link from its pin's number to that pin's row for the other end's quadrant.
static void face_each_other(const Graph *graph, Embedding *embedding) {
    const Links *links = &graph->links;
    for (int32_t l = 0; l < links->count; l++) {
        Point from = graph->nodes[links->from[l]].at, to = graph->nodes[links->to[l]].at;
        int quadrant = (to.x < from.x ? LEFT : 0) + (to.y < from.y ? BELOW : 0);
        embedding->from[l] = embedding->from[l] * QUADRANTS + quadrant;
        embedding->to[l] = embedding->to[l] * QUADRANTS + (quadrant ^ (LEFT + BELOW));
    }
}

Embedding embed_images(Tape *tape, const Graph *graph) {
    const Links *links = &graph->links;
    Embedding embedding = {.from = ARENA_NEW(&tape->arena, int32_t, links->count),
                           .to = ARENA_NEW(&tape->arena, int32_t, links->count)};
    Numbering linked = numbering_new(LENGTH(graph->nodes));
    for (int32_t l = 0; l < links->count; l++) {
        embedding.from[l] = number_of(&linked, links->from[l]);
        embedding.to[l] = number_of(&linked, links->to[l]);
    }
    bool directed = is_directed(tape->model);
    if (directed)
        face_each_other(graph, &embedding);
    Branch branch = {graph, linked.things, directed, decoding_table(directed, &tape->arena)};
    embedding.vectors =
        nn_in_batches(tape, (Batches){directed ? embed_by_quadrant : embed_literally, &branch,
                                      LENGTH(linked.things), directed ? QUADRANTS : 1,
                                      EMBEDDING_WIDTH, LATE_IMAGES});
    numbering_free(&linked);
    return embedding;
}
