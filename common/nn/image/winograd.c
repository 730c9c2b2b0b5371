// A block of tiles is transformed, multiplied once for each of the 36 points, and transformed back.
// In between, a tile is 36 rows of channels, and the weights are 36 matrices.
#include "nn/image/winograd.h"

#include <sys/param.h>

#include "base/threads.h"
#include "nn/image/winograd_lines.h"
#include "nn/slices.h"
#include "nn/thin_product.h"

enum {
    TILE = 4,
    SIDE = 6,
    POINTS = SIDE * SIDE,
    POINT_ONE = SIDE + 1, // adds to every output of the tile, as a bias does
    MOST_CHANNELS = 64,   // wider layers have too few tiles to pay for transforming the weights
    BLOCK_TILES = 12,
};

typedef struct {
    Filtering layer;
    Images images;
    int32_t across, image_tiles;
    float *points; // the weights; in the backward pass, each matrix transposed
} Pass;

// A square of rows of values. Those that lie outside `inside` read as zero and are not written.
typedef struct {
    float *values;
    ptrdiff_t corner, down, across;
    uint64_t inside; // a bit for each place, SIDE to a line
} Square;

static const uint64_t WHOLE = (1ULL << POINTS) - 1;

ALWAYS_INLINE Square packed_square(float *values, int side, ptrdiff_t across) {
    return (Square){values, 0, side * across, across, WHOLE};
}

// The 6 x 6 pixels of a tile, from `margin` before its outputs.
ALWAYS_INLINE Square tile_square(const Pass *pass, float *values, ptrdiff_t channels, int32_t tile,
                                 int32_t margin) {
    int32_t width = pass->images.width, height = pass->images.height;
    int32_t image = tile / pass->image_tiles, place = tile % pass->image_tiles;
    int32_t x = place % pass->across * TILE - margin, y = place / pass->across * TILE - margin;
    uint64_t columns = (1ULL << MIN(width - x, SIDE)) - (x < 0 ? 2 : 1);
    uint64_t lines = (1ULL << MIN(height - y, SIDE) * SIDE) - (y < 0 ? 1 << SIDE : 1);
    return (Square){values, (((ptrdiff_t)image * height + y) * width + x) * channels,
                    width * channels, channels, WHOLE / ((1 << SIDE) - 1) * columns & lines};
}

ALWAYS_INLINE bool has(Square square, int y, int x) {
    return square.inside == WHOLE || square.inside >> (y * SIDE + x) & 1;
}

ALWAYS_INLINE float *at(Square square, int y, int x, float *outside) {
    return has(square, y, x) ? square.values + (square.corner + y * square.down + x * square.across)
                             : outside;
}

typedef enum { SET, ADD, ACTIVATE } Landing;

typedef struct {
    void (*along)(Line *);
    int from, to; // the sides of the squares
    Landing landing;
    float slope; // below zero, for ACTIVATE
} Transform;

ALWAYS_INLINE void land(Transform transform, float *place, float value) {
    if (transform.landing == ACTIVATE)
        *place = value > 0 ? value : transform.slope * value;
    else
        *place = transform.landing == ADD ? *place + value : value;
}

// A strip of channels is one or two vectors.
ALWAYS_INLINE void transform_line(Transform transform, float *const *from, float *const *to) {
    INDEPENDENT_TURNS
    for (int channel = 0; channel < THIN_STRIP; channel++) {
        Line line;
#pragma GCC unroll 6
        for (int i = 0; i < transform.from; i++)
            line.at[i] = from[i][channel];
        transform.along(&line);
#pragma GCC unroll 6
        for (int i = 0; i < transform.to; i++)
            land(transform, &to[i][channel], line.at[i]);
    }
}

// The transform is a constant. Unrolling the outer loops as well would overflow the registers.
ALWAYS_INLINE void transform_strip(Transform transform, Square from, Square to) {
    _Alignas(64) float lines[SIDE][SIDE][THIN_STRIP], outside[THIN_STRIP] = {0};
    float *sources[SIDE], *places[SIDE];
#pragma GCC unroll 1
    for (int y = 0; y < transform.from; y++) {
#pragma GCC unroll 6
        for (int x = 0; x < SIDE; x++) {
            sources[x] = x < transform.from ? at(from, y, x, outside) : NULL;
            places[x] = lines[x][y];
        }
        transform_line((Transform){transform.along, transform.from, transform.to, SET}, sources,
                       places);
    }
#pragma GCC unroll 1
    for (int x = 0; x < transform.to; x++) {
#pragma GCC unroll 6
        for (int y = 0; y < SIDE; y++) {
            sources[y] = lines[x][y];
            places[y] = y < transform.to ? at(to, y, x, outside) : NULL;
        }
        transform_line(transform, sources, places);
    }
}

