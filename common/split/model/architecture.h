// The networks of the split attack, behind one interface.
#ifndef FABVEIL_SPLIT_MODEL_ARCHITECTURE_H
#define FABVEIL_SPLIT_MODEL_ARCHITECTURE_H

#include "nn/adam.h"
#include "split/model/spanning_forests.h"

typedef enum { LOSS_SOFTMAX, LOSS_TWO_CLASS } SplitLoss;
extern const char *const SPLIT_LOSS_NAMES[];

// A training run at one of its steps.
typedef struct {
    Model *model;
    Adam adam;
    double rate;
    SplitLoss loss;
    float regularisation; // scales dropout and weight decay, up to 1 for very little data
    bool has_little_data;
    Random random;
} Trainer;

typedef struct {
    const char *name;
    const char *const *pair_features, *const *pin_features; // each ends with NULL
    const char *const *pair_weights, *const *pin_weights;   // with a row for each; likewise
    bool is_pairwise; // scores links to sources one by one, and offers a choice of loss
    bool reads_images;

    int epochs;
    double rate;
    float decay;          // of the weights, at full regularisation
    bool uses_muon;       // unless it starts anew on little data, which Muon would learn by heart
    int32_t window;       // queries in one minibatch
    int32_t most_windows; // from one design in one epoch

    // The rate after `epoch` of `epochs`, which may be fractional.
    double (*schedule)(double rate, double epoch, int epochs);
    // Updates the weights from one window, and returns the loss for each query.
    double (*train_step)(Trainer *trainer, const Graph *graph);
    Belief (*predict)(Model *model, const Graph *graph);
} Architecture;

extern const Architecture SPLIT_CONTEXT, SPLIT_VEC, SPLIT_VECIMG;

// NULL if the split attack has none of this name.
const Architecture *architecture_named(const char *name);

// Fails if the model is not one for the split attack.
const Architecture *architecture_of(const Model *model);

#endif
