// A design's cells as Boolean gates, wired in one of two ways and simulated 64 patterns at a time.
#ifndef FABVEIL_SPLIT_EVAL_CIRCUIT_H
#define FABVEIL_SPLIT_EVAL_CIRCUIT_H

#include "base/random.h"
#include "eda/liberty/logic.h"
#include "split/design/cell_connections.h"

// An output's function. Each variable is a terminal, counted within its master; or, from -1 down,
// the master's first state, that state's inverse, its second state, and so on.
typedef struct {
    Logic logic; // has no steps if the function is unknown
    int32_t *variables;
} Function;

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

typedef struct {
    const Logic *logic;
    int32_t output;
    Span inputs;
} Gate;

typedef struct {
    Gate *gates; // each after those that it reads
    int32_t *inputs;
    int32_t loops; // how many gate inputs had to be cut for that; they read a random value
    int32_t most_inputs;
} Circuit;

// `signals` says what each fragment carries.
Circuit circuit_wire(const SignalTable *table, const int32_t *signals);
void circuit_free(Circuit *circuit);

// Fills `values` with a pattern for each signal, as if there were no gate.
void signals_randomise(const SignalTable *table, Random random, uint64_t *values);

// `scratch` has room for the circuit's most inputs.
void circuit_run(const Circuit *circuit, uint64_t *values, uint64_t *scratch);

#endif
