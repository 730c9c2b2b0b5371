#include "nn/loss.h"

#include <math.h>
#include <sys/param.h>

#include "base/memory.h"

enum { MANY_LOGITS = 1 << 13 }; // worth waking a thread for

// Fills in one group's probabilities, and returns the logarithm of their common divisor.
static float normalise(const float *logits, int32_t count, bool open, float *probabilities) {
    float highest = open ? 0 : -INFINITY;
    for (int32_t i = 0; i < count; i++)
        highest = MAX(highest, logits[i]);
    float sum = open ? expf(-highest) : 0;
    for (int32_t i = 0; i < count; i++)
        sum += probabilities[i] = expf(logits[i] - highest);
    for (int32_t i = 0; i < count; i++)
        probabilities[i] /= sum;
    return highest + logf(sum);
}

void softmax(const float *logits, Groups groups, float *probabilities) {
#pragma omp parallel for if (groups.first[groups.count] > MANY_LOGITS)
    for (int32_t g = 0; g < groups.count; g++) {
        int32_t first = groups.first[g];
        normalise(logits + first, groups.first[g + 1] - first, groups.open, probabilities + first);
    }
}

// Adds up in order what threads have worked out in any order, and frees it.
static double sum_of(float *terms, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += terms[i];
    free(terms);
    return sum;
}

double softmax_loss(Tensor *logits, Groups groups, const float *target, const float *none_target,
                    float scale) {
    float *gradient = tensor_gradient(logits);
    float *probabilities = NEW(float, tensor_size(logits)), *losses = NEW(float, groups.count);
#pragma omp parallel for if (groups.first[groups.count] > MANY_LOGITS)
    for (int32_t g = 0; g < groups.count; g++) {
        int32_t first = groups.first[g], end = groups.first[g + 1];
        if (first == end)
            continue;
        float log_sum =
            normalise(logits->value + first, end - first, groups.open, probabilities + first);
        float total = groups.open ? none_target[g] : 0, loss = total * log_sum;
        for (int32_t i = first; i < end; i++) {
            total += target[i];
            loss += target[i] * (log_sum - logits->value[i]);
        }
        losses[g] = loss;
        for (int32_t i = first; gradient && i < end; i++)
            gradient[i] += scale * (total * probabilities[i] - target[i]);
    }
    free(probabilities);
    return scale * sum_of(losses, (size_t)groups.count);
}

float sigmoid(float logit) {
    return 1 / (1 + expf(-logit));
}

double two_class_loss(Tensor *logits, const bool *label, const float *weight, float scale) {
    float *gradient = tensor_gradient(logits);
    float *losses = NEW(float, tensor_size(logits));
#pragma omp parallel for if (tensor_size(logits) > MANY_LOGITS)
    for (size_t i = 0; i < tensor_size(logits); i++) {
        float logit = logits->value[i], share = scale * (weight ? weight[i] : 1);
        float likelier = sigmoid(fabsf(logit)); // never near 0, so its logarithm is exact
        losses[i] = share * (MAX(label[i] ? -logit : logit, 0) - logf(likelier));
        if (gradient)
            gradient[i] += share * ((logit > 0 ? likelier : 1 - likelier) - (float)label[i]);
    }
    return sum_of(losses, tensor_size(logits));
}
