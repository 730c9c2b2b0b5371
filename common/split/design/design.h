// A layout as the foundry sees it after the split, and the answer key that goes with it.
//
// The split parts a layout in two. The FEOL (front end of line) is the cells and the metal up to
// the split layer, which the untrusted foundry makes. The BEOL (back end of line) is the metal
// above, which is withheld from it. A virtual pin is where a wire leaves the FEOL for the BEOL.
//
// Every list is an stb_ds array, and items refer to each other by index. Items are numbered by
// geometry alone, so no order here depends on a name or on the order of the input's statements.
#ifndef FABVEIL_SPLIT_DESIGN_DESIGN_H
#define FABVEIL_SPLIT_DESIGN_DESIGN_H

#include "base/array.h"
#include "geom/orientation.h"

enum { NONE = -1 };

// Of any coordinate or length, so that a Manhattan distance fits in an int32_t.
enum { DESIGN_COORDINATE_LIMIT = 500000000, DESIGN_LAYER_LIMIT = 64 };

// A routing layer. All of the technology's are listed, lowest first.
typedef struct {
    const char *name;
    int32_t pitch, width; // both > 0
    bool horizontal;
    const char *cut_name; // of the cut layer above; "" if there is none
    int32_t cut_width;    // > 0
} RoutingLayer;

// A rectangle of metal, or of the cut layer above `layer`.
typedef struct {
    Rect rect;
    uint8_t layer;
    bool is_cut;
} Patch;

// A kind of cell.
typedef struct {
    const char *name;
    int32_t width, height;
    int32_t first_terminal, terminal_count;
    bool sequential;                   // holds state; false if unknown
    const char *state, *inverse_state; // names in its functions, with blanks between, in pairs
} Master;

// A signal pin of a master. Figures are NaN where no Liberty file gives them.
typedef struct {
    const char *name;
    const char *function; // of an output, in Liberty's syntax; "" if unknown
    bool is_output;
    bool is_clock;
    float capacitance;       // of an input, in fF
    float max_load;          // of an output, in fF
    float delay;             // of an output with no load, by its slowest arc, in ps
    float resistance;        // what that arc adds, in ps for each fF of load
    const char *three_state; // when an output is off; "" if never or unknown
    bool is_inout;
    Span shapes;              // patches, from the lower left corner of the unturned master
    int32_t bus_from, bus_to; // the first and last bit of its bus in Liberty; both 0 if unknown
} Terminal;

// A placed cell.
typedef struct {
    const char *name;
    int32_t master;
    Rect box;
    uint8_t orientation; // an Orientation
} Instance;

// A cell's signal pin that is wired, or a port.
typedef struct {
    const char *port_name; // "" unless it is a port
    int32_t cell;          // NONE for a port
    int32_t terminal;      // NONE for a port
    int32_t fragment;
    Rect box; // round its shapes
    bool drives;
    bool is_inout; // and then it does not count as driving
    Span shapes;   // a port's patches
} Pin;

typedef enum {
    FRAGMENT_WHOLE,   // has no virtual pin, so nothing about it is hidden
    FRAGMENT_SOURCE,  // holds a driver, and may hold sinks too
    FRAGMENT_SINK,    // holds sink pins and no driver
    FRAGMENT_PINLESS, // only wire, between virtual pins
    FRAGMENT_KINDS
} FragmentKind;

// A connected piece of FEOL metal and pins. Its items lie side by side in the design's lists.
typedef struct {
    uint8_t kind; // a FragmentKind
    Span pins, wires, vias, virtual_pins;
    Span patches; // metal that is neither wire nor via
    Span bridges; // before the split only: patches that join what they touch, and are not kept
} Fragment;

// A straight piece of FEOL wire. `line` is its centre line, so it has no width or no height.
typedef struct {
    Rect line;
    int32_t width;
    uint8_t layer;
    int32_t reach_low, reach_high; // of the metal beyond the line's two ends
} Wire;

typedef struct {
    Span shapes; // patches round the via's point
} ViaKind;

// A FEOL via, from `layer` to the next one up.
typedef struct {
    Point at;
    uint8_t layer;
    int32_t kind;
} Via;

// Where a via leaves the split layer upward, or the centre of what a pin has above the split.
typedef struct {
    Point at;
    Rect pad; // the via's shape on the split layer; just the point where there is no via
    int32_t fragment;
    bool is_port;
} VirtualPin;

// A power or ground pin of a master.
typedef struct {
    int32_t master;
    bool is_ground;
    Span shapes; // patches, placed as a terminal's are
} SupplyPin;

