#include "split/eval/circuit.h"

#include <string.h>

#include "eda/liberty/liberty_syntax.h"
#include "split/design/choice.h"

// A master's `state` and `inverse_state` pair their names off, and a bank's bits carry a suffix.
// Returns the name of the state that `name` is the inverse of, or NULL.
static const char *uninverted(const Master *master, const char *name, Arena *arena) {
    Word states = word_of(master->state), inverses = word_of(master->inverse_state);
    while (inverses.length > 0) {
        Word state = liberty_next_item(&states), inverse = liberty_next_item(&inverses);
        if (words_equal(inverse, word_of(name)) ||
            words_equal(inverse, (Word){name, strcspn(name, "[<")}))
            return arena_format(arena, "%.*s%s", (int)state.length, state.text,
                                name + inverse.length);
    }
    return NULL;
}

// What a master's functions have named so far.
typedef struct {
    const Master *master;
    Names terminals, states;
    int32_t state_count;
    Arena arena;
} Scope;

// Each name that is no terminal is a state of its own, or the inverse of one.
static int32_t variable_named(Scope *scope, const char *name) {
    int32_t index = names_find(&scope->terminals, word_of(name));
    if (index != NOT_FOUND)
        return index;
    const char *inverted = uninverted(scope->master, name, &scope->arena);
    const char *state = inverted ? inverted : arena_format(&scope->arena, "%s", name);
    index = names_find(&scope->states, word_of(state));
    if (index == NOT_FOUND)
        names_set(&scope->states, state, index = scope->state_count++);
    return -1 - 2 * index - (inverted != NULL);
}

// A function that names what a cell without state does not have is unknown.
static Function function_of(Scope *scope, const Terminal *terminal) {
    Function function = {0};
    if (!terminal->is_output || !logic_parse(terminal->function, &function.logic))
        return function;
    bool is_known = true;
    foreach (name, function.logic.variables) {
        arrput(function.variables, variable_named(scope, *name));
        is_known &= scope->master->sequential || arrlast(function.variables) >= 0;
    }
    if (!is_known)
        logic_free(&function.logic);
    return function;
}

// Returns how many states the master has.
static int32_t add_functions(SignalTable *table, const Master *master) {
    const Terminal *terminals = table->design->terminals;
    Scope scope = {master};
    for (int32_t i = 0; i < master->terminal_count; i++)
        names_set(&scope.terminals, terminals[master->first_terminal + i].name, i);
    foreach (terminal, terminals, master_terminals(master))
        table->functions[terminal - terminals] = function_of(&scope, terminal);
    names_free(&scope.terminals);
    names_free(&scope.states);
    arena_free(&scope.arena);
    return scope.state_count;
}

SignalTable signal_table_new(const Design *design) {
    SignalTable table = {.design = design,
                         .connections = cell_connections_new(design),
                         .functions = NEW(Function, arrlenu(design->terminals)),
                         .first_states = NEW(int32_t, arrlenu(design->cells))};
    int32_t *state_counts = NEW(int32_t, arrlenu(design->masters));
    foreach (master, design->masters)
        state_counts[master - design->masters] = add_functions(&table, master);
    table.first_fragment = table.first_state = LENGTH(table.connections.fragments);
    foreach (cell, design->cells) {
        table.first_states[cell - design->cells] = table.first_fragment;
        table.first_fragment += 2 * state_counts[cell->master];
    }
    free(state_counts);
    table.first_net = table.first_fragment + LENGTH(design->fragments);
    table.low = table.first_net + LENGTH(design->fragments);
    table.high = table.low + 1;
    table.signal_count = table.high + 1;
    return table;
}

void signal_table_free(SignalTable *table) {
    foreach (function, table->functions, SPAN_SINCE(table->design->terminals, 0)) {
        logic_free(&function->logic);
        arrfree(function->variables);
    }
    free(table->functions);
    free(table->first_states);
    cell_connections_free(&table->connections);
}

int32_t signal_from_driver(const SignalTable *table, int32_t fragment) {
    const Design *design = table->design;
    int32_t driver = fragment_driver(design, fragment);
    if (driver == NONE || design->pins[driver].cell == NONE)
        return table->first_fragment + fragment;
    return cell_terminal_index(design, &table->connections, design->pins[driver].cell,
                               design->pins[driver].terminal);
}

static int32_t signal_of(const SignalTable *table, const int32_t *signals, int32_t cell,
                         int32_t variable) {
    if (variable < 0)
        return table->first_states[cell] - 1 - variable;
    int32_t terminal = table->connections.first[cell] + variable,
            fragment = table->connections.fragments[terminal];
    if (fragment >= 0)
        return signals[fragment];
    if (fragment == TERMINAL_OPEN)
        return terminal;
    return fragment == TERMINAL_HIGH ? table->high : table->low;
}

static void add_gates(Circuit *circuit, const SignalTable *table, const int32_t *signals,
                      int32_t cell) {
    const Master *master = &table->design->masters[table->design->cells[cell].master];
    for (int32_t i = 0; i < master->terminal_count; i++) {
        const Function *function = &table->functions[master->first_terminal + i];
        if (!function->logic.steps)
            continue;
        int32_t first = LENGTH(circuit->inputs);
        foreach (variable, function->variables)
            arrput(circuit->inputs, signal_of(table, signals, cell, *variable));
        arrput(circuit->gates, ((Gate){&function->logic, table->connections.first[cell] + i,
                                       SPAN_SINCE(circuit->inputs, first)}));
        circuit->most_inputs = MAX(circuit->most_inputs, LENGTH(function->variables));
    }
}

// A depth-first search with a stack of its own, since a chain of gates may be a million long.
typedef struct {
    Circuit *circuit;
    int32_t *gate_of; // for each signal, one more than its gate, until that is placed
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

Circuit circuit_wire(const SignalTable *table, const int32_t *signals) {
    Circuit circuit = {0};
    for (int32_t cell = 0; cell < LENGTH(table->design->cells); cell++)
        add_gates(&circuit, table, signals, cell);
    sort_gates(&circuit, table->signal_count);
    return circuit;
}

void circuit_free(Circuit *circuit) {
    arrfree(circuit->gates);
    arrfree(circuit->inputs);
}

void signals_randomise(const SignalTable *table, Random random, uint64_t *values) {
    for (int32_t signal = 0; signal < table->low; signal++)
        values[signal] = random_bits(&random);
    for (int32_t state = table->first_state; state < table->first_fragment; state += 2)
        values[state + 1] = ~values[state];
    values[table->low] = 0;
    values[table->high] = UINT64_MAX;
}

void circuit_run(const Circuit *circuit, uint64_t *values, uint64_t *scratch) {
    foreach (gate, circuit->gates) {
        for (int32_t i = 0; i < gate->inputs.count; i++)
            scratch[i] = values[circuit->inputs[gate->inputs.first + i]];
        values[gate->output] = logic_evaluate(gate->logic, scratch);
    }
}
