// The labelled images of a stream, and which of them training must not see.
#ifndef FABVEIL_CAPTIVE_RECOGNISE_DATASET_H
#define FABVEIL_CAPTIVE_RECOGNISE_DATASET_H

#include "captive/image/image_stream.h"
#include "captive/recognise/training_record.h"

typedef struct {
    Image image;
    int32_t cell; // the same for a cell and its variants, or for all copies of one photograph
    bool held_out;
} Example;

typedef struct {
    Example *examples;    // stb_ds array
    const char **classes; // stb_ds array: those that have an image, in the libraries' order
    int32_t cell_count;
    ImageStream stream;
} Dataset;

// Fails unless some image has a class.
Dataset dataset_read(Reader *reader);
void dataset_free(Dataset *dataset);

// Holds out about this share: of each cell's copies, or of each class's cells. One always stays.
// A user's photographs are held out whole under either split, each with all its copies.
void dataset_hold_out(Dataset *dataset, Split split, double share, Random random);

#endif
