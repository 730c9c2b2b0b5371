#include "nn/image/filtering.h"

#include <math.h>

Filtering filtering_new(Tape *tape, const char *name, Tensor *input, int32_t taps, int32_t windows,
                        int32_t filters, Activation activation) {
    int32_t depth = taps * input->columns;
    float deviation = sqrtf((activation == LINEAR ? 1.0F : 2.0F) / (float)depth);
    Filtering layer = {input, tape_tensor(tape, windows, filters), .activation = activation,
                       .learns = tape->mode == TAPE_TRAINING};
    layer.weights = model_weights(tape->model, name, depth, filters, deviation);
    layer.bias =
        model_weights(tape->model, arena_format(&tape->arena, "%s.bias", name), 1, filters, 0);
    return layer;
}

void filtering_remember(Tape *tape, const Filtering *layer, Backward *backward, const void *pass,
                        size_t pass_size) {
    if (layer->learns || layer->input->wants_gradient)
        tape_remember(tape, layer->output, backward, pass, pass_size);
}

void filtering_backward(Filtering *layer, SliceWork *work, const void *pass, int32_t pieces,
                        bool is_by_filter) {
    size_t depth = (size_t)layer->weights->rows, filters = (size_t)layer->weights->columns;
    layer->filters = values_transposed(layer->weights->value, depth, filters);
    tensor_gradient(layer->input);
    float *sum = sum_slices(work, pass, pieces, layer->learns ? (1 + depth) * filters : 0);
    if (layer->learns) {
        if (is_by_filter) // the copy of the weights has served, and has the size
            transpose(layer->filters, sum + filters, filters, depth);
        tensor_add_gradient(layer->bias, sum);
        tensor_add_gradient(layer->weights, is_by_filter ? layer->filters : sum + filters);
    }
    values_free(sum);
    values_free(layer->filters);
}
