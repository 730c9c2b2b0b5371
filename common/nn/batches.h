// Scoring many rows that do not depend on each other.
#ifndef FABVEIL_NN_BATCHES_H
#define FABVEIL_NN_BATCHES_H

#include "base/array.h"
#include "nn/tape.h"

typedef struct {
    Tensor *(*layers)(Tape *tape, const void *context, Span rows);
    const void *context;
    int32_t rows, columns;
    int32_t batch_rows; // few enough to stay in a thread's cache through all the layers
} Batches;

// What `layers` gives for all rows. A scoring tape shares batches out among threads, so the model
// must have its weights already; any other takes the rows at once.
Tensor *nn_in_batches(Tape *tape, Batches batches);

#endif
