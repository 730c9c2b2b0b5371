#include "split/eval/circuit.h"

#include "split/design/choice.h"

// Returns how many states the master has.
static int32_t add_functions(SignalTable *table, const Master *master) {
    const Terminal *terminals = table->design->terminals;
    FunctionScope scope = {master->sequential, master->state, master->inverse_state};
    for (int32_t i = 0; i < master->terminal_count; i++)
        names_set(&scope.pins, terminals[master->first_terminal + i].name, i);
    foreach (terminal, terminals, master_terminals(master))
        if (terminal->is_output)
            table->functions[terminal - terminals] = function_parse(&scope, terminal->function);
    return function_scope_close(&scope);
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
    foreach (function, table->functions, SPAN_SINCE(table->design->terminals, 0))
        function_free(function);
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

static int32_t signal_on(const SignalTable *table, const int32_t *signals, int32_t terminal) {
    int32_t fragment = table->connections.fragments[terminal];
    if (fragment >= 0)
        return signals[fragment];
    if (fragment == TERMINAL_OPEN)
        return terminal;
    return fragment == TERMINAL_HIGH ? table->high : table->low;
}

Circuit circuit_wire(const SignalTable *table, const int32_t *signals) {
    Circuit circuit = {0};
    int32_t *pins = NULL;
    for (int32_t cell = 0; cell < LENGTH(table->design->cells); cell++) {
        const Master *master = &table->design->masters[table->design->cells[cell].master];
        int32_t first = table->connections.first[cell];
        CLEAR(pins);
        for (int32_t i = 0; i < master->terminal_count; i++)
            arrput(pins, signal_on(table, signals, first + i));
        for (int32_t i = 0; i < master->terminal_count; i++)
            circuit_add(&circuit, &table->functions[master->first_terminal + i], pins,
                        table->first_states[cell], first + i);
    }
    arrfree(pins);
    return circuit;
}
