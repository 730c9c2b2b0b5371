#include "nn/dropout.h"

#include <string.h>
#include <sys/param.h>

#include "base/threads.h"

enum { BLOCK_SIZE = 1 << 12 };

typedef struct {
    Tensor *input, *output;
    Random random;
    float rate;
} Pass;

// The mask is drawn again for the backward pass, which is cheaper than keeping it.
VECTORISED static void add_kept(const Pass *pass, float *restrict sum, const float *restrict values,
                                size_t first, size_t count) {
    Random random = random_fork(pass->random, first);
    uint16_t draws[BLOCK_SIZE], least_kept = (uint16_t)(pass->rate * (1 << 16));
    for (size_t i = 0; i < count; i += 4) {
        uint64_t bits = random_bits(&random);
        memcpy(draws + i, &bits, sizeof bits);
    }
    float scale = 1 / (1 - pass->rate);
    for (size_t i = 0; i < count; i++)
        sum[first + i] += (draws[i] >= least_kept ? scale : 0) * values[first + i];
}

static void add_all_kept(const Pass *pass, float *sum, const float *values) {
    size_t size = tensor_size(pass->input);
#pragma omp parallel for if (size > 32 * BLOCK_SIZE)
    for (size_t first = 0; first < size; first += BLOCK_SIZE)
        add_kept(pass, sum, values, first, MIN(BLOCK_SIZE, size - first));
}

static void backward(void *context) {
    const Pass *pass = context;
    add_all_kept(pass, tensor_gradient(pass->input), pass->output->gradient);
}

Tensor *nn_dropout(Tape *tape, Tensor *input, float rate) {
    if (tape->mode != TAPE_TRAINING)
        return input;
    Pass pass = {input, tape_tensor(tape, input->rows, input->columns),
                 random_fork(tape->random, random_bits(&tape->random)), rate};
    values_clear(pass.output->value, tensor_size(input));
    add_all_kept(&pass, pass.output->value, input->value);
    if (input->wants_gradient)
        tape_remember(tape, pass.output, backward, &pass, sizeof pass);
    return pass.output;
}
