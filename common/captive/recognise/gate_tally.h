// How often each model of a stream named the right gate.
#ifndef FABVEIL_CAPTIVE_RECOGNISE_GATE_TALLY_H
#define FABVEIL_CAPTIVE_RECOGNISE_GATE_TALLY_H

#include <stdio.h>

#include "captive/recognise/misnamed_netlist.h"
#include "captive/recognise/training_record.h"

// An image that was scored in four orientations counts a quarter for each guess.
typedef struct {
    int64_t images;
    double right;
} Hits;

// The images of one class.
typedef struct {
    const char *key; // its name
    double *guesses; // for each of the model's classes
    Hits hits;
} ClassTally;

typedef struct {
    const char *model, *architecture, *layers;
    ClassTally *classes; // stb_ds string map: the model's classes, then others that images have
    int32_t model_classes;
    Hits all, by_split[SPLITS], by_orientation[MIRRORINGS];
    int64_t unlabelled, edited_against_model, edited_since_training;

    const char *design;              // NULL unless the images are of placed instances
    InstanceGuess *instance_guesses; // for the first image of each instance that has a class
    MiterErrors errors;              // of the misnamed netlist; no patterns if it was not simulated
} GateTally;

// A new stb_ds array with an entry for each model and design. Fails unless each has an image with a
// class. A design is simulated on random patterns if the stream has its cells' functions.
GateTally *gate_tallies_read(Reader *reader, int32_t patterns, Random random, Arena *arena);
void gate_tallies_free(GateTally *tallies);

void gate_tally_print(FILE *file, const GateTally *tally);
void gate_tally_print_json(FILE *file, const GateTally *tally);

#endif
