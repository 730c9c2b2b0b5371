// Windows are copied into the rows of a matrix, a cache's worth at a time, and multiplied.
// Sparse ones are taken one by one, term by term.
#include "nn/convolution.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "base/threads.h"
#include "nn/kernels.h"
#include "nn/lanes.h"
#include "nn/terms.h"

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
    bool sparse, learns;
    float *filters; // for the backward pass: the weights with a row a filter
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

// `partial` takes the gradient of the bias, then that of each filter.
VECTORISED static void backward_block(const Pass *pass, int32_t first, int32_t count,
                                      float *patches, float *partial) {
    int32_t depth = pass->weights->rows, filters = pass->weights->columns;
    float *gradient = pass->output->gradient + (size_t)first * filters;
    if (pass->learns) {
        for (int32_t row = 0; row < count; row++)
            add_values(partial, gradient + row * filters, filters);
        gather(pass, first, count, patches);
        matrix_product(filters, depth, count, (Operand){gradient, filters, true},
                       (Operand){patches, depth}, 1, partial + filters, depth);
    }
    if (pass->input->wants_gradient) {
        matrix_product(count, depth, filters, (Operand){gradient, filters},
                       (Operand){pass->filters, depth}, 0, patches, depth);
        scatter(pass, first, count, patches);
    }
}

VECTORISED static void backward_sparse_block(const Pass *pass, int32_t first, int32_t count,
                                             float *patch, float *partial) {
    size_t depth = (size_t)pass->weights->rows, filters = (size_t)pass->weights->columns;
    Term *terms = NEW(Term, filters);
    for (int32_t row = first; row < first + count; row++) {
        int32_t found = find_terms(pass->output->gradient + row * filters, filters, terms);
        if (found && pass->learns) {
            gather(pass, row, 1, patch);
            for (const Term *term = terms; term < terms + found; term++) {
                partial[term->index] += term->value;
                add_scaled(partial + filters + term->index * depth, patch, term->value, depth);
            }
        }
        if (found && pass->input->wants_gradient) {
            memset(patch, 0, depth * sizeof(float));
            add_terms(patch, terms, found, pass->filters, depth);
            scatter(pass, row, 1, patch);
        }
    }
    free(terms);
}

static float *new_patches(const Pass *pass) {
    return values_unset((size_t)pass->block_rows * pass->weights->rows);
}

// A slice is a run of whole images, so no two slices add to one row of the input's gradient.
static void backward_slice(const Pass *pass, int32_t slice, int32_t slices, float *partial) {
    const Windows *windows = &pass->windows;
    int32_t end = windows->first[(slice + 1) * windows->image_count / slices];
    size_t filters = (size_t)pass->weights->columns;
    float *patches = new_patches(pass);
    for (int32_t first = windows->first[slice * windows->image_count / slices]; first < end;
         first += pass->block_rows) {
        int32_t count = MIN(pass->block_rows, end - first);
        activate_backward(pass->activation, tensor_row(pass->output, first),
                          pass->output->gradient + first * filters, count * filters);
        (pass->sparse ? backward_sparse_block : backward_block)(pass, first, count, patches,
                                                                partial);
    }
    free(patches);
}

// `from` has `rows` and `columns`.
static void add_transposed(float *sum, const float *from, size_t rows, size_t columns) {
    for (size_t column = 0; column < columns; column++)
        for (size_t row = 0; row < rows; row++)
            *sum++ += from[row * columns + column];
}

static void backward(void *context) {
    Pass *pass = context;
    size_t depth = (size_t)pass->weights->rows, filters = (size_t)pass->weights->columns;
    size_t partial_size = pass->learns ? (1 + depth) * filters : 0;
    int32_t blocks = 1 + pass->output->rows / pass->block_rows;
    int32_t slices = MIN(MOST_SLICES, MIN(blocks, pass->windows.image_count));
    float *partials = values_new(partial_size * slices);
    pass->filters = values_new(depth * filters);
    add_transposed(pass->filters, pass->weights->value, depth, filters);
    tensor_gradient(pass->input);
#pragma omp parallel for schedule(dynamic) if (slices > 1)
    for (int32_t slice = 0; slice < slices; slice++)
        backward_slice(pass, slice, slices, partials + slice * partial_size);
    for (int32_t slice = 1; slice < slices; slice++)
        add_values(partials, partials + slice * partial_size, partial_size);
    if (pass->learns) {
        add_values(tensor_gradient(pass->bias), partials, filters);
        add_transposed(tensor_gradient(pass->weights), partials + filters, filters, depth);
    }
    free(pass->filters);
    free(partials);
}

