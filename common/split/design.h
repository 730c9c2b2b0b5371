// A layout as the foundry sees it after the split, and the answer key that goes with it.
//
// Every list is an stb_ds array, and items refer to each other by index. Items are numbered by
// geometry alone, so no order here depends on a name or on the order of the input's statements.
#ifndef FABVEIL_SPLIT_DESIGN_H
#define FABVEIL_SPLIT_DESIGN_H

#include "base/array.h"
#include "geom/rect.h"

enum { NONE = -1 };

// A routing layer. All of the technology's are listed, lowest first.
typedef struct {
    const char *name;
    int32_t pitch, width; // both > 0
    bool horizontal;
} Layer;

// A kind of cell.
typedef struct {
    const char *name;
    int32_t width, height;
    int32_t first_terminal, terminal_count;
    bool sequential; // holds state; false if unknown
} Master;

// A signal pin of a master. Figures are NaN where no Liberty file gives them.
typedef struct {
    const char *name;
    const char *function; // of an output, in Liberty's syntax; "" if unknown
    bool is_output;
    bool is_clock;
    float capacitance; // of an input, in fF
    float max_load;    // of an output, in fF
    float delay;       // of an output with no load, by its slowest arc, in ps
    float resistance;  // what that arc adds, in ps for each fF of load
} Terminal;

typedef struct {
    const char *name;
    int32_t master;
    Rect box;
    uint8_t orientation;
} Cell;

// A cell's signal pin that is wired, or a port.
typedef struct {
    const char *port_name; // "" unless it is a port
    int32_t cell;          // NONE for a port
    int32_t terminal;      // NONE for a port
    int32_t fragment;
    Rect box; // round its shapes
    bool drives;
} Pin;

typedef enum {
    FRAGMENT_WHOLE,   // has no virtual pin, so nothing about it is hidden
    FRAGMENT_SOURCE,  // holds a driver, and may hold sinks too
    FRAGMENT_SINK,    // holds sink pins and no driver
    FRAGMENT_PINLESS, // only wire, between virtual pins
    FRAGMENT_KINDS
} FragmentKind;

// A connected piece of kept metal and pins. Its items lie side by side in the design's lists.
typedef struct {
    uint8_t kind; // a FragmentKind
    Span pins, wires, vias, virtual_pins;
} Fragment;

// A straight piece of kept wire. `line` is its centre line, so it has no width or no height.
typedef struct {
    Rect line;
    int32_t width;
    uint8_t layer;
} Wire;

// A kept via, from `layer` to the next one up.
typedef struct {
    Point at;
    uint8_t layer;
} Via;

// Where a via leaves the split layer upward, or the centre of a port that lies above the split.
typedef struct {
    Point at;
    Rect pad; // the via's shape on the split layer; just the point for a port
    int32_t fragment;
    bool is_port;
} VirtualPin;

typedef struct {
    const char *name;
    int32_t units; // of all lengths, for each micron
    Rect die;
    int32_t split; // the highest layer kept, as an index into `layers`
    Layer *layers;
    Master *masters;
    Terminal *terminals;
    Cell *cells;
    Pin *pins;
    Fragment *fragments;
    Wire *wires;
    Via *vias;
    VirtualPin *virtual_pins;
    Arena arena; // holds the names
} Design;

// What was withheld. Only nntrain and the eval tools may look at it.
typedef struct {
    int32_t net;    // numbered by each net's first fragment
    int32_t source; // the fragment that holds the net's driver; NONE if the net is not scored
} FragmentKey;

typedef struct {
    int32_t piece; // virtual pins that the withheld layers join directly share a number
} VirtualPinKey;

typedef struct {
    FragmentKey *fragments;      // one for each of the design's; NULL if there is no key
    VirtualPinKey *virtual_pins; // likewise
} AnswerKey;

void design_free(Design *design);
void answer_key_free(AnswerKey *key);

#endif
