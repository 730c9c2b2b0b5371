// Which kinds of pin share nets in the part of a design that the FEOL shows. The BEOL nets of the
// same design follow the same habits: clock buffers feed clock pins, multiplexers feed flip-flops,
// and the bits of a word are built alike.
#ifndef FABVEIL_SPLIT_FEATURES_TERMINAL_AFFINITY_H
#define FABVEIL_SPLIT_FEATURES_TERMINAL_AFFINITY_H

#include "split/design/timing.h"

// A pin's type is its terminal, alone or with a neighbour of its cell in the FEOL netlist.
typedef enum {
    TYPE_ALONE,
    TYPE_WITH_NEXT,     // the first pin that its cell drives
    TYPE_WITH_PREVIOUS, // the driver of its cell's first other input
    TYPINGS
} Typing;

enum { PIN_TYPES = 256 }; // the rarest share the last

typedef struct {
    uint8_t by[TYPINGS];
} PinTypes;

// The logarithm of how much more often than by chance a sink's type meets another pin's.
typedef struct {
    float of[PIN_TYPES][PIN_TYPES];
} Affinities;

typedef struct {
    PinTypes *types;             // for each of the design's pins
    Affinities driver[TYPINGS];  // of a sink, typed so, and its driver
    Affinities sibling[TYPINGS]; // of two sinks on one net
} TerminalAffinity;

TerminalAffinity *terminal_affinity_new(const Design *design, const CellPins *cell_pins);
void terminal_affinity_free(TerminalAffinity *affinity);

// A driver's next pin is the very sink in question, so it has no such type.
static inline uint8_t driver_type(PinTypes driver, Typing typing) {
    return driver.by[typing == TYPE_WITH_NEXT ? TYPE_ALONE : typing];
}

#endif