static Pass begin_pass(Tape *tape, const char *name, Pass pass, int32_t filters) {
    int32_t depth = pass.windows.taps * pass.input->columns;
    float deviation = sqrtf((pass.activation == LINEAR ? 1.0F : 2.0F) / (float)depth);
    pass.learns = tape->mode == TAPE_TRAINING;
    pass.weights = model_weights(tape->model, name, depth, filters, deviation);
    pass.bias =
        model_weights(tape->model, arena_format(&tape->arena, "%s.bias", name), 1, filters, 0);
    pass.output = tape_tensor(tape, window_count(pass.windows), filters);
    pass.block_rows = MAX(LEAST_BLOCK_ROWS, BLOCK_VALUES / depth / 24 * 24);
    if (pass.learns || pass.input->wants_gradient)
        tape_remember(tape, pass.output, backward, &pass, sizeof pass);
    return pass;
}

Images nn_convolve(Tape *tape, const char *name, Images input, Convolution layer) {
    Images output;
    Windows windows = slide_windows(tape, input, layer.slide, &output);
    Pass pass =
        begin_pass(tape, name, (Pass){windows, layer.activation, input.pixels}, layer.filters);
    output.pixels = pass.output;
#pragma omp parallel if (pass.output->rows > 2 * pass.block_rows)
    {
        float *patches = new_patches(&pass);
#pragma omp for schedule(dynamic)
        for (int32_t first = 0; first < pass.output->rows; first += pass.block_rows)
            forward_block(&pass, first, patches);
        free(patches);
    }
    return output;
}

// The terms of the input rows that one image's windows read.
typedef struct {
    int32_t first_row;
    int32_t *first; // row first_row + i has terms first[i] up to first[i + 1]
    Term *terms;
} ImageTerms;

VECTORISED static ImageTerms find_image_terms(const Pass *pass, int32_t image) {
    const Windows *windows = &pass->windows;
    size_t taps = (size_t)windows->taps, channels = (size_t)pass->input->columns;
    int32_t first_row = INT32_MAX, end_row = 0;
    for (size_t i = windows->first[image] * taps; i < windows->first[image + 1] * taps; i++) {
        first_row = MIN(first_row, windows->rows[i] == PADDING ? INT32_MAX : windows->rows[i]);
        end_row = MAX(end_row, windows->rows[i] + 1);
    }
    int32_t count = MAX(0, end_row - first_row);
    ImageTerms found = {first_row, NEW(int32_t, count + 1),
                        reallocate(NULL, count * channels * sizeof(Term))};
    for (int32_t i = 0; i < count; i++)
        found.first[i + 1] = found.first[i] + find_terms(tensor_row(pass->input, first_row + i),
                                                         channels, found.terms + found.first[i]);
    return found;
}

VECTORISED static void forward_sparse_image(const Pass *pass, int32_t image) {
    const Windows *windows = &pass->windows;
    size_t taps = (size_t)windows->taps, filters = (size_t)pass->weights->columns;
    ImageTerms input = find_image_terms(pass, image);
    for (int32_t window = windows->first[image]; window < windows->first[image + 1]; window++) {
        float *sums = tensor_row(pass->output, window);
        copy_values(sums, pass->bias->value, filters);
        for (size_t tap = 0; tap < taps; tap++) {
            int32_t row = windows->rows[window * taps + tap];
            if (row == PADDING)
                continue;
            const int32_t *first = input.first + (row - input.first_row);
            add_terms(sums, input.terms + first[0], first[1] - first[0],
                      tensor_row(pass->weights, tap * pass->input->columns), filters);
        }
        activate(RELU, sums, filters);
    }
    free(input.first);
    free(input.terms);
}

Tensor *nn_convolve_sparse(Tape *tape, const char *name, Tensor *input, Windows windows,
                           int32_t filters) {
    Pass pass = begin_pass(tape, name, (Pass){windows, RELU, input, .sparse = true}, filters);
#pragma omp parallel for schedule(dynamic)
    for (int32_t image = 0; image < windows.image_count; image++)
        forward_sparse_image(&pass, image);
    return pass.output;
}
