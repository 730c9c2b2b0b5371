// The unedited cell, against which every edit is judged.
#ifndef FABVEIL_CAPTIVE_DRC_BASELINE_H
#define FABVEIL_CAPTIVE_DRC_BASELINE_H

#include "captive/drc/connectivity.h"
#include "captive/drc/metal_rules.h"

// A rule between layers, with the cell's shapes on the mixes that it names, as stb_ds arrays.
typedef struct {
    const LayerRule *rule;
    Rect *on, *other;
} CellRule;

static inline bool cell_rule_applies(const CellRule *local, Rect shape) {
    return !local->rule->on.count || cover_overlaps(local->on, shape);
}

// The lists are stb_ds arrays.
typedef struct {
    const Rules *rules;
    const Cell *cell;
    ViolationKind metal_ban, contact_ban; // why the layer cannot be edited, if it cannot
    Rect *metal, *contacts, *active, *poly;
    Rect *rails; // the bands of metal that cross the whole cell
    CellRule *cell_rules;
    Marker *known;
    Terminals terminals;
    int32_t *nets; // as connectivity_find() gives them
} Baseline;

// The rules and the cell must outlive the result.
Baseline baseline_of(const Rules *rules, const Cell *cell);
void baseline_free(Baseline *baseline);

#endif
