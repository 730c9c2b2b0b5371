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

Constraints constraints_new(const Design *design, const FragmentTiming *timing) {
    Constraints constraints = {design, timing, NEW(FragmentLogic, LENGTH(design->fragments))};
    bool *combinational = find_combinational(design);
    for (int32_t f = 0; f < LENGTH(design->fragments); f++) {
        FragmentLogic logic = {NONE, {LENGTH(constraints.fed_cells)}};
        foreach (pin, design->pins, design->fragments[f].pins) {
            if (pin->cell == NONE || !combinational[design->cells[pin->cell].master])
                continue;
            if (pin - design->pins == timing[f].driver)
                logic.driving_cell = pin->cell;
            if (!pin->drives)
                arrput(constraints.fed_cells, pin->cell);
        }
        logic.fed_cells = SPAN_SINCE(constraints.fed_cells, logic.fed_cells.first);
        constraints.fragments[f] = logic;
    }
    free(combinational);
    return constraints;
}

void constraints_free(Constraints *constraints) {
    acyclic_free(constraints->cells);
    arrfree(constraints->edges);
    arrfree(constraints->fed_cells);
    free(constraints->fragments);
}

// Appends an edge from the source's driving cell to each cell that the sink fragment feeds.
static void append_edges(Constraints *constraints, int32_t sink, int32_t source) {
    int32_t driver = constraints->fragments[source].driving_cell;
    if (driver != NONE)
        foreach (cell, constraints->fed_cells, constraints->fragments[sink].fed_cells)
            arrput(constraints->edges, ((DirectedEdge){driver, *cell}));
}

static bool add_unless_loop(Constraints *constraints, int32_t sink, int32_t source) {
    CLEAR(constraints->edges);
    append_edges(constraints, sink, source);
    return acyclic_add(constraints->cells, constraints->edges);
}

void constraints_start(Constraints *constraints, const Connection *expected) {
    int32_t fragments = LENGTH(constraints->design->fragments);
    CLEAR(constraints->edges);
    foreach (connection, expected)
        append_edges(constraints, connection->sink, connection->source);
    for (int32_t f = 0; f < fragments; f++)
        append_edges(constraints, f, f);
    acyclic_free(constraints->cells);
    constraints->cells = acyclic_new(LENGTH(constraints->design->cells), constraints->edges);
    for (int32_t f = 0; f < fragments; f++) {
        constraints->fragments[f].added_load = 0;
        constraints->fragments[f].sinks = 0;
        add_unless_loop(constraints, f, f); // a loop in the FEOL is not the attack's doing
    }
}

bool constraints_admit(Constraints *constraints, Connection connection) {
    const FragmentTiming *timing = &constraints->timing[connection.source];
    FragmentLogic *source = &constraints->fragments[connection.source];
    float load = fmaxf(constraints->timing[connection.sink].load, 0);
    // Every source feeds some sink, even one that its Liberty limit already forbids.
    bool overloads =
        source->sinks > 0 && timing->load + source->added_load + load > timing->max_load;
    if (overloads || !add_unless_loop(constraints, connection.sink, connection.source))
        return false;
    source->added_load += load;
    source->sinks++;
    return true;
}
