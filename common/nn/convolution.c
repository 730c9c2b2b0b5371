// Windows are copied into the rows of a matrix, a cache's worth at a time, and multiplied.
#include "nn/convolution.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "base/threads.h"
#include "nn/kernels.h"
#include "nn/lanes.h"

enum {
    BLOCK_VALUES = 1 << 15,
    LEAST_BLOCK_ROWS = 96,
    MOST_SLICES = 8, // partial sums of the weights' gradient
};

typedef struct {
    Windows windows;
    Activation activation;
    Tensor *input, *weights, *bias, *output;
    int32_t block_rows;
    bool learns;
} Pass;

VECTORISED static void gather(const Pass *pass, int32_t first, int32_t count, float *patches) {
    size_t channels = (size_t)pass->input->columns, taps = (size_t)pass->windows.taps;
    const int32_t *rows = pass->windows.rows + first * taps;
    const float *input = pass->input->value;
    for (size_t i = 0; i < count * taps; i++, patches += channels)
        if (rows[i] == PADDING)
            memset(patches, 0, channels * sizeof(float));
        else
            copy_values(patches, input + rows[i] * channels, channels);
}

VECTORISED static void scatter(const Pass *pass, int32_t first, int32_t count,
                               const float *patches) {
    size_t channels = (size_t)pass->input->columns, taps = (size_t)pass->windows.taps;
    const int32_t *rows = pass->windows.rows + first * taps;
    float *gradient = pass->input->gradient;
    for (size_t i = 0; i < count * taps; i++, patches += channels)
        if (rows[i] != PADDING)
            add_values(gradient + rows[i] * channels, patches, channels);
}

VECTORISED static void forward_block(const Pass *pass, int32_t first, float *patches) {
    int32_t count = MIN(pass->block_rows, pass->output->rows - first);
    int32_t depth = pass->weights->rows, filters = pass->weights->columns;
    float *sums = tensor_row(pass->output, first);
    for (int32_t row = 0; row < count; row++)
        copy_values(sums + row * filters, pass->bias->value, filters);
    gather(pass, first, count, patches);
    matrix_product(count, filters, depth, (Operand){patches, depth},
                   (Operand){pass->weights->value, filters}, 1, sums, filters);
    activate(pass->activation, sums, (size_t)count * filters);
}

// `partial` takes the gradient of the bias, then that of the weights.
VECTORISED static void backward_block(const Pass *pass, int32_t first, int32_t count,
                                      float *patches, float *partial) {
    int32_t depth = pass->weights->rows, filters = pass->weights->columns;
    float *gradient = pass->output->gradient + (size_t)first * filters;
    activate_backward(pass->activation, tensor_row(pass->output, first), gradient,
                      (size_t)count * filters);
    if (pass->learns) {
        for (int32_t row = 0; row < count; row++)
            add_values(partial, gradient + row * filters, filters);
        gather(pass, first, count, patches);
        matrix_product(depth, filters, count, (Operand){patches, depth, true},
                       (Operand){gradient, filters}, 1, partial + filters, filters);
    }
    if (pass->input->wants_gradient) {
        matrix_product(count, depth, filters, (Operand){gradient, filters},
                       (Operand){pass->weights->value, filters, true}, 0, patches, depth);
        scatter(pass, first, count, patches);
    }
}

static float *new_patches(const Pass *pass) {
    return reallocate(NULL, (size_t)pass->block_rows * pass->weights->rows * sizeof(float));
}

// A slice is a run of whole images, so no two slices add to one row of the input's gradient.
static void backward_slice(const Pass *pass, int32_t slice, int32_t slices, float *partial) {
    const Windows *windows = &pass->windows;
    int32_t end = windows->first[(slice + 1) * windows->image_count / slices];
    float *patches = new_patches(pass);
    for (int32_t first = windows->first[slice * windows->image_count / slices]; first < end;
         first += pass->block_rows)
        backward_block(pass, first, MIN(pass->block_rows, end - first), patches, partial);
    free(patches);
}

static void backward(void *context) {
    const Pass *pass = context;
    size_t bias_size = tensor_size(pass->bias), weights_size = tensor_size(pass->weights);
    size_t partial_size = pass->learns ? bias_size + weights_size : 0;
    int32_t blocks = 1 + pass->output->rows / pass->block_rows;
    int32_t slices = MIN(MOST_SLICES, MIN(blocks, pass->windows.image_count));
    float *partials = NEW(float, partial_size *slices);
    tensor_gradient(pass->input);
#pragma omp parallel for schedule(dynamic) if (slices > 1)
    for (int32_t slice = 0; slice < slices; slice++)
        backward_slice(pass, slice, slices, partials + slice * partial_size);
    for (int32_t slice = 0; pass->learns && slice < slices; slice++) {
        const float *partial = partials + slice * partial_size;
        add_values(tensor_gradient(pass->bias), partial, bias_size);
        add_values(tensor_gradient(pass->weights), partial + bias_size, weights_size);
    }
    free(partials);
}

Tensor *nn_convolve_windows(Tape *tape, const char *name, Tensor *input, Windows windows,
                            int32_t filters, Activation activation) {
    int32_t depth = windows.taps * input->columns, count = window_count(windows);
    float deviation = sqrtf((activation == LINEAR ? 1.0F : 2.0F) / (float)depth);
    Pass pass = {windows, activation, input, .learns = tape->mode == TAPE_TRAINING};
    pass.weights = model_weights(tape->model, name, depth, filters, deviation);
    pass.bias =
        model_weights(tape->model, arena_format(&tape->arena, "%s.bias", name), 1, filters, 0);
    pass.output = tape_tensor(tape, count, filters);
    pass.block_rows = MAX(LEAST_BLOCK_ROWS, BLOCK_VALUES / depth / 24 * 24);
#pragma omp parallel if (count > 2 * pass.block_rows)
    {
        float *patches = new_patches(&pass);
#pragma omp for schedule(dynamic)
        for (int32_t first = 0; first < count; first += pass.block_rows)
            forward_block(&pass, first, patches);
        free(patches);
    }
    if (pass.learns || input->wants_gradient)
        tape_remember(tape, pass.output, backward, &pass, sizeof pass);
    return pass.output;
}

Images nn_convolve(Tape *tape, const char *name, Images input, Convolution layer) {
    Images output;
    Windows windows = slide_windows(tape, input, layer.slide, &output);
    output.pixels =
        nn_convolve_windows(tape, name, input.pixels, windows, layer.filters, layer.activation);
    return output;
}
