// The model that is linked into the programs. `make model` trains it again.
#ifndef FABVEIL_DATA_MODELS_H
#define FABVEIL_DATA_MODELS_H

#include "nn/model.h"

#define BUILT_IN_MODEL "built-in"

// Reads the model at `path`, or the linked one if `path` is BUILT_IN_MODEL.
Model *model_open(const char *path);

#endif
