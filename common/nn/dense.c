#include "nn/dense.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "base/prefetch.h"
#include "base/threads.h"
#include "nn/lanes.h"
#include "nn/matrix_product.h"
#include "nn/slices.h"

enum {
    BLOCK_ROWS = 512, // every step of a block finds its rows still in the cache
    WIDE_LAYER = 128,
    WIDE_BLOCK_ROWS = 120, // a few hundred rows of one are worth sharing out
    MANY_BLOCKS = 8,
    ROWS_AHEAD = 8,
};

typedef struct {
    Dense layer;
    int input_count, lookup_count;
    Tensor *weights[DENSE_INPUTS], *bias;
    Tensor *output;
    Tensor *activated; // the output before the residual, if gradients need it
    bool learns;
} Pass;

typedef struct {
    int32_t first, count;
} Block;

static int32_t block_rows(const Pass *pass) {
    return pass->layer.width < WIDE_LAYER ? BLOCK_ROWS : WIDE_BLOCK_ROWS;
}

static int32_t block_count(const Pass *pass) {
    return howmany(pass->output->rows, block_rows(pass));
}

static Block block_at(const Pass *pass, int32_t index) {
    int32_t first = index * block_rows(pass);
    return (Block){first, MIN(block_rows(pass), pass->output->rows - first)};
}

VECTORISED static void forward_block(const Pass *pass, Block block) {
    const Dense *layer = &pass->layer;
    size_t width = (size_t)layer->width, size = (size_t)block.count * width;
    float *sums = tensor_row(pass->output, block.first);
    for (int32_t row = 0; pass->lookup_count > 0 && row < block.count; row++) {
        copy_values(sums + row * width, pass->bias->value, width);
        for (int k = 0; k < pass->lookup_count; k++) {
            const Lookup *lookup = &layer->lookups[k];
            const float *found = tensor_row(lookup->table, lookup->index[block.first + row]);
            int32_t ahead =
                lookup->index[MIN(block.first + row + ROWS_AHEAD, pass->output->rows - 1)];
            prefetch_bytes(tensor_row(lookup->table, ahead), width * sizeof(float));
            add_values(sums + row * width, found, width);
        }
    }
    for (int k = 0; k < pass->input_count; k++) {
        const Tensor *input = layer->inputs[k];
        matrix_product((Product){block.count, layer->width, input->columns, sums, layer->width,
                                 .adds = k > 0 || pass->lookup_count > 0, pass->bias->value},
                       (Operand){tensor_row(input, block.first), input->columns},
                       (Operand){pass->weights[k]->value, layer->width});
    }
    activate(layer->activation, sums, size);
    if (pass->activated != pass->output)
        memcpy(tensor_row(pass->activated, block.first), sums, size * sizeof(float));
    if (layer->residual)
        add_scaled(sums, tensor_row(layer->residual, block.first), 1, size);
}

// `partial` takes the gradients of the bias and of each input's weights, one after another.
VECTORISED static void backward_block(const Pass *pass, Block block, float *partial) {
    const Dense *layer = &pass->layer;
    size_t width = (size_t)layer->width, size = (size_t)block.count * width;
    float *gradient = pass->output->gradient + block.first * width;
    if (layer->residual && layer->residual->wants_gradient)
        add_scaled(layer->residual->gradient + block.first * width, gradient, 1, size);
    activate_backward(layer->activation, tensor_row(pass->activated, block.first), gradient, size);
    for (int32_t row = 0; row < block.count; row++)
        add_values(partial, gradient + row * width, width);
    partial += width;
    for (int k = 0; k < pass->input_count; k++) {
        const Tensor *input = layer->inputs[k];
        if (input->wants_gradient)
            matrix_product((Product){block.count, input->columns, layer->width,
                                     input->gradient + (size_t)block.first * input->columns,
                                     input->columns, .adds = true},
                           (Operand){gradient, layer->width},
                           (Operand){pass->weights[k]->value, layer->width, true});
        if (!pass->learns)
            continue;
        matrix_product((Product){input->columns, layer->width, block.count, partial, layer->width,
                                 .adds = true},
                       (Operand){tensor_row(input, block.first), input->columns, true},
                       (Operand){gradient, layer->width});
        partial += tensor_size(pass->weights[k]);
    }
}

