#include "split/design/cell_connections.h"

int32_t cell_terminal_index(const Design *design, const CellConnections *connections, int32_t cell,
                            int32_t terminal) {
    return connections->first[cell] + terminal -
           design->masters[design->cells[cell].master].first_terminal;
}

CellConnections cell_connections_new(const Design *design) {
    CellConnections connections = {0};
    foreach (cell, design->cells) {
        arrput(connections.first, LENGTH(connections.fragments));
        for (int32_t i = 0; i < design->masters[cell->master].terminal_count; i++)
            arrput(connections.fragments, TERMINAL_OPEN);
    }
    foreach (tie, design->ties)
        connections.fragments[cell_terminal_index(design, &connections, tie->cell, tie->terminal)] =
            design->supplies[tie->supply].is_ground ? TERMINAL_LOW : TERMINAL_HIGH;
    foreach (pin, design->pins)
        if (pin->cell != NONE)
            connections
                .fragments[cell_terminal_index(design, &connections, pin->cell, pin->terminal)] =
                pin->fragment;
    return connections;
}

void cell_connections_free(CellConnections *connections) {
    arrfree(connections->first);
    arrfree(connections->fragments);
}
