// Trains a model of the split attack.
#ifndef FABVEIL_SPLIT_MODEL_TRAINING_H
#define FABVEIL_SPLIT_MODEL_TRAINING_H

#include "nn/training.h"
#include "split/model/architecture.h"

typedef struct {
    const char *architecture; // NULL for that of `start`, or else the best
    Model *start;             // to continue from; NULL for random weights
    SplitLoss loss;
    bool is_loss_given;
    const char *features; // the only ones for a new model to read, with commas; may be NULL
} SplitTraining;

// Learns from every design in the stream. Returns `start` if there is one, else a new model.
Model *split_train(Reader *reader, Training training, SplitTraining split);

#endif
