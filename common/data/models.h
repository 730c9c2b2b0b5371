// The models that are linked into the programs. `make model` trains them again.
#ifndef FABVEIL_DATA_MODELS_H
#define FABVEIL_DATA_MODELS_H

#include "nn/model.h"

#define BUILT_IN_MODEL "built-in"

// Reads the model at `path`, or a linked one: BUILT_IN_MODEL; "built-in-no-benchmarks", which has
// seen no ISCAS-85 or ITC-99 circuit; or "built-in-defended", the default's last two networks
// alone.
Model *model_open(const char *path);

#endif
