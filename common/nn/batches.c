#include "nn/batches.h"

#include <string.h>
#include <sys/param.h>

Tensor *nn_in_batches(Tape *tape, Batches batches) {
    if (tape->mode != TAPE_SCORING)
        return batches.layers(tape, batches.context, (Span){0, batches.rows});
    Tensor *output = tape_tensor(tape, batches.rows, batches.columns);
#pragma omp parallel for schedule(dynamic)
    for (int32_t first = 0; first < batches.rows; first += batches.batch_rows) {
        Tape own = tape_open(tape->model, TAPE_SCORING);
        Span rows = {first, MIN(batches.batch_rows, batches.rows - first)};
        const Tensor *part = batches.layers(&own, batches.context, rows);
        memcpy(tensor_row(output, first), part->value, tensor_size(part) * sizeof(float));
        tape_close(&own);
    }
    return output;
}
