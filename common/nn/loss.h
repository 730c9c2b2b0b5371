// Losses. Each reads a tensor as one flat list of logits, returns its loss times `scale`, and adds
// the gradient of that to the tensor if it wants one.
#ifndef FABVEIL_NN_LOSS_H
#define FABVEIL_NN_LOSS_H

#include "nn/tensor.h"

// Runs of logits that compete: group g is first[g] up to first[g + 1].
typedef struct {
    int32_t count;
    const int32_t *first;
    bool open; // each group has one more choice, "none of these", whose logit is 0
} Groups;

// In an open group the probabilities leave room for "none of these".
void softmax(const float *logits, Groups groups, float *probabilities);

// Cross-entropy of each group's softmax. `target` gives each logit a weight, usually 0 or 1, and
// `none_target` gives one to each open group's extra choice.
double softmax_loss(Tensor *logits, Groups groups, const float *target, const float *none_target,
                    float scale);

float sigmoid(float logit);

// Cross-entropy of each logit on its own, against a label of 0 or 1. `weight` may be NULL.
double two_class_loss(Tensor *logits, const bool *label, const float *weight, float scale);

#endif
