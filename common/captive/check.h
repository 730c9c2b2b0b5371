// Whether edits are legal: the cell breaks no rule that it did not break before, and its
// connectivity is the same. The Editor applies these same checks one edit at a time.
#ifndef FABVEIL_CAPTIVE_CHECK_H
#define FABVEIL_CAPTIVE_CHECK_H

#include "captive/edit.h"
#include "captive/markers.h"
#include "captive/nets.h"

// The unedited cell. The lists are stb_ds arrays.
typedef struct {
    const Rules *rules;
    const Cell *cell;
    Verdict metal_ban, contact_ban; // why the layer cannot be edited, if it cannot
    Rect *metal, *contacts, *active, *poly;
    Marker *known;
    Terminals terminals;
    int32_t *nets; // as nets_find() gives them
} Baseline;

Baseline baseline_of(const Rules *rules, const Cell *cell);
void baseline_free(Baseline *baseline);

// What can be told from the edit alone: bans, grid, margins, and where its contact lands.
Verdict check_placement(const Baseline *baseline, const Edit *edit);

// The rules between a new contact and the cell's metal and other contacts, as edited.
Verdict check_new_contact(const Rules *rules, Rect contact, const Rect *metal,
                          const Rect *other_contacts);

// The first fault of the cell with all of `edits` made; all 0 if it is legal.
Marker check_edits(const Rules *rules, const Cell *cell, const Edit *edits);

#endif
