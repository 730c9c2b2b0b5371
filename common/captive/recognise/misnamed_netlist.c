#include "captive/recognise/misnamed_netlist.h"

#include <math.h>

// The miter's signals are the two constants, the nets, and then pairs of a state and its inverse.
enum { FIRST_NET = -NET_LOW, OPEN_PIN = -1 };

// A LogicCell, ready to be simulated.
typedef struct {
    const LogicCell *cell;
    const LogicPin *pins;
    Function *functions;       // stb_ds array: for each pin
    int32_t *inputs, *outputs; // stb_ds arrays of pins
    int32_t state_count;
    bool is_cut; // it has state, or an output whose function is unknown
} GateType;

typedef struct {
    const GateType *type; // NULL if the library lacks it
    int32_t *signals;     // stb_ds array: for each pin
} WiredGate;

static GateType gate_type_new(const GateNetlist *netlist, const LogicCell *cell) {
    GateType type = {cell, netlist->pins + cell->first_pin, .is_cut = cell->is_sequential};
    FunctionScope scope = {cell->is_sequential, cell->state, cell->inverse_state};
    for (int32_t i = 0; i < cell->pin_count; i++)
        names_set(&scope.pins, type.pins[i].name, i);
    for (int32_t i = 0; i < cell->pin_count; i++) {
        bool is_output = type.pins[i].is_output;
        int32_t **pins = is_output ? &type.outputs : &type.inputs;
        arrput(*pins, i);
        arrput(type.functions,
               is_output ? function_parse(&scope, type.pins[i].function) : (Function){0});
        type.is_cut |= is_output && !type.functions[i].logic.steps;
    }
    type.state_count = function_scope_close(&scope);
    return type;
}

static void gate_type_free(GateType *type) {
    foreach (function, type->functions)
        function_free(function);
    arrfree(type->functions);
    arrfree(type->inputs);
    arrfree(type->outputs);
}

static WiredGate *wire_gates(const GateNetlist *netlist, const GateType *types) {
    Names names = {0};
    foreach (type, types)
        names_set(&names, type->cell->name, (int32_t)(type - types));
    WiredGate *gates = NEW(WiredGate, arrlenu(netlist->instances));
    for (int32_t i = 0; i < LENGTH(netlist->instances); i++) {
        int32_t type = names_find(&names, word_of(netlist->instances[i].cell));
        gates[i].type = type == NOT_FOUND ? NULL : &types[type];
        for (int32_t pin = 0; gates[i].type && pin < types[type].cell->pin_count; pin++)
            arrput(gates[i].signals, OPEN_PIN);
    }
    names_free(&names);
    foreach (connection, netlist->connections) {
        const WiredGate *gate =
            connection->instance == OUTPUT_PORT ? &(WiredGate){0} : &gates[connection->instance];
        for (int32_t pin = 0; pin < LENGTH(gate->signals); pin++)
            if (strcmp(gate->type->pins[pin].name, connection->pin) == 0)
                gate->signals[pin] = FIRST_NET + connection->net;
    }
    return gates;
}

// NULL if the class has no cell.
static const GateType *nearest_of_class(const GateType *types, const GateType *truth,
                                        const char *class_name) {
    const GateType *nearest = NULL;
    double least = INFINITY;
    foreach (type, types) {
        int32_t pins = abs(LENGTH(type->inputs) - LENGTH(truth->inputs)) +
                       abs(LENGTH(type->outputs) - LENGTH(truth->outputs));
        double distance = 1e6 * pins + fabsf(type->cell->width - truth->cell->width);
        if (distance < least && strcmp(type->cell->class_name, class_name) == 0) {
            least = distance;
            nearest = type;
        }
    }
    return nearest;
}

static int32_t new_states(Miter *miter, int32_t count) {
    miter->states.count += 2 * count;
    miter->signal_count += 2 * count;
    return miter->signal_count - 2 * count;
}

// The gate's nets on the pins of another type. Inputs that it has too many of repeat the first.
static WiredGate rewired(const WiredGate *gate, const GateType *type) {
    const GateType *truth = gate->type;
    WiredGate other = {type};
    int32_t inputs = 0, outputs = 0;
    foreach (pin, type->pins, ((Span){0, type->cell->pin_count})) {
        int32_t signal = OPEN_PIN;
        if (pin->is_output && outputs < LENGTH(truth->outputs))
            signal = gate->signals[truth->outputs[outputs++]];
        else if (!pin->is_output && truth->inputs)
            signal = gate->signals[truth->inputs[inputs++ % LENGTH(truth->inputs)]];
        arrput(other.signals, signal);
    }
    return other;
}

