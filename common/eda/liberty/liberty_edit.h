// Changes a cell's entry in the text of a Liberty file, and leaves the rest of it as it was.
#ifndef FABVEIL_EDA_LIBERTY_LIBERTY_EDIT_H
#define FABVEIL_EDA_LIBERTY_LIBERTY_EDIT_H

#include <stdio.h>

#include "eda/liberty/liberty_timing.h"

typedef struct {
    const char *pin;
    double femtofarads; // may be negative
} AddedLoad;

// Writes a cell group under `name`, with each load of the stb_ds array added to the capacitances of
// its pin and told in a comment. Pins that share a group all get the greatest of their loads. No
// capacitance falls below 0.
void liberty_put_cell(FILE *file, const LibertyScope *scope, const LibertyNode *cell,
                      const char *name, const AddedLoad *loads);

#endif
