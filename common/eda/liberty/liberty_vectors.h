// A Liberty cell's names that stand for several bits: buses, bundles and the variables of banks.
#ifndef FABVEIL_EDA_LIBERTY_LIBERTY_VECTORS_H
#define FABVEIL_EDA_LIBERTY_LIBERTY_VECTORS_H

#include "eda/liberty/liberty_syntax.h"

// A bus's bits as they are declared, first to last.
typedef struct {
    int32_t from, to;
} BitRange;

typedef struct {
    const char *name;
    const char **members; // of a bundle; NULL for the others, whose bits are numbered
    int32_t member_count;
    BitRange range; // both 0 if the file gives none
} LibertyVector;

// Returns an stb_ds array; the arena holds all else.
LibertyVector *liberty_vectors_read(const LibertyNode *library, const LibertyNode *cell,
                                    Arena *arena);

// The range of the bus that holds a pin such as "D[3]"; both 0 if there is none.
BitRange liberty_bus_range(const LibertyVector *vectors, const char *pin);

// What one bit of a bus or bundle computes: `function`, with each vector in it replaced by the bit
// in the same position. `group` is the name under which the function is declared, such as "Q[3:2]".
const char *liberty_bit_function(const LibertyVector *vectors, const char *pin, const char *group,
                                 const char *function, Arena *arena);

#endif