// An open pin gets a random signal, as a state is.
static void close_open_pins(Miter *miter, const WiredGate *gate) {
    foreach (signal, gate->signals)
        if (*signal == OPEN_PIN)
            *signal = new_states(miter, 1);
}

static void add_gate(Circuit *circuit, const WiredGate *gate, int32_t first_state) {
    foreach (output, gate->type->outputs)
        if (gate->signals[*output] >= FIRST_NET)
            circuit_add(circuit, &gate->type->functions[*output], gate->signals, first_state,
                        gate->signals[*output]);
}

// `guess` is the gate's own type if it was named rightly, and NULL if nothing drives its outputs.
static void add_to_miter(Miter *miter, const WiredGate *gate, const GateType *guess) {
    close_open_pins(miter, gate);
    int32_t first_state = new_states(miter, gate->type->state_count);
    add_gate(&miter->circuits[MITER_TRUE], gate, first_state);
    if (guess == gate->type) {
        add_gate(&miter->circuits[MITER_RECOVERED], gate, first_state);
    } else if (guess) {
        WiredGate other = rewired(gate, guess);
        close_open_pins(miter, &other);
        add_gate(&miter->circuits[MITER_RECOVERED], &other, new_states(miter, guess->state_count));
        arrfree(other.signals);
    }
}

static void observe(Miter *miter, const bool *is_driven, int32_t signal) {
    if (signal >= FIRST_NET && is_driven[signal])
        arrput(miter->outputs, ((MiterOutput){{signal, signal}}));
}

// Output ports, and the data inputs of the cells at which the circuit is cut. A net that no cell
// drives is the same in both circuits, so it does not count.
static void observe_outputs(Miter *miter, const GateNetlist *netlist, const WiredGate *gates) {
    bool *is_driven = NEW(bool, miter->signal_count);
    Span all = SPAN_SINCE(netlist->instances, 0);
    foreach (gate, gates, all)
        for (int32_t pin = 0; pin < LENGTH(gate->signals); pin++)
            is_driven[gate->signals[pin]] |= gate->type->pins[pin].is_output;
    foreach (gate, gates, all)
        for (int32_t pin = 0; pin < LENGTH(gate->signals); pin++)
            if (gate->type->is_cut && !gate->type->pins[pin].is_output &&
                !gate->type->pins[pin].is_clock)
                observe(miter, is_driven, gate->signals[pin]);
    foreach (connection, netlist->connections)
        if (connection->instance == OUTPUT_PORT)
            observe(miter, is_driven, FIRST_NET + connection->net);
    free(is_driven);
}

MiterErrors simulate_misnamed(const GateNetlist *netlist, InstanceGuess *guesses, int32_t patterns,
                              Random random) {
    gate_netlist_check(netlist);
    GateType *types = NULL;
    foreach (cell, netlist->cells)
        arrput(types, gate_type_new(netlist, cell));
    WiredGate *gates = wire_gates(netlist, types);
    int32_t fixed = FIRST_NET + netlist->net_count;
    Miter miter = {.low = FIRST_NET + NET_LOW,
                   .high = FIRST_NET + NET_HIGH,
                   .states = {fixed},
                   .signal_count = fixed};
    for (int32_t i = 0; i < LENGTH(netlist->instances); i++) {
        const GateType *type = gates[i].type;
        const char *guess = shget(guesses, netlist->instances[i].name);
        if (type && guess && strcmp(guess, type->cell->class_name) != 0)
            add_to_miter(&miter, &gates[i], nearest_of_class(types, type, guess));
        else if (type)
            add_to_miter(&miter, &gates[i], type);
    }
    observe_outputs(&miter, netlist, gates);
    MiterErrors errors = miter_run(&miter, patterns, random);
    for (int32_t i = 0; i < LENGTH(netlist->instances); i++)
        arrfree(gates[i].signals);
    free(gates);
    foreach (type, types)
        gate_type_free(type);
    arrfree(types);
    return errors;
}