ALWAYS_INLINE void transform_rows(Transform transform, Square from, Square to, size_t length) {
    bool is_whole = (from.inside & to.inside) == WHOLE;
    for (size_t done = 0; done < length;
         done += THIN_STRIP, from.corner += THIN_STRIP, to.corner += THIN_STRIP)
        if (is_whole) // spares the inner tiles a test for each pixel
            transform_strip(transform,
                            (Square){from.values, from.corner, from.down, from.across, WHOLE},
                            (Square){to.values, to.corner, to.down, to.across, WHOLE});
        else
            transform_strip(transform, from, to);
}

// The tiles from `first` on, transformed: as inputs, with a row of channels for each point, and as
// outputs, with a row of filters.
typedef struct {
    int32_t first, count;
    float *inputs, *outputs;
} Block;

static Block block_new(const Pass *pass) {
    return (Block){.inputs = values_unset(BLOCK_TILES * POINTS * pass->layer.input->columns),
                   .outputs = values_unset(BLOCK_TILES * POINTS * pass->layer.output->columns)};
}

static void block_free(Block *block) {
    values_free(block->inputs);
    values_free(block->outputs);
}

// Asks for the pixels that the tile below will add. A backward pass finds its inputs in no cache.
ALWAYS_INLINE void fetch_below(Square tile) {
    for (int y = SIDE; y < SIDE + TILE; y++)
        for (ptrdiff_t x = 0; x < TILE * tile.across; x += THIN_STRIP)
            __builtin_prefetch(tile.values + (tile.corner + y * tile.down + x), 0, 2);
}

VECTORISED static void enter_inputs(const Pass *pass, const Block *block, bool is_cold) {
    ptrdiff_t channels = pass->layer.input->columns;
    for (int32_t i = 0; i < block->count; i++) {
        Square tile = tile_square(pass, pass->layer.input->value, channels, block->first + i, 1);
        if (is_cold)
            fetch_below(tile);
        transform_rows((Transform){enter, SIDE, SIDE, SET}, tile,
                       packed_square(block->inputs + i * POINTS * channels, SIDE, channels),
                       channels);
    }
}

VECTORISED static void leave_outputs(const Pass *pass, const Block *block) {
    const Filtering *layer = &pass->layer;
    ptrdiff_t filters = layer->output->columns;
    float slope = activation_slope(layer->activation);
    for (int32_t i = 0; i < block->count; i++) {
        float *points = block->outputs + i * POINTS * filters;
        add_values(points + POINT_ONE * filters, layer->bias->value, filters);
        transform_rows(
            (Transform){leave, SIDE, TILE, ACTIVATE, slope}, packed_square(points, SIDE, filters),
            tile_square(pass, layer->output->value, filters, block->first + i, 0), filters);
    }
}

VECTORISED static void enter_gradients(const Pass *pass, const Block *block, float *bias) {
    ptrdiff_t filters = pass->layer.output->columns;
    for (int32_t i = 0; i < block->count; i++) {
        float *points = block->outputs + i * POINTS * filters;
        transform_rows(
            (Transform){leave_transposed, TILE, SIDE, SET},
            tile_square(pass, pass->layer.output->gradient, filters, block->first + i, 0),
            packed_square(points, SIDE, filters), filters);
        add_values(bias, points + POINT_ONE * filters, filters);
    }
}

VECTORISED static void leave_gradients(const Pass *pass, const Block *block) {
    ptrdiff_t channels = pass->layer.input->columns;
    for (int32_t i = 0; i < block->count; i++)
        transform_rows(
            (Transform){enter_transposed, SIDE, SIDE, ADD},
            packed_square(block->inputs + i * POINTS * channels, SIDE, channels),
            tile_square(pass, pass->layer.input->gradient, channels, block->first + i, 1),
            channels);
}

// For each point: `to` = `from` times that point's matrix of the pass.
static void multiply_points(const Pass *pass, int32_t tiles, const float *from, int64_t depth,
                            float *to, int64_t columns) {
    thin_products((Series){POINTS, columns, depth, depth * columns},
                  (Product){tiles, columns, depth, to, POINTS * columns},
                  (Operand){from, POINTS * depth}, (Operand){pass->points, columns});
}

