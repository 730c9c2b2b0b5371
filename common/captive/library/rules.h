// A process's layers, gate classes and design rules, as fabveil-rules(5) describes them.
#ifndef FABVEIL_CAPTIVE_LIBRARY_RULES_H
#define FABVEIL_CAPTIVE_LIBRARY_RULES_H

#include "base/memory.h"
#include "geom/cover.h"

// Every length and coordinate in captive/ is in picometres, which hold any database unit in use.
enum { PM_PER_NM = 1000, PM_PER_UM = 1000 * PM_PER_NM };

enum { NO_LAYER = -1, NO_RULE = -1 };

typedef struct {
    const char *name;
    int32_t number, datatype; // in GDSII; NO_LAYER for a layer that only LEF has
} MaskLayer;

// Where a chip's GDSII has a LEF layer's shapes, the names of its ports, and their marks.
typedef struct {
    MaskLayer shapes, names, marks;
} StreamOutLayer;

typedef struct {
    const char *name;
    const char *pattern; // a shell pattern for cell names
} ClassPattern;

// The layers that have a part in the rules. Only the metal and the contacts are ever edited.
typedef enum {
    ROLE_METAL,
    ROLE_CONTACT,
    ROLE_ACTIVE,
    ROLE_POLY,
    ROLE_VIA, // from the metal up
    ROLE_OUTLINE,
    ROLE_LABEL, // where the names of the metal's pins are
    ROLES
} Role;

extern const char *const ROLE_NAMES[ROLES];

// Of the metal that holds a square of `width`, edges of at least `length` keep `space` apart.
typedef struct {
    int32_t width, length, space;
    bool from_any; // and as far from such edges of narrow metal
} WideRule;

// The capacitance between the metal and another layer.
typedef struct {
    int32_t layer;
    double area;                 // aF/µm² where they overlap
    double from_metal, to_metal; // aF/µm of an edge of the metal, and of the other layer
} Coupling;

// Edges of the metal that face each other over a gap have factor / (gap + offset) aF/µm.
typedef struct {
    double factor, offset; // aF, µm
} Sidewall;

enum { MIX_LIMIT = 4, WAY_LIMIT = 4 };

// Where a layer lies inside, or outside, each of a few others.
typedef struct {
    int32_t count;
    int32_t layers[MIX_LIMIT]; // indices into Rules.layers
    bool is_outside[MIX_LIMIT];
} LayerMix;

// How far a layer reaches beyond a contact: on every side, and on two opposite ones.
typedef struct {
    int32_t all, opposite;
} Enclosure;

static inline Rect enclosure_round(Rect contact, Enclosure enclosure, bool is_standing) {
    return is_standing ? rect_stretched(contact, enclosure.all, enclosure.opposite)
                       : rect_stretched(contact, enclosure.opposite, enclosure.all);
}

typedef enum { RULE_ENCLOSE, RULE_SPACE, RULE_MARGIN, RULE_LINE_END } LayerRuleKind;

// A rule between a contact, or new metal, and another layer or the cell's outline.
typedef struct {
    LayerRuleKind kind;
    Role subject;              // ROLE_CONTACT or ROLE_METAL
    LayerMix on;               // it holds for shapes that overlap this; for all if it has no layer
    LayerMix other;            // what encloses the shape, or keeps away from it
    Enclosure ways[WAY_LIMIT]; // RULE_ENCLOSE: any one will do
    int32_t way_count;
    int32_t distance;  // RULE_SPACE and RULE_LINE_END
    int32_t end_width; // RULE_LINE_END: of the wires that count
    Point margin;      // RULE_MARGIN: to the next cell in the row, and to the next row
} LayerRule;

// Routing tracks along one axis, from the lower left corner of a cell's outline.
typedef struct {
    int32_t pitch, offset;
} TrackRule;

// A length that the file does not give is NO_RULE.
typedef struct {
    const char *name;
    const char *text;           // the file itself, which is what travels in a stream
    bool is_closed;             // by an `end` line, which a stream's copy does not need
    MaskLayer *layers;          // stb_ds array
    StreamOutLayer *stream_out; // stb_ds array
    ClassPattern *patterns;     // stb_ds array; the first match decides
    int32_t layer_of[ROLES];    // an index into `layers`, or NO_LAYER
    int32_t pixel, grid;
    int32_t
        edit_grid; // on which new metal is proposed; the grid unless the file gives a coarser one

    int32_t metal_width, metal_space, metal_margin;
    WideRule *wide;                        // stb_ds array, by rising width
    int32_t landing_length, landing_width; // the metal under a router's via
    TrackRule x_tracks, y_tracks;          // a router puts its vias where they cross
    double metal_area;                     // pm²; 0 for no rule
    double area_capacitance;               // aF/µm²
    double edge_capacitance;               // aF/µm
    Coupling *couplings;                   // stb_ds array
    Sidewall sidewall;                     // all 0 for none

    int32_t contact_size, contact_space;
    LayerRule *layer_rules; // stb_ds array
    Enclosure pad;          // metal that meets every rule, round any contact
} Rules;

void rules_free(Rules *rules);

// The index of a layer in an stb_ds array, or NO_LAYER.
int32_t layers_find(const MaskLayer *layers, const char *name);

// The width of a redrawn cell's wires, any of which can take a via.
int32_t rules_wire_width(const Rules *rules);

static inline LayerMix mix_of_role(const Rules *rules, Role role) {
    return (LayerMix){1, {rules->layer_of[role]}};
}

// Whether the mix is that role's layer and no more.
static inline bool mix_is_role(const Rules *rules, LayerMix mix, Role role) {
    return mix.count == 1 && mix.layers[0] == rules->layer_of[role];
}

bool mix_names(LayerMix mix, int32_t layer);

// Whether edits are checked against the layer.
bool rules_judge_by(const Rules *rules, int32_t layer);

// Whether the rule is between a contact and the metal, both of which edits change.
bool rule_is_of_pad(const Rules *rules, const LayerRule *rule);

// Whether the rules lack something that edits of ROLE_METAL or ROLE_CONTACT need.
bool rules_lack(const Rules *rules, Role role);

// For rules that do, a message that names all that they lack.
const char *rules_lack_text(const Rules *rules, Role role, Arena *arena);

#endif
