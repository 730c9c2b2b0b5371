// Boolean functions in Liberty's syntax, evaluated for 64 input patterns at once.
#ifndef FABVEIL_EDA_LIBERTY_LOGIC_H
#define FABVEIL_EDA_LIBERTY_LOGIC_H

#include <stdbool.h>

#include "base/memory.h"

typedef struct {
    const char **variables; // an stb_ds array, in order of first use
    int32_t *steps;         // postfix: a variable's index, or a negative operation code
    Arena arena;
} Logic;

// Reads names, 0, 1, brackets and, tightest first: ! or a trailing ' (not); ^ (xor); &, * or a
// blank (and); | or + (or). Returns false, leaving nothing to free, if `text` is not such an
// expression or nests more than 64 deep.
bool logic_parse(const char *text, Logic *logic);

// Of the name or constant that `text` starts with; 0 if it starts with neither.
size_t logic_name_length(const char *text);

// `values` holds 64 patterns for each of the logic's variables.
uint64_t logic_evaluate(const Logic *logic, const uint64_t *values);

void logic_free(Logic *logic);

#endif