// A power or ground net before the split. Those of its pins that are inout ports feed it.
typedef struct {
    const char *name;
    bool is_ground;
    Fragment items;
} SupplyNet;

// A connected piece of FEOL metal that is power or ground whatever the BEOL does: it touches a
// cell's supply pin or a supply's port, or nothing leads up from it. Any other piece is a Fragment.
typedef struct {
    const char *name;
    const char *port_name; // "" if it has no port
    bool is_ground;
    Span port_shapes, patches;
    Span vias; // in `supply_vias`
} Supply;

// A cell's input that the FEOL wires to a supply. It is no Pin.
typedef struct {
    int32_t cell, terminal, supply;
} Tie;

typedef struct {
    const char *name;
    const char *fingerprint; // of the placement, in hex: the same for any names, order and split
    int32_t units;           // of all lengths, for each micron
    int32_t file_units;      // the DEF's own, which divide `units`
    int32_t lef_units;       // the LEF's database units, or else the DEF's
    bool is_estimate;        // some wiring is made up, so it must not go to a foundry
    Rect die;
    int32_t split; // the highest FEOL layer, as an index into `layers`
    RoutingLayer *layers;
    Master *masters;
    Terminal *terminals;
    Instance *cells;
    Pin *pins;
    Fragment *fragments;
    Wire *wires;
    Via *vias;
    VirtualPin *virtual_pins;
    ViaKind *via_kinds;
    Patch *patches;
    SupplyPin *supply_pins; // in the order of their masters
    SupplyNet *supply_nets; // only before the split; they become supplies, ties and fragments
    Supply *supplies;
    Via *supply_vias;
    Tie *ties;
    Arena arena; // holds the names
} Design;

// What the BEOL joins. Only nntrain and the eval tools may look at it.
typedef struct {
    int32_t net;    // numbered by each net's first fragment
    int32_t source; // the fragment that holds the net's driver; NONE if the net is not scored
} FragmentKey;

typedef struct {
    int32_t piece; // virtual pins that the BEOL joins directly share a number
} VirtualPinKey;

// A fragment that the BEOL joins to a supply.
typedef struct {
    int32_t fragment;
    bool is_ground;
} TieKey;

// One of the DEF's nets.
typedef struct {
    int32_t net; // NONE if it has no signal pin
    const char *name;
} NetKey;

// Why a net is not scored. The first reason that applies counts.
typedef enum {
    NET_INOUT,        // has a pin that both drives and listens
    NET_MANY_DRIVERS, // such as a tri-state bus
    NET_UNDRIVEN,
    NET_UNROUTED, // has pins to join and no wiring
    NET_OPEN,     // its wiring does not join all its pins
    NET_TIED,     // is a supply, which the BEOL joins to signal pins
    NET_FAULTS
} NetFault;

// "inout", "many_drivers", "undriven", "unrouted", "open" or "tied"
const char *net_fault_name(NetFault fault);

typedef struct {
    FragmentKey *fragments;      // one for each of the design's; NULL if there is no key
    VirtualPinKey *virtual_pins; // likewise
    TieKey *ties;
    int32_t unscored[NET_FAULTS]; // how many nets
    NetKey *nets;                 // empty if the names are not known
    const char *file;             // the DEF's checksum; NULL if it is not known
    bool *is_selected;            // for each net, if the user asks about only some; in no stream
    Arena arena;                  // holds the names
} AnswerKey;

// Whether the figures are to count the fragment's net.
static inline bool key_selects(const AnswerKey *key, int32_t fragment) {
    return !key->is_selected || key->is_selected[key->fragments[fragment].net];
}

static inline Span master_terminals(const Master *master) {
    return (Span){master->first_terminal, master->terminal_count};
}

static inline bool virtual_pin_is_via(const VirtualPin *pin) {
    return pin->pad.x0 < pin->pad.x1;
}

Rect wire_metal(const Wire *wire);

// The hull of some patches; the origin if there are none.
Rect patches_hull(const Patch *patches, Span span);

// Takes the shapes of a cell's terminals to their place.
Placement cell_placement(const Design *design, const Instance *cell);

// The patches of a port or of a cell's terminal, and what takes them to their place.
Span pin_shapes(const Design *design, const Pin *pin, Placement *placement);

// The Pin, of no fragment yet, that a cell's terminal makes.
Pin cell_pin(const Design *design, int32_t cell, int32_t terminal);

// Leaves a sound design that has no wires and no vias, which are nearly half of its memory.
void design_drop_wiring(Design *design);

void design_free(Design *design);
void answer_key_free(AnswerKey *key);

#endif
