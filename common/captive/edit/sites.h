// Where in a cell there is room for a new shape, and the pads that a new contact could have.
#ifndef FABVEIL_CAPTIVE_EDIT_SITES_H
#define FABVEIL_CAPTIVE_EDIT_SITES_H

#include "captive/edit/editor.h"

int32_t snapped_down(int32_t length, int32_t grid);
int32_t snapped_up(int32_t length, int32_t grid);

// Walks the places on the grid from `first` to `last`: both ends, and the multiples of `step`
// that are not near them. Start `at` from snapped_up(first); it is past `last` after the end.
int32_t next_place(int32_t at, int32_t last, int32_t step, int32_t grid);

// A new stb_ds array of rectangles of one size inside `area` that overlap none of `obstacles`.
// They lie about `step` apart, and every gap that takes one has one.
Rect *free_sites(Rect area, Point size, const Rect *obstacles, int32_t step, int32_t grid);

// A new stb_ds array of free_sites() for contacts on ROLE_ACTIVE or ROLE_POLY, whatever the metal
// and the other contacts.
Rect *contact_sites(const Baseline *baseline, Role landing, int32_t step);

// Appends to `*pads` the metal that could go with the contact, least first: all 0 if none is
// needed, else the bare pads, then those drawn out to meet metal within `reach`.
void add_pads(const Editor *editor, Rect contact, int32_t reach, Rect **pads);

// Gives the edit's contact the first pad that makes the edit legal. If there is none, returns why
// they failed: of several reasons, the last in ViolationKind's order.
ViolationKind fit_pad(Editor *editor, Edit *edit);

#endif
