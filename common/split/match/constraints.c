#include "split/match/constraints.h"

#include <math.h>

#include "base/array.h"

static bool *find_combinational(const Design *design) {
    bool *combinational = NEW(bool, LENGTH(design->masters));
    for (int32_t m = 0; m < LENGTH(design->masters); m++) {
        const Master *master = &design->masters[m];
        foreach (terminal, design->terminals,
                 ((Span){master->first_terminal, master->terminal_count}))
            combinational[m] |= !master->sequential && terminal->is_output && *terminal->function;
    }
    return combinational;
}

static bool passes_signals(const Guard *guard, const Pin *pin) {
    return pin->cell != NONE && guard->combinational[guard->design->cells[pin->cell].master];
}

// Appends an edge from the source's driving cell to each cell that the sink fragment feeds.
static void append_edges(Guard *guard, int32_t sink, int32_t source) {
    const Design *design = guard->design;
    int32_t driver = guard->timing[source].driver;
    if (driver == NONE || !passes_signals(guard, &design->pins[driver]))
        return;
    Span pins = design->fragments[sink].pins;
    foreach (pin, design->pins, pins)
        if (!pin->drives && passes_signals(guard, pin))
            arrput(guard->edges, ((DirectedEdge){design->pins[driver].cell, pin->cell}));
}

static bool add_unless_loop(Guard *guard, int32_t sink, int32_t source) {
    CLEAR(guard->edges);
    append_edges(guard, sink, source);
    return acyclic_add(guard->cells, guard->edges);
}

Guard guard_new(const Design *design, const FragmentTiming *timing, const Connection *expected) {
    Guard guard = {design, timing, find_combinational(design),
                   NEW(float, LENGTH(design->fragments)), NEW(int32_t, LENGTH(design->fragments))};
    foreach (connection, expected)
        append_edges(&guard, connection->sink, connection->source);
    for (int32_t f = 0; f < LENGTH(design->fragments); f++)
        append_edges(&guard, f, f);
    guard.cells = acyclic_new(LENGTH(design->cells), guard.edges);
    for (int32_t f = 0; f < LENGTH(design->fragments); f++)
        add_unless_loop(&guard, f, f); // a loop that the foundry can see is not the attack's doing
    return guard;
}

void guard_free(Guard *guard) {
    acyclic_free(guard->cells);
    arrfree(guard->edges);
    free(guard->added_load);
    free(guard->sinks);
    free(guard->combinational);
}

bool guard_admit(Guard *guard, Connection connection) {
    const FragmentTiming *source = &guard->timing[connection.source];
    float *added = &guard->added_load[connection.source];
    float load = fmaxf(guard->timing[connection.sink].load, 0);
    // Every source feeds some sink, even one that its Liberty limit already forbids.
    bool overloads =
        guard->sinks[connection.source] > 0 && source->load + *added + load > source->max_load;
    if (overloads || !add_unless_loop(guard, connection.sink, connection.source))
        return false;
    *added += load;
    guard->sinks[connection.source]++;
    return true;
}
