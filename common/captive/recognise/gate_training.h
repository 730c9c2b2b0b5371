// Trains a recogniser on the labelled images of a stream.
#ifndef FABVEIL_CAPTIVE_RECOGNISE_GATE_TRAINING_H
#define FABVEIL_CAPTIVE_RECOGNISE_GATE_TRAINING_H

#include "nn/model.h"
#include "nn/training.h"

typedef struct {
    const char *architecture; // NULL for RecoG-Net
    Model *start;             // to train further; NULL for a new model
    bool by_cell;             // hold out whole cells, not copies
    double smoothing;         // the share of each label that is spread over all classes
    bool upright;             // learn the images only as they are, as in the paper
    bool by_copy;             // asked for in so many words, which photographs do not allow
} GateTraining;

// Whether the architecture, which may be NULL, is no network and so takes no steps to train.
bool is_template_matching(const char *architecture);

// Tells the accuracy on what was held out, and notes it in the model.
Model *gate_train(Reader *reader, Training training, GateTraining gates);

#endif
