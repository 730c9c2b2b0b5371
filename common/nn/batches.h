// Layers over many items that do not depend on each other.
#ifndef FABVEIL_NN_BATCHES_H
#define FABVEIL_NN_BATCHES_H

#include "base/array.h"
#include "nn/tape.h"

typedef struct {
    Tensor *(*layers)(Tape *tape, const void *context, Span items);
    const void *context;
    int32_t items;
    int32_t rows, columns; // that `layers` gives for each
    int32_t batch_items;   // few enough to stay in a thread's cache through all the layers
    bool stands_alone;     // `layers` draws nothing at random, and no tensor of its caller learns
                           // through it
} Batches;

// What `layers` gives for all items. A scoring tape shares batches out among threads, so the model
// must have its weights already. So does a training tape if the layers stand alone, and a gradient
// must then be sent back. Any other takes the items at once.
Tensor *nn_in_batches(Tape *tape, Batches batches);

#endif
