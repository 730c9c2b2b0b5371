// The convolutional branch of split-vecimg, which makes a vector of each pin's image.
#ifndef FABVEIL_SPLIT_MODEL_IMAGE_BRANCH_H
#define FABVEIL_SPLIT_MODEL_IMAGE_BRANCH_H

#include "nn/tape.h"
#include "split/model/graph.h"

enum { EMBEDDING_WIDTH = 128 };

typedef struct {
    Tensor *vectors;
    int32_t *from, *to; // for each of the graph's links, the row of each end
} Embedding;

// The paper embeds a pin again for every pair that it is in; once is the same function. Pins in no
// link are left out. A training tape's random numbers mirror the images.
// The result is the tape's.
Embedding embed_images(Tape *tape, const Graph *graph);

#endif
