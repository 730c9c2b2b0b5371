// A network's weights, and what a reader must know to use them.
//
// A network is defined by its forward function alone: the first pass through a new model creates
// the weights that the layers ask for by name, and later passes find them.
#ifndef FABVEIL_NN_MODEL_H
#define FABVEIL_NN_MODEL_H

#include "base/memory.h"
#include "base/random.h"
#include "nn/tensor.h"
#include "record/reader.h"
#include "record/writer.h"

typedef struct {
    const char *name;
    Tensor tensor; // wants a gradient unless it is fixed, as the scaling of features is
} Weights;

typedef struct {
    const char *name;
    const char **values; // an stb_ds array
} Property;

typedef struct Model {
    const char *architecture;
    const char *source;   // for messages; NULL if the model is new
    const char *checksum; // of its file; NULL if it has none
    int64_t seed;         // that its file's history gives nntrain; negative if unknown
    Weights **weights;
    Property *properties; // feature names, classes, what it was trained on
    struct Model *next;   // in its file: one of its specialists, which it owns
    Random random;
    Arena arena;
} Model;

Model *model_new(const char *architecture, uint64_t seed);
void model_free(Model *model);

// The weights of this name. A new model creates them, about normally distributed with the given
// deviation; a stored model fails unless it has them in this shape.
Tensor *model_weights(Model *model, const char *name, int32_t rows, int32_t columns,
                      float deviation);

// A replica reads the model's weights, all of which must exist, and has gradients of its own.
// Joining it adds those to the model's, and frees it.
Model *model_replica(const Model *model);
void model_join_replica(Model *model, Model *replica);

// Makes room for one more input: the weights of this name get a row of zeros before `row`.
void model_insert_row(Model *model, const char *name, int32_t row);

// Counts those that learn.
size_t model_weight_count(const Model *model);

// A property is a list of texts; one that was never added to is empty.
void model_add_value(Model *model, const char *property, const char *value);
void model_forget(Model *model, const char *property);
const char **model_values(const Model *model, const char *property);
bool model_has_value(const Model *model, const char *property, const char *value);

// Reads a model and all that follow it, and closes the reader.
Model *model_read(Reader *reader);

// Writes this one alone.
void model_write(const Model *model, Writer *writer);

#endif
