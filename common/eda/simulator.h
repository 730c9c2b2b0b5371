// Logic simulation, 64 patterns at a time, of a true circuit beside the one that an attacker has
// recovered. State is cut: it is a random input to both.
#ifndef FABVEIL_EDA_SIMULATOR_H
#define FABVEIL_EDA_SIMULATOR_H

#include "base/array.h"
#include "base/random.h"
#include "eda/liberty/logic.h"
#include "eda/names.h"

enum { DEFAULT_PATTERNS = 16384 };

// An output's function. Each variable is a pin, counted within its cell; or, from -1 down, the
// cell's first state, that state's inverse, its second state, and so on.
typedef struct {
    Logic logic; // has no steps if the function is unknown
    int32_t *variables;
} Function;

// The names that one cell's functions may use. Set the members above the blank line.
typedef struct {
    bool is_sequential;
    const char *state, *inverse_state; // as in LibertyCell
    Names pins;

    Names states;
    int32_t state_count;
    Arena arena;
} FunctionScope;

// A text that is no function, or names what a cell without state does not have, is unknown.
Function function_parse(FunctionScope *scope, const char *text);
void function_free(Function *function);

// Frees the scope, and returns how many states its functions have named.
int32_t function_scope_close(FunctionScope *scope);

typedef struct {
    const Logic *logic;
    int32_t output;
    Span inputs;
} Gate;

// Gates on numbered signals. Empty when zeroed.
typedef struct {
    Gate *gates;
    int32_t *inputs;
    int32_t most_inputs;
} Circuit;

// Adds a gate unless the function, which must outlive the circuit, is unknown. `pins` has the
// signal on each of the cell's pins. Its states and their inverses are the signals from
// `first_state` on.
void circuit_add(Circuit *circuit, const Function *function, const int32_t *pins,
                 int32_t first_state, int32_t output);

typedef enum { MITER_TRUE, MITER_RECOVERED, MITER_SIDES } MiterSide;

typedef struct {
    int32_t signals[MITER_SIDES];
} MiterOutput;

// Two circuits with the same inputs, and the outputs to compare. Every signal that no gate computes
// is random.
typedef struct {
    Circuit circuits[MITER_SIDES];
    MiterOutput *outputs; // stb_ds array
    Span states;          // of signals: each state is followed by its inverse
    int32_t low, high, signal_count;
} Miter;

typedef struct {
    int32_t outputs, patterns;
    double hamming_distance;  // percent of the output bits that differ; NaN without outputs
    double output_error_rate; // percent of the patterns for which any does
    int32_t
        loops; // gate inputs of the recovered circuit that close a loop, and so read a random value
} MiterErrors;

// Simulates both circuits, and frees the miter. The result is the same at any thread count.
MiterErrors miter_run(Miter *miter, int32_t patterns, Random random);

#endif
