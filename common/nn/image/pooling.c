#include "nn/image/pooling.h"

#include "base/threads.h"
#include "nn/lanes.h"
#include "nn/rows.h"

typedef struct {
    Tensor *input, *output;
    Windows windows;
} Pass;

VECTORISED static void take_largest(const Pass *pass, int32_t first, int32_t end) {
    int32_t channels = pass->input->columns, taps = pass->windows.taps;
    for (int32_t window = first; window < end; window++) {
        const int32_t *rows = pass->windows.rows + (size_t)window * taps;
        float *largest = tensor_row(pass->output, window);
        int32_t last = PADDING;
        for (int32_t tap = 0; tap < taps; tap++) {
            if (rows[tap] == PADDING || rows[tap] == last)
                continue;
            if (last == PADDING)
                copy_values(largest, tensor_row(pass->input, rows[tap]), channels);
            else
                raise_values(largest, tensor_row(pass->input, rows[tap]), channels);
            last = rows[tap];
        }
    }
}

// Moves `gradient` to `taken` in the channels where this tap holds the largest value.
ALWAYS_INLINE void take_gradient(float *restrict taken, float *restrict gradient,
                                 const float *restrict values, const float *restrict largest,
                                 int32_t channels) {
    for (int32_t c = 0; c < channels; c++) {
        float share = values[c] == largest[c] ? gradient[c] : 0;
        taken[c] += share;
        gradient[c] -= share;
    }
}

VECTORISED static void route_gradient(const Pass *pass, int32_t first, int32_t end) {
    size_t channels = (size_t)pass->input->columns, taps = (size_t)pass->windows.taps;
    for (int32_t window = first; window < end; window++) {
        const int32_t *rows = pass->windows.rows + window * taps;
        for (size_t tap = 0; tap < taps; tap++)
            if (rows[tap] != PADDING)
                take_gradient(pass->input->gradient + rows[tap] * channels,
                              pass->output->gradient + window * channels,
                              tensor_row(pass->input, rows[tap]), tensor_row(pass->output, window),
                              pass->input->columns);
    }
}

static void for_each_image(const Pass *pass, void (*work)(const Pass *, int32_t, int32_t)) {
#pragma omp parallel for schedule(dynamic) if (pass->windows.image_count > 1)
    for (int32_t image = 0; image < pass->windows.image_count; image++)
        work(pass, pass->windows.first[image], pass->windows.first[image + 1]);
}

static void pool_backward(void *context) {
    const Pass *pass = context;
    tensor_gradient(pass->input);
    for_each_image(pass, route_gradient);
}

Tensor *nn_max_windows(Tape *tape, Tensor *input, Windows windows) {
    Pass pass = {input, tape_tensor(tape, window_count(windows), input->columns), windows};
    for_each_image(&pass, take_largest);
    if (input->wants_gradient)
        tape_remember(tape, pass.output, pool_backward, &pass, sizeof pass);
    return pass.output;
}

Tensor *nn_flatten(Tape *tape, Images input) {
    return nn_reshape(tape, input.pixels, input.height * input.width * input.pixels->columns);
}
