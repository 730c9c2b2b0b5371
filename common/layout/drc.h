// The LEF's design rules, applied to a layout: to one new shape, to a window, or to all of it.
//
// Antenna ratios are in antenna.h. Nothing is checked of what is in a layer's `rules.unknown`. To
// add a rule, read it in eda/lef/lef_rules.c, name it here, and check it in drc_window.c.
#ifndef FABVEIL_LAYOUT_DRC_H
#define FABVEIL_LAYOUT_DRC_H

#include "layout/database.h"

typedef enum {
    DRC_SHORT, // with another net, or of wiring with an obstruction or fill
    DRC_OPEN,
    DRC_BLOCKAGE, // wiring in or too near one
    DRC_GRID,     // wiring off the manufacturing grid
    DRC_WIDTH,
    DRC_SPACING,      // of metal or of cuts, within a net too
    DRC_WIDE_SPACING, // from a table or a range
    DRC_LINE_END,
    DRC_AREA,
    DRC_ENCLOSED_AREA,
    DRC_RULES
} DrcRule;

// What they share, or the gap between them.
static inline Rect rects_meeting(Rect a, Rect b) {
    Rect shared = rect_within(a, b);
    return rect_between((Point){shared.x0, shared.y0}, (Point){shared.x1, shared.y1});
}

// Such as "least area".
const char *drc_rule_name(DrcRule rule);

typedef struct {
    DrcRule rule;
    int32_t layer;
    Rect place; // touches the shapes at fault
} Violation;

// A layer's rules in the Def's units.
typedef struct {
    int32_t width, spacing;
    int32_t
        new_spacing; // that drc_allows() asks for: of cuts, enough for the rules of adjacent ones
    double area, enclosed_area;
    const LefWideSpacing *wide_spacings; // the database's
    LefLineEnd *line_ends;
    int32_t plain_width;          // up to which no rule for wide metal holds
    int32_t plain_spacing;        // the most between shapes with no halo
    int32_t most_spacing;         // the same with any halo
    int32_t reach;                // nothing farther from a place bears on it
    int32_t narrow, narrow_reach; // the same where no metal is wider than `narrow`
    int32_t culprit; // the shape that drc_allows() last found in the way, which often is again
} DrcLayer;

// Follows the database as it changes. It holds scratch memory, so give each thread its own.
typedef struct {
    const LayoutDb *db;
    DrcLayer *layers; // for each of the Lef's
    int32_t grid;
    bool wires_go_on; // drc_allows() takes a wire for a step of one that may run beside all metal
    IndexedRect *found, *found_within;
} Drc;

Drc drc_new(const LayoutDb *db);
void drc_free(Drc *drc);

// Whether a shape of wiring, with its `net`, `layer`, `kind` and `rect`, may be added: it is on the
// grid and the die, and keeps its spacing from blockages, from all that is not its net's, and from
// its net's other cuts, and that of either's non-default rule from other wiring. It takes each
// rectangle for as wide as it is alone; what depends on merged metal (notches, necks, areas, line
// ends) can only be judged of finished wiring, in a window. If `in_the_way` is not NULL, appends to
// that stb_ds array the id of each shape that forbids it.
bool drc_allows(Drc *drc, const LayoutShape *shape, int32_t **in_the_way);

// Appends to the stb_ds array `*violations` those of a routing or cut layer that touch the window,
// whoever made them: a library's own too. One fault may be reported in several parts, and a gap or
// a neck also as a fault between the edges behind it.
void drc_check_window(Drc *drc, int32_t layer, Rect window, Violation **violations);

// The same for all layers and everywhere, and then the open signal nets.
void drc_check_design(Drc *drc, Violation **violations);

// Whether the two, which touch, make a DRC_SHORT.
bool drc_is_short(Drc *drc, const LayoutShape *a, const LayoutShape *b);

// Whether `shape` is wiring that lies in `blockage` or too near it.
bool drc_is_blocked(const Drc *drc, const LayoutShape *shape, const LayoutShape *blockage);
bool drc_is_on_grid(const Drc *drc, Rect rect);

#endif
