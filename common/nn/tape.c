#include "nn/tape.h"

#include <string.h>

Tape tape_open(Model *model, TapeMode mode) {
    return (Tape){.model = model, .mode = mode};
}

void tape_close(Tape *tape) {
    for (int32_t i = 0; i < LENGTH(tape->inner); i++)
        tape_close(tape->inner[i]);
    arrfree(tape->inner);
    for (int32_t i = 0; i < LENGTH(tape->tensors); i++)
        tensor_clear(tape->tensors[i]);
    arrfree(tape->tensors);
    arrfree(tape->steps);
    arena_free(&tape->arena);
}

Tensor *tape_tensor(Tape *tape, int32_t rows, int32_t columns) {
    Tensor *tensor = ARENA_NEW(&tape->arena, Tensor, 1);
    *tensor = (Tensor){.rows = rows, .columns = columns};
    tensor->value = values_unset(tensor_size(tensor));
    arrput(tape->tensors, tensor);
    return tensor;
}

void tape_release(Tape *tape, Tensor *tensor) {
    if (tape->mode == TAPE_SCORING)
        tensor_clear(tensor);
}

void tape_remember(Tape *tape, Tensor *output, Backward *backward, const void *context,
                   size_t context_size) {
    if (tape->mode == TAPE_SCORING)
        return;
    output->wants_gradient = true;
    void *copy = memcpy(arena_allocate(&tape->arena, 1, context_size), context, context_size);
    arrput(tape->steps, ((Step){backward, copy, output}));
}

void tape_backward(Tape *tape) {
    while (LENGTH(tape->steps) > 0) {
        Step step = arrpop(tape->steps);
        if (!step.output->gradient)
            continue;
        step.backward(step.context);
        values_free(step.output->gradient);
        step.output->gradient = NULL;
    }
}