// A thread gets the rows that it had in the forward pass, which its cache may still hold.
static void backward_slice(const void *context, Slice slice) {
    const Pass *pass = context;
    int32_t blocks = block_count(pass);
    for (int32_t i = slice_start(slice, blocks); i < slice_end(slice, blocks); i++)
        backward_block(pass, block_at(pass, i), slice.sum);
}

static void add_partial(const Pass *pass, const float *partial) {
    for (int k = -1; k < pass->input_count; k++) {
        Tensor *weights = k < 0 ? pass->bias : pass->weights[k];
        tensor_add_gradient(weights, partial);
        partial += tensor_size(weights);
    }
}

VECTORISED static void backward_lookup(const Lookup *lookup, const Tensor *output) {
    float *table = lookup->table->gradient;
    size_t width = (size_t)output->columns;
    for (int32_t row = 0; table && row < output->rows; row++)
        add_values(table + lookup->index[row] * width, output->gradient + row * width, width);
}

// A thread a table, so no two add to one row.
static void backward_lookups(const Pass *pass) {
    const Lookup *lookups = pass->layer.lookups;
    bool is_shared_out = pass->lookup_count > 1 && block_count(pass) > MANY_BLOCKS;
    for (int k = 0; k < pass->lookup_count; k++) {
        tensor_gradient(lookups[k].table);
        for (int other = 0; other < k; other++)
            is_shared_out &= lookups[other].table != lookups[k].table;
    }
#pragma omp parallel for if (is_shared_out)
    for (int k = 0; k < pass->lookup_count; k++)
        backward_lookup(&lookups[k], pass->output);
}

static void backward(void *context) {
    const Pass *pass = context;
    size_t partial_size = tensor_size(pass->bias);
    for (int k = 0; k < pass->input_count; k++) {
        tensor_gradient(pass->layer.inputs[k]);
        partial_size += pass->learns ? tensor_size(pass->weights[k]) : 0;
    }
    if (pass->layer.residual)
        tensor_gradient(pass->layer.residual);

    float *sum = sum_slices(backward_slice, pass, block_count(pass), partial_size);
    if (pass->learns)
        add_partial(pass, sum);
    values_free(sum);
    backward_lookups(pass);
}

// He's initialisation, damped on residual branches so that deep stacks start near the identity.
static float initial_deviation(const Pass *pass) {
    const Dense *layer = &pass->layer;
    int32_t fan_in = 0;
    for (int k = 0; k < pass->input_count; k++)
        fan_in += layer->inputs[k]->columns;
    float gain = (layer->activation == LINEAR ? 1.0F : 2.0F) * (layer->residual ? 0.1F : 1.0F);
    return sqrtf(gain / (float)fan_in / (float)(1 + pass->lookup_count));
}

Tensor *nn_dense(Tape *tape, const char *name, Dense layer) {
    Pass pass = {.layer = layer, .learns = tape->mode == TAPE_TRAINING};
    while (pass.input_count < DENSE_INPUTS && layer.inputs[pass.input_count])
        pass.input_count++;
    while (pass.lookup_count < DENSE_LOOKUPS && layer.lookups[pass.lookup_count].table)
        pass.lookup_count++;
    for (int k = 0; k < pass.input_count; k++)
        pass.weights[k] =
            model_weights(tape->model, arena_format(&tape->arena, "%s.%d", name, k),
                          layer.inputs[k]->columns, layer.width, initial_deviation(&pass));
    pass.bias =
        model_weights(tape->model, arena_format(&tape->arena, "%s.bias", name), 1, layer.width, 0);

    int32_t rows = layer.inputs[0]->rows;
    pass.activated = pass.output = tape_tensor(tape, rows, layer.width);
    if (layer.residual && layer.activation != LINEAR && tape->mode != TAPE_SCORING)
        pass.activated = tape_tensor(tape, rows, layer.width);
    int32_t blocks = block_count(&pass);
#pragma omp parallel for if (blocks > 3)
    for (int32_t i = 0; i < blocks; i++)
        forward_block(&pass, block_at(&pass, i));
    tape_remember(tape, pass.output, backward, &pass, sizeof pass);
    return pass.output;
}
