#include "split/features/terminal_affinity.h"

#include <math.h>

#include "split/design/choice.h"

enum { MOST_SIBLINGS = 4, MOST_CELL_PINS = 16 };
static const float PRIOR_COUNT = 1;

typedef struct {
    const Design *design;
    const CellPins *cell_pins;
    int32_t *drivers; // for each fragment, a pin or NONE
} Netlist;

// The pin that stands for another's surroundings, or NONE.
static int32_t neighbour_of(const Netlist *netlist, int32_t pin, Typing typing) {
    const Design *design = netlist->design;
    int32_t cell = design->pins[pin].cell;
    if (typing == TYPE_ALONE || cell == NONE)
        return NONE;
    int32_t first = netlist->cell_pins->first[cell];
    for (int32_t i = first; i < MIN(netlist->cell_pins->first[cell + 1], first + MOST_CELL_PINS);
         i++) {
        int32_t other = netlist->cell_pins->pins[i], fragment = design->pins[other].fragment;
        Span mates = design->fragments[fragment].pins;
        if (other == pin || design->pins[other].drives != (typing == TYPE_WITH_NEXT))
            continue;
        if (typing == TYPE_WITH_NEXT && mates.count > 1)
            return mates.first + (other == mates.first);
        if (typing == TYPE_WITH_PREVIOUS && netlist->drivers[fragment] != NONE)
            return netlist->drivers[fragment];
    }
    return NONE;
}

typedef struct {
    int32_t count, index;
} TypeCount;

static int commonest_first(const void *left, const void *right) {
    const TypeCount *a = left, *b = right;
    return a->count != b->count ? COMPARE(b->count, a->count) : COMPARE(a->index, b->index);
}

static void assign_types(const Netlist *netlist, Typing typing, PinTypes *types) {
    const Pin *pins = netlist->design->pins;
    struct {
        Point key; // two terminals
        int32_t value;
    } *indices = NULL;
    TypeCount *counts = NULL;
    int32_t *index_of = NEW(int32_t, LENGTH(pins));
    for (int32_t p = 0; p < LENGTH(pins); p++) {
        int32_t neighbour = neighbour_of(netlist, p, typing);
        Point key = {pins[p].terminal + 1, neighbour == NONE ? 0 : pins[neighbour].terminal + 2};
        if ((index_of[p] = (int32_t)hmgeti(indices, key)) < 0) {
            hmput(indices, key, index_of[p] = LENGTH(counts));
            arrput(counts, ((TypeCount){0, index_of[p]}));
        }
        counts[index_of[p]].count++;
    }
    SORT(counts, commonest_first);
    for (int32_t rank = 0; rank < LENGTH(counts); rank++)
        indices[counts[rank].index].value = MIN(rank, PIN_TYPES - 1);
    for (int32_t p = 0; p < LENGTH(pins); p++)
        types[p].by[typing] = (uint8_t)indices[index_of[p]].value;
    free(index_of);
    arrfree(counts);
    hmfree(indices);
}

static void count_fragment(TerminalAffinity *affinity, Span pins, int32_t driver) {
    const PinTypes *types = affinity->types;
    int32_t end = pins.first + pins.count;
    for (int32_t sink = pins.first; sink < end; sink++)
        for (Typing t = 0; sink != driver && t < TYPINGS; t++) {
            if (driver != NONE)
                affinity->driver[t].of[types[sink].by[t]][driver_type(types[driver], t)]++;
            for (int32_t other = sink + 1; other < MIN(end, sink + 1 + MOST_SIBLINGS); other++)
                if (other != driver) {
                    affinity->sibling[t].of[types[sink].by[t]][types[other].by[t]]++;
                    affinity->sibling[t].of[types[other].by[t]][types[sink].by[t]]++;
                }
        }
}

// Turns counts into pointwise mutual information, drawn towards 0 where they are few.
static void compare_with_chance(Affinities *table) {
    float rows[PIN_TYPES] = {0}, columns[PIN_TYPES] = {0}, total = 1;
    for (int a = 0; a < PIN_TYPES; a++)
        for (int b = 0; b < PIN_TYPES; b++) {
            rows[a] += table->of[a][b];
            columns[b] += table->of[a][b];
        }
    for (int a = 0; a < PIN_TYPES; a++)
        total += rows[a];
    for (int a = 0; a < PIN_TYPES; a++)
        for (int b = 0; rows[a] > 0 && b < PIN_TYPES; b++)
            if (columns[b] > 0)
                table->of[a][b] = logf((table->of[a][b] + PRIOR_COUNT) /
                                       (rows[a] * columns[b] / total + PRIOR_COUNT));
}

TerminalAffinity *terminal_affinity_new(const Design *design, const CellPins *cell_pins) {
    TerminalAffinity *affinity = NEW(TerminalAffinity, 1);
    affinity->types = NEW(PinTypes, LENGTH(design->pins));
    Netlist netlist = {design, cell_pins, NEW(int32_t, LENGTH(design->fragments))};
    for (int32_t f = 0; f < LENGTH(design->fragments); f++)
        netlist.drivers[f] = fragment_driver(design, f);
    for (Typing t = 0; t < TYPINGS; t++)
        assign_types(&netlist, t, affinity->types);
    for (int32_t f = 0; f < LENGTH(design->fragments); f++)
        count_fragment(affinity, design->fragments[f].pins, netlist.drivers[f]);
    for (Typing t = 0; t < TYPINGS; t++) {
        compare_with_chance(&affinity->sibling[t]);
        compare_with_chance(&affinity->driver[t]);
    }
    free(netlist.drivers);
    return affinity;
}

void terminal_affinity_free(TerminalAffinity *affinity) {
    free(affinity->types);
    free(affinity);
}
