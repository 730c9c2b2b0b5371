#include "split/circuit.h"

#include <string.h>

#include "split/choice.h"

// A name that is neither a terminal nor the inverse state is taken for the state.
static int32_t variable_named(const Design *design, const Master *master, const char *name) {
    for (int32_t i = 0; i < master->terminal_count; i++)
        if (strcmp(design->terminals[master->first_terminal + i].name, name) == 0)
            return i;
    return strcmp(name, master->inverse_state) == 0 ? VARIABLE_INVERSE_STATE : VARIABLE_STATE;
}

// A function that names what a cell without state does not have, such as a whole bus, is unknown.
static Function function_of(const Design *design, const Master *master, const Terminal *terminal) {
    Function function = {0};
    if (!terminal->is_output || !logic_parse(terminal->function, &function.logic))
        return function;
    bool is_known = true;
    foreach (name, function.logic.variables) {
        arrput(function.variables, variable_named(design, master, *name));
        is_known &= master->sequential || arrlast(function.variables) >= 0;
    }
    if (!is_known)
        logic_free(&function.logic);
    return function;
}

Parts parts_of(const Design *design) {
    Parts parts = {design, sockets_of(design), NEW(Function, arrlenu(design->terminals))};
    foreach (master, design->masters)
        foreach (terminal, design->terminals, master_terminals(master))
            parts.functions[terminal - design->terminals] = function_of(design, master, terminal);
    parts.first_state = LENGTH(parts.sockets.plugs);
    parts.first_fragment = parts.first_state + 2 * LENGTH(design->cells);
    parts.first_net = parts.first_fragment + LENGTH(design->fragments);
    parts.low = parts.first_net + LENGTH(design->fragments);
    parts.high = parts.low + 1;
    parts.signal_count = parts.high + 1;
    return parts;
}

void parts_free(Parts *parts) {
    foreach (function, parts->functions, SPAN_SINCE(parts->design->terminals, 0)) {
        logic_free(&function->logic);
        arrfree(function->variables);
    }
    free(parts->functions);
    sockets_free(&parts->sockets);
}

int32_t parts_signal_from(const Parts *parts, int32_t fragment) {
    const Design *design = parts->design;
    int32_t driver = fragment_driver(design, fragment);
    if (driver == NONE || design->pins[driver].cell == NONE)
        return parts->first_fragment + fragment;
    return socket_at(design, &parts->sockets, design->pins[driver].cell,
                     design->pins[driver].terminal);
}

static int32_t signal_of(const Parts *parts, const int32_t *signals, int32_t cell,
                         int32_t variable) {
    if (variable < 0)
        return parts->first_state + 2 * cell + (variable == VARIABLE_INVERSE_STATE);
    int32_t socket = parts->sockets.first[cell] + variable, plug = parts->sockets.plugs[socket];
    if (plug >= 0)
        return signals[plug];
    if (plug == SOCKET_OPEN)
        return socket;
    return plug == SOCKET_HIGH ? parts->high : parts->low;
}

static void add_gates(Circuit *circuit, const Parts *parts, const int32_t *signals, int32_t cell) {
    const Master *master = &parts->design->masters[parts->design->cells[cell].master];
    for (int32_t i = 0; i < master->terminal_count; i++) {
        const Function *function = &parts->functions[master->first_terminal + i];
        if (!function->logic.steps)
            continue;
        int32_t first = LENGTH(circuit->inputs);
        foreach (variable, function->variables)
            arrput(circuit->inputs, signal_of(parts, signals, cell, *variable));
        arrput(circuit->gates, ((Gate){&function->logic, parts->sockets.first[cell] + i,
                                       SPAN_SINCE(circuit->inputs, first)}));
        circuit->most_inputs = MAX(circuit->most_inputs, LENGTH(function->variables));
    }
}

// A depth-first search with a stack of its own, since a chain of gates may be a million long.
typedef struct {
    Circuit *circuit;
    int32_t
        *gate_of; // for each signal, one more than the gate that computes it, until that is placed
    int32_t *visited; // for each gate: 0, or one more than the inputs done
    int32_t *stack;
    Gate *sorted;
} Sorter;

static void place_with_inputs(Sorter *sorter, int32_t start) {
    Circuit *circuit = sorter->circuit;
    arrput(sorter->stack, start);
    sorter->visited[start] = 1;
    while (arrlen(sorter->stack)) {
        int32_t index = arrlast(sorter->stack), next = sorter->visited[index]++ - 1;
        Gate gate = circuit->gates[index];
        if (next == gate.inputs.count) {
            arrput(sorter->sorted, gate);
            sorter->gate_of[gate.output] = 0;
            (void)arrpop(sorter->stack);
            continue;
        }
        int32_t before = sorter->gate_of[circuit->inputs[gate.inputs.first + next]] - 1;
        if (before != NONE && sorter->visited[before]) {
            circuit->loops++;
        } else if (before != NONE) {
            sorter->visited[before] = 1;
            arrput(sorter->stack, before);
        }
    }
}

static void sort_gates(Circuit *circuit, int32_t signal_count) {
    Sorter sorter = {circuit, NEW(int32_t, (size_t)signal_count),
                     NEW(int32_t, arrlenu(circuit->gates))};
    for (int32_t i = 0; i < LENGTH(circuit->gates); i++)
        sorter.gate_of[circuit->gates[i].output] = i + 1;
    for (int32_t i = 0; i < LENGTH(circuit->gates); i++)
        if (!sorter.visited[i])
            place_with_inputs(&sorter, i);
    arrfree(circuit->gates);
    circuit->gates = sorter.sorted;
    arrfree(sorter.stack);
    free(sorter.gate_of);
    free(sorter.visited);
}

Circuit circuit_wire(const Parts *parts, const int32_t *signals) {
    Circuit circuit = {0};
    for (int32_t cell = 0; cell < LENGTH(parts->design->cells); cell++)
        add_gates(&circuit, parts, signals, cell);
    sort_gates(&circuit, parts->signal_count);
    return circuit;
}

void circuit_free(Circuit *circuit) {
    arrfree(circuit->gates);
    arrfree(circuit->inputs);
}

void parts_draw(const Parts *parts, Random random, uint64_t *values) {
    for (int32_t signal = 0; signal < parts->low; signal++)
        values[signal] = random_bits(&random);
    for (int32_t state = parts->first_state; state < parts->first_fragment; state += 2)
        values[state + 1] = ~values[state];
    values[parts->low] = 0;
    values[parts->high] = UINT64_MAX;
}

void circuit_run(const Circuit *circuit, uint64_t *values, uint64_t *scratch) {
    foreach (gate, circuit->gates) {
        for (int32_t i = 0; i < gate->inputs.count; i++)
            scratch[i] = values[circuit->inputs[gate->inputs.first + i]];
        values[gate->output] = logic_evaluate(gate->logic, scratch);
    }
}
