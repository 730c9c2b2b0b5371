// How often each model of a stream named the right gate.
#ifndef FABVEIL_CAPTIVE_RECOGNISE_GATE_TALLY_H
#define FABVEIL_CAPTIVE_RECOGNISE_GATE_TALLY_H

#include <stdio.h>

#include "captive/recognise/training_record.h"

typedef struct {
    int64_t images, right;
} Hits;

// The images of one class.
typedef struct {
    const char *key;  // its name
    int64_t *guesses; // for each of the model's classes
    Hits hits;
} ClassTally;

typedef struct {
    const char *model, *architecture, *layers;
    ClassTally *classes; // stb_ds string map: the model's classes, then others that images have
    int32_t model_classes;
    Hits all, by_split[SPLITS];
    int64_t unlabelled, edited_against_model, edited_since_training;
} GateTally;

// A new stb_ds array with an entry a model. Fails unless each scored an image that has a class.
GateTally *gate_tallies_read(Reader *reader, Arena *arena);
void gate_tallies_free(GateTally *tallies);

void gate_tally_print(FILE *file, const GateTally *tally);
void gate_tally_print_json(FILE *file, const GateTally *tally);

#endif
