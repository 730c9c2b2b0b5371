// What a model has seen in training, so that every accuracy can name its train/test split.
#ifndef FABVEIL_CAPTIVE_RECOGNISE_TRAINING_RECORD_H
#define FABVEIL_CAPTIVE_RECOGNISE_TRAINING_RECORD_H

#include "captive/image/image.h"
#include "nn/model.h"

typedef enum {
    SPLIT_COPY,     // a new picture of a cell that the model knows
    SPLIT_CELL,     // a cell that it never saw
    SPLIT_TRAINING, // the very picture that it was trained on, or a copy of that photograph
    SPLITS
} Split;

extern const char *const SPLIT_NAMES[SPLITS + 1]; // ends with NULL

// All are sorted stb_ds arrays of the model's texts.
typedef struct {
    const char **cells, **checksums, **drawings;
} TrainingRecord;

// Notes in the model that it was trained on the image.
void training_record_add(Model *model, const Image *image);

// Gives a trained model an `id`: a checksum of its weights.
void training_record_seal(Model *model);

TrainingRecord training_record_of(const Model *model);
Split training_record_split(const TrainingRecord *trained_on, const Image *image);

// Whether the model knows the image's cell, but only as it was drawn otherwise. This holds for an
// edited library even after it has been written and read back.
bool training_record_is_outdated(const TrainingRecord *trained_on, const Image *image);

void training_record_free(TrainingRecord *trained_on);

#endif
