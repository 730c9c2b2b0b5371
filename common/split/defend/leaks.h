// What the attack knows of a layout, in the router's terms: by net and by terminal.
#ifndef FABVEIL_SPLIT_DEFEND_LEAKS_H
#define FABVEIL_SPLIT_DEFEND_LEAKS_H

#include "nn/model.h"
#include "split/cut/extract.h"

// For each of the DEF's terminals, as def_terminal() numbers them, the probability that
// the model gives to its true driver. That is 1 for a terminal that the FEOL joins to its driver.
// The caller frees the result.
float *leaks_measure(const Technology *technology, const Def *def, Model *model);

#endif
