#include "nn/rows.h"

#include <string.h>
#include <sys/param.h>

#include "base/threads.h"
#include "nn/lanes.h"

// Gathering and pooling are each other's transpose, so one loop serves both, forward and backward.
typedef struct {
    Tensor *input, *output;
    int32_t count;
    const int32_t *input_row, *output_row; // NULL stands for 0, 1, 2 and so on
    const float *share;                    // NULL stands for ones
} Moves;

// Where the rows go and come from, in one direction.
typedef struct {
    float *to;
    const int32_t *to_row;
    const float *from;
    const int32_t *from_row;
} Route;

enum { MANY_MOVES = 1 << 13 };

VECTORISED static void add_band(const Moves *moves, Route route, int32_t first, int32_t end) {
    size_t width = (size_t)moves->input->columns;
    for (int32_t i = 0; i < moves->count; i++) {
        int32_t row = route.to_row ? route.to_row[i] : i;
        if (row >= first && row < end)
            add_scaled(route.to + row * width,
                       route.from + (route.from_row ? route.from_row[i] : i) * width,
                       moves->share ? moves->share[i] : 1, width);
    }
}

// Each thread does the moves into its own band of the `rows`, so none shares a row.
static void add_rows(const Moves *moves, Route route, int32_t rows) {
    int32_t bands = moves->count > MANY_MOVES ? threads_count() : 1, height = howmany(rows, bands);
#pragma omp parallel for if (bands > 1)
    for (int32_t band = 0; band < bands; band++)
        add_band(moves, route, band * height, (band + 1) * height);
}

static void backward(void *context) {
    const Moves *moves = context;
    add_rows(moves,
             (Route){tensor_gradient(moves->input), moves->input_row, moves->output->gradient,
                     moves->output_row},
             moves->input->rows);
}

static Tensor *move_rows(Tape *tape, Moves moves, int32_t rows) {
    moves.output = tape_tensor(tape, rows, moves.input->columns);
    values_clear(moves.output->value, tensor_size(moves.output));
    add_rows(&moves,
             (Route){moves.output->value, moves.output_row, moves.input->value, moves.input_row},
             rows);
    if (moves.input->wants_gradient)
        tape_remember(tape, moves.output, backward, &moves, sizeof moves);
    return moves.output;
}

Tensor *nn_gather(Tape *tape, Tensor *input, const int32_t *index, int32_t rows) {
    return move_rows(tape, (Moves){input, .count = rows, .input_row = index}, rows);
}

Tensor *nn_pool(Tape *tape, Tensor *input, const int32_t *index, const float *share, int32_t rows) {
    Moves moves = {input, .count = input->rows, .output_row = index, .share = share};
    return move_rows(tape, moves, rows);
}

// Value by value, whatever the shapes. `second` may be NULL.
typedef struct {
    Tensor *first, *second, *output;
    float share;
} Addition;

VECTORISED static void addition_backward(void *context) {
    const Addition *sum = context;
    size_t size = tensor_size(sum->output);
    if (sum->first->wants_gradient)
        add_values(tensor_gradient(sum->first), sum->output->gradient, size);
    if (sum->second && sum->second->wants_gradient)
        add_scaled(tensor_gradient(sum->second), sum->output->gradient, sum->share, size);
}

VECTORISED static Tensor *add_up(Tape *tape, Addition sum, int32_t columns) {
    size_t size = tensor_size(sum.first);
    sum.output = tape_tensor(tape, (int32_t)(size / (size_t)columns), columns);
    memcpy(sum.output->value, sum.first->value, size * sizeof(float));
    if (sum.second)
        add_scaled(sum.output->value, sum.second->value, sum.share, size);
    if (sum.first->wants_gradient || (sum.second && sum.second->wants_gradient))
        tape_remember(tape, sum.output, addition_backward, &sum, sizeof sum);
    return sum.output;
}

Tensor *nn_add(Tape *tape, Tensor *first, Tensor *second, float share) {
    return add_up(tape, (Addition){first, second, .share = share}, first->columns);
}

Tensor *nn_reshape(Tape *tape, Tensor *input, int32_t columns) {
    return add_up(tape, (Addition){input}, columns);
}
