#include "nn/batches.h"

#include <string.h>
#include <sys/param.h>

enum { REPLICAS = 8 };

// Each replica of the model gathers the gradients of every REPLICAS-th batch, which fixes their
// order.
typedef struct {
    Batches batches;
    Model *model, *replicas[REPLICAS];
    Tensor *output;
    Tape *tapes;    // for each batch
    Tensor **parts; // likewise
} Pass;

static int32_t batch_count(const Batches *batches) {
    return howmany(batches->items, batches->batch_items);
}

static size_t batch_start(const Batches *batches, int32_t batch) {
    return (size_t)batch * batches->batch_items * batches->rows * batches->columns;
}

static Tensor *run_batch(Tape *tape, const Batches *batches, int32_t batch, Tensor *output) {
    int32_t first = batch * batches->batch_items;
    Span items = {first, MIN(batches->batch_items, batches->items - first)};
    Tensor *part = batches->layers(tape, batches->context, items);
    memcpy(output->value + batch_start(batches, batch), part->value,
           tensor_size(part) * sizeof(float));
    return part;
}

static void score_batch(Model *model, const Batches *batches, int32_t batch, Tensor *output) {
    Tape tape = tape_open(model, TAPE_SCORING);
    run_batch(&tape, batches, batch, output);
    tape_close(&tape);
}

static void backward(void *context) {
    const Pass *pass = context;
#pragma omp parallel for schedule(dynamic)
    for (int32_t replica = 0; replica < REPLICAS; replica++)
        for (int32_t batch = replica; batch < batch_count(&pass->batches); batch += REPLICAS) {
            tensor_add_gradient(pass->parts[batch],
                                pass->output->gradient + batch_start(&pass->batches, batch));
            tape_backward(&pass->tapes[batch]);
        }
    for (int32_t replica = 0; replica < REPLICAS; replica++)
        model_join_replica(pass->model, pass->replicas[replica]);
}

static void learn_batches(Tape *tape, const Batches *batches, Tensor *output) {
    int32_t count = batch_count(batches);
    Pass pass = {*batches, tape->model, .output = output, ARENA_NEW(&tape->arena, Tape, count),
                 ARENA_NEW(&tape->arena, Tensor *, count)};
    for (int32_t batch = 0; batch < count; batch++)
        arrput(tape->inner, &pass.tapes[batch]);
    score_batch(tape->model, batches, 0, output); // a new model gets its weights
    for (int32_t replica = 0; replica < REPLICAS; replica++)
        pass.replicas[replica] = model_replica(tape->model);
#pragma omp parallel for schedule(dynamic)
    for (int32_t batch = 0; batch < count; batch++) {
        pass.tapes[batch] = tape_open(pass.replicas[batch % REPLICAS], TAPE_TRAINING);
        pass.parts[batch] = run_batch(&pass.tapes[batch], batches, batch, output);
    }
    tape_remember(tape, output, backward, &pass, sizeof pass);
}

Tensor *nn_in_batches(Tape *tape, Batches batches) {
    bool learns_apart = tape->mode == TAPE_TRAINING && batches.stands_alone;
    if (tape->mode != TAPE_SCORING && !learns_apart)
        return batches.layers(tape, batches.context, (Span){0, batches.items});
    Tensor *output = tape_tensor(tape, batches.items * batches.rows, batches.columns);
    if (learns_apart) {
        learn_batches(tape, &batches, output);
        return output;
    }
#pragma omp parallel for schedule(dynamic)
    for (int32_t batch = 0; batch < batch_count(&batches); batch++)
        score_batch(tape->model, &batches, batch, output);
    return output;
}
