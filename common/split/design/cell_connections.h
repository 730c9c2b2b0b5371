// What each terminal of each cell is connected to.
#ifndef FABVEIL_SPLIT_DESIGN_CELL_CONNECTIONS_H
#define FABVEIL_SPLIT_DESIGN_CELL_CONNECTIONS_H

#include "split/design/design.h"

enum { TERMINAL_OPEN = -1, TERMINAL_LOW = -2, TERMINAL_HIGH = -3 };

// Both are stb_ds arrays.
typedef struct {
    int32_t *first; // for each cell, the index of its first terminal; the others follow in order
    int32_t *fragments; // for each terminal of each cell, a fragment or one of the values above
} CellConnections;

CellConnections cell_connections_new(const Design *design);
void cell_connections_free(CellConnections *connections);

// Where a cell's terminal is in `fragments`.
int32_t cell_terminal_index(const Design *design, const CellConnections *connections, int32_t cell,
                            int32_t terminal);

#endif