// `sum` takes the gradient of the bias, then that of each point's matrix.
static void backward_block(const Pass *pass, const Block *block, float *sum) {
    const Filtering *layer = &pass->layer;
    int64_t channels = layer->input->columns, filters = layer->output->columns;
    enter_gradients(pass, block, sum);
    if (layer->learns) {
        enter_inputs(pass, block, true);
        thin_products(
            (Series){POINTS, channels * filters, channels, filters},
            (Product){channels, filters, block->count, sum + filters, filters, .adds = true},
            (Operand){block->inputs, POINTS * channels, true},
            (Operand){block->outputs, POINTS * filters});
    }
    if (layer->input->wants_gradient) {
        multiply_points(pass, block->count, block->outputs, filters, block->inputs, channels);
        leave_gradients(pass, block);
    }
}

// A slice is a run of whole images, so no two slices add to one row of the input's gradient.
static void backward_slice(const void *context, Slice slice) {
    const Pass *pass = context;
    const Tensor *output = pass->layer.output;
    int32_t end = slice_end(slice, pass->images.count) * pass->image_tiles;
    size_t image_size = tensor_size(output) / pass->images.count;
    size_t ready = (size_t)slice_start(slice, pass->images.count);
    Block block = block_new(pass);
    for (block.first = (int32_t)ready * pass->image_tiles; block.first < end;
         block.first += BLOCK_TILES) {
        block.count = MIN(BLOCK_TILES, end - block.first);
        for (; (int32_t)ready * pass->image_tiles < block.first + block.count; ready++)
            activate_backward(pass->layer.activation, output->value + ready * image_size,
                              output->gradient + ready * image_size, image_size);
        backward_block(pass, &block, slice.sum);
    }
    block_free(&block);
}

VECTORISED static float *spread_weights(const Tensor *weights) {
    size_t size = tensor_size(weights) / 9;
    float *points = values_unset(POINTS * size);
    transform_rows((Transform){spread, 3, SIDE, SET}, packed_square(weights->value, 3, size),
                   packed_square(points, SIDE, size), size);
    return points;
}

VECTORISED static void add_to_weights(Tensor *weights, float *points) {
    size_t size = tensor_size(weights) / 9;
    transform_rows((Transform){spread_transposed, SIDE, 3, ADD}, packed_square(points, SIDE, size),
                   packed_square(tensor_gradient(weights), 3, size), size);
}

static void backward(void *context) {
    Pass *pass = context;
    const Filtering *layer = &pass->layer;
    size_t channels = (size_t)layer->input->columns, filters = (size_t)layer->output->columns;
    float *points = spread_weights(layer->weights);
    pass->points = values_unset(POINTS * channels * filters);
    for (size_t first = 0; first < POINTS * channels * filters; first += channels * filters)
        transpose(pass->points + first, points + first, channels, filters);
    values_free(points);
    tensor_gradient(layer->input);
    int32_t blocks = 1 + pass->images.count * pass->image_tiles / BLOCK_TILES;
    float *sum = sum_slices(backward_slice, pass, MIN(blocks / 3, pass->images.count),
                            (1 + POINTS * channels) * filters);
    if (layer->learns) {
        tensor_add_gradient(layer->bias, sum);
        add_to_weights(layer->weights, sum + filters);
    }
    values_free(sum);
    values_free(pass->points);
}

static bool is_thin(int32_t columns) {
    return columns % THIN_STRIP == 0 && columns <= MOST_CHANNELS;
}

bool winograd_suits(const Filtering *layer, Slide slide) {
    return slide.size == 3 && slide.stride == 1 && slide.padding == 1 &&
           is_thin(layer->input->columns) && is_thin(layer->output->columns);
}

void winograd_convolve(Tape *tape, Filtering layer, Images input) {
    Pass pass = {layer, input, howmany(input.width, TILE), .points = spread_weights(layer.weights)};
    pass.image_tiles = pass.across * howmany(input.height, TILE);
    int32_t tiles = input.count * pass.image_tiles;
#pragma omp parallel if (tiles > 2 * BLOCK_TILES)
    {
        Block block = block_new(&pass);
#pragma omp for schedule(guided)
        for (int32_t first = 0; first < tiles; first += BLOCK_TILES) {
            block.first = first;
            block.count = MIN(BLOCK_TILES, tiles - first);
            enter_inputs(&pass, &block, false);
            multiply_points(&pass, block.count, block.inputs, layer.input->columns, block.outputs,
                            layer.output->columns);
            leave_outputs(&pass, &block);
        }
        block_free(&block);
    }
    values_free(pass.points);
    filtering_remember(tape, &layer, backward, &pass, sizeof pass);
}
