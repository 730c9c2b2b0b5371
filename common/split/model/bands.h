// Scores a large design in bands as its pairs arrive, which bounds the memory. Pairs come in order
// of their place on the die, so few links cross from one band into another.
#ifndef FABVEIL_SPLIT_MODEL_BANDS_H
#define FABVEIL_SPLIT_MODEL_BANDS_H

#include "split/model/architecture.h"

// What the bands of one design have given so far.
typedef struct {
    Model *model;
    int32_t most_pairs; // of a design that is scored whole
    Graph graph;        // of the whole design; it has no nodes before the first band
    Pair *likely;       // the network's links
    float *probability; // of each
    Links offered;      // all those from a sink to a source; they have only `first` and `to`
} Bands;

// For AttackStream's take_pairs, with Bands as the context. If the design has too many pairs, it
// scores and removes them whenever a band's worth has arrived.
void bands_take_pairs(Attack *attack, void *context);

// After at least one band: scores the rest, frees the attack's features, and returns
// the calibrated candidates. The bands are then ready for another design.
Connection *bands_finish(Bands *bands, Attack *attack);

#endif
