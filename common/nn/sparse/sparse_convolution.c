#include "nn/sparse/sparse_convolution.h"

#include <string.h>
#include <sys/param.h>

#include "base/threads.h"
#include "nn/image/filtering.h"
#include "nn/sparse/terms.h"

enum { SLICE_VALUES = 1 << 15 }; // fewer in its windows do not pay for a slice

typedef struct {
    Filtering layer;
    Windows windows;
} Pass;

ALWAYS_INLINE void gather(const Pass *pass, int32_t window, float *patch) {
    size_t channels = (size_t)pass->layer.input->columns, taps = (size_t)pass->windows.taps;
    const int32_t *rows = pass->windows.rows + window * taps;
    for (size_t i = 0; i < taps; i++, patch += channels)
        if (rows[i] == PADDING)
            memset(patch, 0, channels * sizeof(float));
        else
            copy_values(patch, tensor_row(pass->layer.input, rows[i]), channels);
}

ALWAYS_INLINE void scatter(const Pass *pass, int32_t window, const float *patch) {
    size_t channels = (size_t)pass->layer.input->columns, taps = (size_t)pass->windows.taps;
    const int32_t *rows = pass->windows.rows + window * taps;
    for (size_t i = 0; i < taps; i++, patch += channels)
        if (rows[i] != PADDING)
            add_values(pass->layer.input->gradient + rows[i] * channels, patch, channels);
}

// `sum` takes the gradient of the bias, then that of each filter.
VECTORISED static void backward_window(const Pass *pass, int32_t window, Term *terms, float *patch,
                                       float *sum) {
    const Filtering *layer = &pass->layer;
    size_t depth = (size_t)layer->weights->rows, filters = (size_t)layer->weights->columns;
    float *gradient = layer->output->gradient + window * filters;
    activate_backward(RELU, tensor_row(layer->output, window), gradient, filters);
    int32_t found = find_terms(gradient, filters, terms);
    if (found && layer->learns) {
        gather(pass, window, patch);
        for (const Term *term = terms; term < terms + found; term++) {
            sum[term->index] += term->value;
            add_scaled(sum + filters + term->index * depth, patch, term->value, depth);
        }
    }
    if (found && layer->input->wants_gradient) {
        memset(patch, 0, depth * sizeof(float));
        add_terms(patch, terms, found, layer->filters, depth);
        scatter(pass, window, patch);
    }
}

// A slice is a run of whole images, so no two slices add to one row of the input's gradient.
static void backward_slice(const void *context, Slice slice) {
    const Pass *pass = context;
    const Windows *windows = &pass->windows;
    Term *terms = NEW(Term, pass->layer.weights->columns);
    float *patch = values_unset(pass->layer.weights->rows);
    for (int32_t window = windows->first[slice_start(slice, windows->image_count)];
         window < windows->first[slice_end(slice, windows->image_count)]; window++)
        backward_window(pass, window, terms, patch, slice.sum);
    values_free(patch);
    free(terms);
}

static void backward(void *context) {
    Pass *pass = context;
    int32_t slice_rows = MAX(96, SLICE_VALUES / pass->layer.weights->rows / 24 * 24);
    int32_t pieces = MIN(1 + pass->layer.output->rows / slice_rows, pass->windows.image_count);
    filtering_backward(&pass->layer, backward_slice, pass, pieces, true);
}

// The terms of the input rows that one image's windows read.
typedef struct {
    int32_t first_row;
    int32_t *first; // row first_row + i has terms first[i] up to first[i + 1]
    Term *terms;
} ImageTerms;

VECTORISED static ImageTerms find_image_terms(const Pass *pass, int32_t image) {
    const Windows *windows = &pass->windows;
    size_t taps = (size_t)windows->taps, channels = (size_t)pass->layer.input->columns;
    int32_t first_row = INT32_MAX, end_row = 0;
    for (size_t i = windows->first[image] * taps; i < windows->first[image + 1] * taps; i++) {
        first_row = MIN(first_row, windows->rows[i] == PADDING ? INT32_MAX : windows->rows[i]);
        end_row = MAX(end_row, windows->rows[i] + 1);
    }
    int32_t count = MAX(0, end_row - first_row);
    ImageTerms found = {first_row, NEW(int32_t, count + 1),
                        reallocate(NULL, count * channels * sizeof(Term))};
    for (int32_t i = 0; i < count; i++)
        found.first[i + 1] =
            found.first[i] + find_terms(tensor_row(pass->layer.input, first_row + i), channels,
                                        found.terms + found.first[i]);
    return found;
}

VECTORISED static void forward_image(const Pass *pass, int32_t image) {
    const Windows *windows = &pass->windows;
    size_t taps = (size_t)windows->taps, filters = (size_t)pass->layer.weights->columns;
    ImageTerms input = find_image_terms(pass, image);
    for (int32_t window = windows->first[image]; window < windows->first[image + 1]; window++) {
        float *sums = tensor_row(pass->layer.output, window);
        copy_values(sums, pass->layer.bias->value, filters);
        for (size_t tap = 0; tap < taps; tap++) {
            int32_t row = windows->rows[window * taps + tap];
            if (row == PADDING)
                continue;
            const int32_t *first = input.first + (row - input.first_row);
            add_terms(sums, input.terms + first[0], first[1] - first[0],
                      tensor_row(pass->layer.weights, tap * pass->layer.input->columns), filters);
        }
        activate(RELU, sums, filters);
    }
    free(input.first);
    free(input.terms);
}

Tensor *nn_convolve_sparse(Tape *tape, const char *name, Tensor *input, Windows windows,
                           int32_t filters) {
    Pass pass = {
        filtering_new(tape, name, input, windows.taps, window_count(windows), filters, RELU),
        windows};
#pragma omp parallel for schedule(dynamic)
    for (int32_t image = 0; image < windows.image_count; image++)
        forward_image(&pass, image);
    filtering_remember(tape, &pass.layer, backward, &pass, sizeof pass);
    return pass.layer.output;
}
