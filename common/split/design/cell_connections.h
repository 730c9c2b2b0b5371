// What each terminal of each cell is connected to.
#ifndef FABVEIL_SPLIT_DESIGN_CELL_CONNECTIONS_H
#define FABVEIL_SPLIT_DESIGN_CELL_CONNECTIONS_H

#include "split/design/design.h"

enum { SOCKET_OPEN = -1, SOCKET_LOW = -2, SOCKET_HIGH = -3 };

// Both are stb_ds arrays.
typedef struct {
    int32_t *first; // for each cell, its first socket; the others follow in its terminals' order
    int32_t *plugs; // for each socket, a fragment or one of the values above
} Sockets;

Sockets sockets_of(const Design *design);
void sockets_free(Sockets *sockets);

int32_t socket_at(const Design *design, const Sockets *sockets, int32_t cell, int32_t terminal);

#endif
