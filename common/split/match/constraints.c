#include "split/match/constraints.h"

#include <math.h>

#include "base/array.h"

static bool *find_combinational(const Design *design) {
    bool *combinational = NEW(bool, LENGTH(design->masters));
    for (int32_t m = 0; m < LENGTH(design->masters); m++) {
        const Master *master = &design->masters[m];
        foreach (terminal, design->terminals, master_terminals(master))
            combinational[m] |= !master->sequential && terminal->is_output && *terminal->function;
    }
    return combinational;
}

static bool passes_signals(const Constraints *constraints, const Pin *pin) {
    return pin->cell != NONE &&
           constraints->combinational[constraints->design->cells[pin->cell].master];
}

// Appends an edge from the source's driving cell to each cell that the sink fragment feeds.
static void append_edges(Constraints *constraints, int32_t sink, int32_t source) {
    const Design *design = constraints->design;
    int32_t driver = constraints->timing[source].driver;
    if (driver == NONE || !passes_signals(constraints, &design->pins[driver]))
        return;
    Span pins = design->fragments[sink].pins;
    foreach (pin, design->pins, pins)
        if (!pin->drives && passes_signals(constraints, pin))
            arrput(constraints->edges, ((DirectedEdge){design->pins[driver].cell, pin->cell}));
}

static bool add_unless_loop(Constraints *constraints, int32_t sink, int32_t source) {
    CLEAR(constraints->edges);
    append_edges(constraints, sink, source);
    return acyclic_add(constraints->cells, constraints->edges);
}

Constraints constraints_new(const Design *design, const FragmentTiming *timing,
                            const Connection *expected) {
    Constraints constraints = {.design = design,
                               .timing = timing,
                               .combinational = find_combinational(design),
                               .added_load = NEW(float, LENGTH(design->fragments)),
                               .sinks = NEW(int32_t, LENGTH(design->fragments))};
    foreach (connection, expected)
        append_edges(&constraints, connection->sink, connection->source);
    for (int32_t f = 0; f < LENGTH(design->fragments); f++)
        append_edges(&constraints, f, f);
    constraints.cells = acyclic_new(LENGTH(design->cells), constraints.edges);
    for (int32_t f = 0; f < LENGTH(design->fragments); f++)
        add_unless_loop(&constraints, f,
                        f); // a loop that the foundry can see is not the attack's doing
    return constraints;
}

void constraints_free(Constraints *constraints) {
    acyclic_free(constraints->cells);
    arrfree(constraints->edges);
    free(constraints->added_load);
    free(constraints->sinks);
    free(constraints->combinational);
}

bool constraints_admit(Constraints *constraints, Connection connection) {
    const FragmentTiming *source = &constraints->timing[connection.source];
    float *added = &constraints->added_load[connection.source];
    float load = fmaxf(constraints->timing[connection.sink].load, 0);
    // Every source feeds some sink, even one that its Liberty limit already forbids.
    bool overloads = constraints->sinks[connection.source] > 0 &&
                     source->load + *added + load > source->max_load;
    if (overloads || !add_unless_loop(constraints, connection.sink, connection.source))
        return false;
    *added += load;
    constraints->sinks[connection.source]++;
    return true;
}
