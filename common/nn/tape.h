// One pass through a network. The tape owns the pass's tensors and, if asked to, remembers each
// layer, so that gradients can flow back.
#ifndef FABVEIL_NN_TAPE_H
#define FABVEIL_NN_TAPE_H

#include "nn/model.h"

typedef enum {
    TAPE_SCORING,   // no gradients
    TAPE_TRAINING,  // gradients for the weights, and for inputs that want them
    TAPE_EXPLAINING // gradients only for inputs that want them
} TapeMode;

// Adds to the gradients of a layer's inputs, given that of its output, which it may overwrite.
typedef void Backward(void *context);

typedef struct {
    Backward *backward;
    void *context;
    Tensor *output;
} Step;

typedef struct Tape {
    Model *model;
    TapeMode mode;
    Random random; // for layers that draw
    Tensor **tensors;
    Step *steps;
    struct Tape **inner; // of layers that keep their own; closed with this one
    Arena arena;
} Tape;

Tape tape_open(Model *model, TapeMode mode);
void tape_close(Tape *tape);

// A tensor whose values are not yet set, and which wants no gradient.
Tensor *tape_tensor(Tape *tape, int32_t rows, int32_t columns);

// Says that no later layer reads this tensor. Its memory goes at once unless gradients need it.
void tape_release(Tape *tape, Tensor *tensor);

// For layers whose inputs or weights want a gradient: makes `output` want one too, and keeps a
// copy of `context` for `backward`. Any array that it points to must last until tape_backward().
void tape_remember(Tape *tape, Tensor *output, Backward *backward, const void *context,
                   size_t context_size);

// Sends the gradients that the losses have left back through every layer, once.
void tape_backward(Tape *tape);

#endif
