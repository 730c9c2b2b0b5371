// What the targets do with designs, apart from libraries, whose types have the same names.
#ifndef FABVEIL_TESTS_FUZZ_DESIGNS_H
#define FABVEIL_TESTS_FUZZ_DESIGNS_H

#include "eda/lef/lef.h"
#include "record/reader.h"

// Reads a DEF, splits it, and writes what the foundry gets.
void split_layout(const Lef *lef, const Input *input, const char *layer);

// Reads each design with all its parts, simulates it, and writes its netlist and DEF.
void read_designs(Reader *reader);

#endif
