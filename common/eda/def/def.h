// DEF: a placed and routed design, with every name resolved against the LEF.
#ifndef FABVEIL_EDA_DEF_DEF_H
#define FABVEIL_EDA_DEF_DEF_H

#include "eda/lef/lef.h"
#include "geom/wire.h"

// A via as it is used: from the LEF or the DEF, and turned.
typedef struct {
    LefShape *shapes;
    int32_t bottom, top;          // routing levels; NOT_FOUND if it has no metal
    int32_t side_layer;           // where it leads if it has one routing level; or NOT_FOUND
    int32_t turned[ORIENTATIONS]; // one more than the index of each turned copy made so far
    const char *name;             // of the unturned via
    Orientation orientation;
} DefViaKind;

typedef struct {
    const char *name;
    int32_t macro;
    int32_t first_pin; // of its macro's pins in `pin_nets`
    Point corner;
    Orientation orientation;
    bool is_placed;
    uint32_t macro_begin, macro_end; // where the file names its macro, as offsets
} DefComponent;

// All PINS entries of one name, those named NAME.extraN too.
typedef struct {
    const char *name;
    int32_t net;
    PinDirection direction;
    PinUse use;       // as declared for the port itself
    LefShape *shapes; // as placed
    Point at;
    bool is_placed;
} DefPort;

// The entries of NETS and SPECIALNETS with one name.
typedef struct {
    const char *name;
    PinUse use; // as declared for the net, one of its ports or one of its cells' pins
    bool is_regular, is_special; // listed in NETS, in SPECIALNETS
    bool is_fixed;               // has FIXED or COVER wiring in NETS
    int32_t rule;                // in the Def's `rules`, or NOT_FOUND; only of a regular net
    uint32_t entry_end;          // the offset after the last clause of its first entry in NETS
} DefNet;

// Horizontal or vertical, and not of zero length.
typedef struct {
    int32_t net, level;
    Point from, to;
    int32_t width;
    int32_t reach[2]; // of the metal beyond `from` and beyond `to`
    int32_t rule;     // only while the file is read
} DefWire;

typedef struct {
    int32_t net, kind;
    Point at;
} DefVia;

// Other metal: a RECT, or a part of a polygon or of a slanted wire.
typedef struct {
    int32_t net, level;
    Rect rect;
} DefPatch;

// The wiring of one net, which all its items name. The lists are stb_ds arrays.
typedef struct {
    int32_t net;
    DefWire *wires;
    DefVia *vias;
    DefPatch *patches;
} DefWiring;

// Where the file has a clause of a regular net's wiring, as offsets.
typedef struct {
    int32_t net;
    uint32_t begin, end;
} DefWiringText;

typedef struct {
    const char *name, *site;
    Point origin;
    Orientation orientation;
    Repeat sites;
} DefRow;

// A TRACKS statement, for one of its layers.
typedef struct {
    int32_t layer;
    bool horizontal; // so `first` is a y
    int32_t first, count, step;
} DefTracks;

typedef enum { BLOCKS_ROUTING, BLOCKS_FILL, BLOCKS_PLACEMENT } DefBlockageKind;

typedef struct {
    DefBlockageKind kind;
    int32_t layer;   // NOT_FOUND for placement
    int32_t spacing; // NOT_FOUND if it is not stated
    Rect rect;
} DefBlockage;

// Lists are stb_ds arrays, in the file's order.
typedef struct {
    const char *name;
    int32_t file_units; // for each micron
    int32_t units;      // of the lengths here: a multiple of 2000 and of the file's
    Rect die;
    bool has_die;
    DefViaKind *via_kinds;
    DefComponent *components;
    int32_t *pin_nets; // NOT_FOUND where a pin is on no net
    DefPort *ports;
    DefNet *nets;
    DefWire *wires;
    DefVia *vias;
    DefPatch *patches;
    DefPatch *side_patches; // wiring on other layers, such as poly, at the level that contacts it
    LefRule *rules;         // the non-default ones that the file defines or uses, in these units
    DefRow *rows;
    DefTracks *tracks;
    DefBlockage *blockages;
    LefShape *fills;
    DefWiringText *wiring_texts;
    const char *inexact; // something in the file that these lists do not hold exactly, or NULL
    Arena arena;
} Def;

void def_read(Def *def, const Input *input, const Lef *lef);
void def_free(Def *def);

// The kind of via that the file would mean by this one's name, added if it uses none yet.
int32_t def_via_kind(Def *def, const Lef *lef, const LefVia *via);

static inline Rect def_wire_metal(const DefWire *wire) {
    bool falls = wire->from.x > wire->to.x || wire->from.y > wire->to.y;
    return wire_rect(rect_between(wire->from, wire->to), wire->width, wire->reach[falls],
                     wire->reach[!falls]);
}

// Takes a shape of the component's macro, in the Def's units and with its origin added, to its
// place.
Placement def_placement(const Def *def, const Lef *lef, const DefComponent *component);

// The macro's SIZE in the Def's units, from (0, 0).
Rect def_macro_outline(const Def *def, const LefMacro *macro);

// A shape of a macro in the Def's units, with the macro's origin added.
Rect def_macro_rect(const Def *def, const LefMacro *macro, Rect rect);

#endif
