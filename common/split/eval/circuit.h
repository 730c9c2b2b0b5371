// A design's cells as Boolean gates, wired as they are or as an attack has recovered them.
#ifndef FABVEIL_SPLIT_EVAL_CIRCUIT_H
#define FABVEIL_SPLIT_EVAL_CIRCUIT_H

#include "eda/simulator.h"
#include "split/design/cell_connections.h"

// What both wirings share. Signals are numbered: the terminals, the cells' states and their
// inverses, one for each fragment, one for each net, and the two constants. Those that no gate
// computes are random.
typedef struct {
    const Design *design;
    CellConnections connections;
    Function *functions;   // for each terminal
    int32_t *first_states; // for each cell, a signal
    int32_t first_state, first_fragment, first_net, low, high, signal_count;
} SignalTable;

SignalTable signal_table_new(const Design *design);
void signal_table_free(SignalTable *table);

// The signal that a fragment's driver gives; a random one if it holds no cell's output.
int32_t signal_from_driver(const SignalTable *table, int32_t fragment);

// `signals` says what each fragment carries.
Circuit circuit_wire(const SignalTable *table, const int32_t *signals);

#endif
