// Whether edits are legal: the cell breaks no rule that it did not break before, its
// connectivity is the same, and every pin can still take a via. The Editor applies these same
// checks one edit at a time.
#ifndef FABVEIL_CAPTIVE_DRC_CHECK_H
#define FABVEIL_CAPTIVE_DRC_CHECK_H

#include "captive/drc/baseline.h"
#include "captive/library/edit.h"

// What can be told from the edit alone: bans, grid, margins, and where its contact lands. It
// refuses any part of a redrawing.
ViolationKind check_placement(const Baseline *baseline, const Edit *edit);

// The rules between a new contact and the cell's metal and other contacts, as edited, but for
// those of line ends.
ViolationKind check_new_contact(const Baseline *baseline, Rect contact, const Rect *metal,
                                const Rect *other_contacts);

// The first fault of the redrawing with which `edits` begin; all 0 if it is legal. It must also
// keep the rails and the metal at the cell's edge, and each label that it moves must go to a rail
// or to a via site on the tracks.
Marker check_redrawing(const Baseline *baseline, const Edit *edits);

// The first fault of the cell with all of `edits` made; all 0 if it is legal.
Marker check_edits(const Rules *rules, const Cell *cell, const Edit *edits);

#endif
