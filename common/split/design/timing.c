#include "split/design/timing.h"

#include <math.h>

#include "split/design/choice.h"

CellPins cell_pins_new(const Design *design) {
    int32_t cells = LENGTH(design->cells);
    CellPins index = {NEW(int32_t, cells + 2), NEW(int32_t, LENGTH(design->pins))};
    for (int32_t p = 0; p < LENGTH(design->pins); p++)
        if (design->pins[p].cell != NONE)
            index.first[design->pins[p].cell + 2]++;
    for (int32_t c = 0; c < cells; c++)
        index.first[c + 2] += index.first[c + 1];
    for (int32_t p = 0; p < LENGTH(design->pins); p++)
        if (design->pins[p].cell != NONE)
            index.pins[index.first[design->pins[p].cell + 1]++] = p;
    return index;
}

void cell_pins_free(CellPins *cell_pins) {
    free(cell_pins->first);
    free(cell_pins->pins);
}

static FragmentTiming own_timing(const Design *design, int32_t fragment) {
    FragmentTiming timing = {.driver = fragment_driver(design, fragment), .max_load = NAN};
    Span pins = design->fragments[fragment].pins;
    for (int32_t p = pins.first; p < pins.first + pins.count; p++)
        if (!design->pins[p].drives && design->pins[p].cell != NONE)
            timing.load += design->terminals[design->pins[p].terminal].capacitance;
    if (timing.driver != NONE && design->pins[timing.driver].cell != NONE) {
        const Terminal *output = &design->terminals[design->pins[timing.driver].terminal];
        timing.max_load = output->max_load;
        timing.arrival = timing.delay = output->delay + output->resistance * timing.load;
    }
    return timing;
}

// The cell that a signal passes on through from this pin, or NONE.
static int32_t cell_fed_by(const Design *design, const Pin *pin) {
    bool passes = !pin->drives && pin->cell != NONE &&
                  !design->masters[design->cells[pin->cell].master].sequential;
    return passes ? pin->cell : NONE;
}

typedef struct {
    const Design *design;
    FragmentTiming *timing;
    CellPins cell_pins;
    int32_t *waiting; // for each cell, its inputs whose arrival is not yet known
    float *latest;    // for each cell, the latest arrival among the others
    int32_t *ready;   // fragments whose arrival is known and not yet passed on
} Sweep;

static void release_outputs(Sweep *sweep, int32_t cell) {
    for (int32_t i = sweep->cell_pins.first[cell]; i < sweep->cell_pins.first[cell + 1]; i++) {
        int32_t p = sweep->cell_pins.pins[i], fragment = sweep->design->pins[p].fragment;
        if (sweep->timing[fragment].driver == p) {
            sweep->timing[fragment].arrival += sweep->latest[cell];
            arrput(sweep->ready, fragment);
        }
    }
}

static void pass_on(Sweep *sweep, int32_t fragment) {
    Span pins = sweep->design->fragments[fragment].pins;
    for (int32_t p = pins.first; p < pins.first + pins.count; p++) {
        int32_t cell = cell_fed_by(sweep->design, &sweep->design->pins[p]);
        if (cell == NONE)
            continue;
        sweep->latest[cell] = fmaxf(sweep->latest[cell], sweep->timing[fragment].arrival);
        if (--sweep->waiting[cell] == 0)
            release_outputs(sweep, cell);
    }
}

// Cells on a loop never become ready, and keep their own delay as their arrival.
FragmentTiming *timing_estimate(const Design *design) {
    int32_t cells = LENGTH(design->cells);
    Sweep sweep = {.design = design,
                   .timing = NEW(FragmentTiming, LENGTH(design->fragments)),
                   .cell_pins = cell_pins_new(design),
                   .waiting = NEW(int32_t, cells),
                   .latest = NEW(float, cells)};
    for (int32_t f = 0; f < LENGTH(design->fragments); f++) {
        sweep.timing[f] = own_timing(design, f);
        int32_t driver = sweep.timing[f].driver;
        if (driver == NONE || design->pins[driver].cell == NONE)
            arrput(sweep.ready, f);
    }
    for (int32_t p = 0; p < LENGTH(design->pins); p++)
        if (cell_fed_by(design, &design->pins[p]) != NONE)
            sweep.waiting[design->pins[p].cell]++;
    for (int32_t c = 0; c < cells; c++)
        if (sweep.waiting[c] == 0)
            release_outputs(&sweep, c);
    while (LENGTH(sweep.ready) > 0)
        pass_on(&sweep, arrpop(sweep.ready));
    arrfree(sweep.ready);
    free(sweep.waiting);
    free(sweep.latest);
    cell_pins_free(&sweep.cell_pins);
    return sweep.timing;
}
