// LEF: a technology's layers, vias and wire rules, and the abstracts of cells.
#ifndef FABVEIL_EDA_LEF_LEF_H
#define FABVEIL_EDA_LEF_LEF_H

#include "eda/lef/lef_rules.h"
#include "eda/shapes.h"

// Lengths are in LEF_UNITS.
enum { LEF_LAYER_LIMIT = 1024, ROUTING_LAYER_LIMIT = 64 };

// LEF_ROUTING and LEF_CUT are the front side's stack of metals and what joins them. Poly, capacitor
// plates, pad metal, the back side and the cuts that reach these are LEF_OTHER, whatever their
// TYPE.
typedef enum { LEF_UNDEFINED, LEF_ROUTING, LEF_CUT, LEF_OTHER } LefLayerType;
typedef enum { USE_SIGNAL, USE_CLOCK, USE_POWER, USE_GROUND } PinUse;

// How a layer's wires are drawn, by default or under a rule. A width that is not given is 0.
typedef struct {
    int32_t width, diagonal_width;
    int32_t extension; // of a wire beyond a via at its end
    bool has_extension;
    int32_t spacing; // from other wiring, of a non-default rule
} WireRule;

// A figure that the file does not give is 0.
typedef struct {
    const char *name;
    LefLayerType type; // LEF_UNDEFINED if only a macro or a via names it
    int32_t level;     // of a routing layer, from 0; of a cut, that of the layer below; else -1
    int32_t landing;   // the routing level from which a shape on this layer is contacted
    int32_t width;
    WireRule wires;            // the default rule
    int32_t *wrong_way_widths; // those allowed across the layer's direction
    int32_t spacing;           // the least
    int32_t pitch;             // across `horizontal`
    bool horizontal;
    LefLayerRules rules;
} LefLayer;

typedef struct {
    const char *name;
    LefShape *shapes;
    bool is_ambiguous; // another via has this name and other shapes
} LefVia;

// A non-default rule.
typedef struct {
    const char *name;
    WireRule wires[ROUTING_LAYER_LIMIT]; // by level; with no width, the layer's own holds
    bool has_vias;                       // it names its vias, or their number of cuts
    bool is_ambiguous;                   // another rule has this name and other wires
} LefRule;

// Shapes are as the file gives them: add the macro's origin to bring them within its size.
// Polygons, paths, vias and arrays have become rectangles.
typedef struct {
    const char *name;
    PinDirection direction;
    PinUse use;
    LefShape *shapes;
    int32_t leader;          // the first of the pins that MUSTJOIN makes one; else this pin itself
    const char *unknown_via; // one that the pin places and no file defines, or NULL
    double gate_area, diffusion_area; // that antenna rules count, in µm²
} LefPin;

typedef struct {
    const char *name;
    int32_t units; // of its lengths: LEF_UNITS, or fewer if it is too large for those
    Point size, origin;
    LefPin *pins;
    Names pin_names;
    LefShape *obstructions;
    const char **foreigns; // where each FOREIGN goes on; only GDSII needs it, see lef_foreign.h
    TextRange range;       // from MACRO to the end of the name after END
    bool is_ambiguous;     // another macro has this name and another size or other signal pins
} LefMacro;

// Lists are stb_ds arrays. Of two entries with one name the first is kept.
typedef struct {
    Input *files;
    TextRange *statements;  // all those at the top level of the files, in order
    int32_t database_units; // for each micron; 0 if no file says
    int32_t grid;           // the manufacturing grid; 0 if no file says
    LefLayer *layers;
    int32_t *routing; // the layer of each level
    LefVia *vias;
    LefRule *rules;
    LefMacro *macros;
    Names layer_names, via_names, rule_names, macro_names;
    Arena arena;
} Lef;

// Reads technology and cells from files in any order. Cells alone are accepted too.
void lef_read(Lef *lef, const char *const *paths, size_t count);
// The same for an stb_ds array of files in memory, which it takes over.
void lef_parse(Lef *lef, Input *files);
void lef_free(Lef *lef);
void lef_macro_free(LefMacro *macro);

// NULL if there is none.
const LefLayer *lef_layer(const Lef *lef, const char *name);
const LefMacro *lef_macro(const Lef *lef, const char *name);

// A length in `units` for each micron, rounded to the nearest.
int32_t lef_length_in(int32_t length, int32_t units);
Rect lef_rect_in(Rect rect, int32_t units);
Rect lef_macro_rect_in(const LefMacro *macro, Rect rect, int32_t units);

#endif
