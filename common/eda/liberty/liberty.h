// Liberty: what cells compute, how they load their nets and how fast they drive them.
#ifndef FABVEIL_EDA_LIBERTY_LIBERTY_H
#define FABVEIL_EDA_LIBERTY_LIBERTY_H

#include <stdbool.h>

#include "base/array.h"
#include "eda/liberty/liberty_vectors.h"
#include "eda/names.h"
#include "eda/text.h"

// Figures are in fF and ps, and NaN where the file gives none. Texts are "" then.
typedef struct {
    const char *name; // of a pin, a range such as "D[7:0]", or a whole bus
    const char *function, *three_state;
    PinDirection direction; // PIN_UNSPECIFIED for an internal pin
    bool is_clock;
    float capacitance, max_load;
    float delay, resistance; // of the slowest arc at the fastest input: delay + resistance * load
} LibertyPin;

// A pg_pin. A well counts as the supply that biases it.
typedef struct {
    const char *name;
    bool is_ground;
} LibertySupply;

typedef struct {
    const char *name;
    LibertyPin *pins;
    LibertySupply *supplies;
    LibertyVector *vectors;
    bool is_sequential;
    const char *state, *inverse_state; // of each flip-flop, latch or bank, with blanks between
    TextRange range;                   // from "cell" to the closing brace
} LibertyCell;

// Lists are stb_ds arrays. Of two cells with one name the first is kept. Empty when zeroed.
typedef struct {
    Input *files; // each file given, followed by those that it includes
    LibertyCell *cells;
    Names cell_names;
    Arena arena;
} Liberty;

// Inside a parallel region, idle threads share the files.
void liberty_read(Liberty *liberty, const char *const *paths, size_t count);
void liberty_free(Liberty *liberty);

// NULL if there is none. A bit of a bus is found through its range or its bus too.
const LibertyCell *liberty_cell(const Liberty *liberty, const char *name);
const LibertyPin *liberty_pin(const LibertyCell *cell, const char *name);

// Whether a name in a Liberty file is that of the pin, or of a range or bus that holds it.
bool liberty_names_pin(const char *declared, const char *pin);

#endif
