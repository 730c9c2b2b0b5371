// Gives numbers from 0 up to things, in the order in which they are first met.
#ifndef FABVEIL_SPLIT_DESIGN_NUMBERING_H
#define FABVEIL_SPLIT_DESIGN_NUMBERING_H

#include "split/design/design.h"

typedef struct {
    int32_t *successors; // each thing's number plus 1
    int32_t *things;     // an stb_ds array: the thing that has each number
} Numbering;

static inline Numbering numbering_new(int32_t thing_count) {
    return (Numbering){NEW(int32_t, thing_count)};
}

static inline void numbering_free(Numbering *numbering) {
    free(numbering->successors);
    arrfree(numbering->things);
}

// NONE gets a new number each time.
static inline int32_t number_of(Numbering *numbering, int32_t thing) {
    if (thing != NONE && numbering->successors[thing])
        return numbering->successors[thing] - 1;
    arrput(numbering->things, thing);
    if (thing != NONE)
        numbering->successors[thing] = LENGTH(numbering->things);
    return LENGTH(numbering->things) - 1;
}

#endif
