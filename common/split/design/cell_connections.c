#include "split/design/cell_connections.h"

int32_t socket_at(const Design *design, const Sockets *sockets, int32_t cell, int32_t terminal) {
    return sockets->first[cell] + terminal -
           design->masters[design->cells[cell].master].first_terminal;
}

Sockets sockets_of(const Design *design) {
    Sockets sockets = {0};
    foreach (cell, design->cells) {
        arrput(sockets.first, LENGTH(sockets.plugs));
        for (int32_t i = 0; i < design->masters[cell->master].terminal_count; i++)
            arrput(sockets.plugs, SOCKET_OPEN);
    }
    foreach (tie, design->ties)
        sockets.plugs[socket_at(design, &sockets, tie->cell, tie->terminal)] =
            design->supplies[tie->supply].is_ground ? SOCKET_LOW : SOCKET_HIGH;
    foreach (pin, design->pins)
        if (pin->cell != NONE)
            sockets.plugs[socket_at(design, &sockets, pin->cell, pin->terminal)] = pin->fragment;
    return sockets;
}

void sockets_free(Sockets *sockets) {
    arrfree(sockets->first);
    arrfree(sockets->plugs);
}
