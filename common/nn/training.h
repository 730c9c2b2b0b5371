// What the user asks of a training run, whatever the network.
#ifndef FABVEIL_NN_TRAINING_H
#define FABVEIL_NN_TRAINING_H

#include <stdint.h>

typedef struct {
    int epochs;      // 0 for the architecture's own default
    double rate;     // likewise
    double validate; // the share of the input that is held out; negative for the default
    uint64_t seed;
} Training;

#endif
