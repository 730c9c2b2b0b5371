#include "nn/tensor.h"

#include "base/memory.h"

float *tensor_gradient(Tensor *tensor) {
    if (!tensor->wants_gradient)
        return NULL;
    if (!tensor->gradient)
        tensor->gradient = NEW(float, tensor_size(tensor));
    return tensor->gradient;
}

void tensor_clear(Tensor *tensor) {
    free(tensor->value);
    free(tensor->gradient);
    tensor->value = tensor->gradient = NULL;
}
