// The rules between a contact and the metal over it, which is its pad.
#ifndef FABVEIL_CAPTIVE_DRC_PAD_H
#define FABVEIL_CAPTIVE_DRC_PAD_H

#include "captive/drc/baseline.h"

// A new stb_ds array of the least rectangles of metal, each of which is enough for the contact.
Rect *least_pads(const Baseline *baseline, Rect contact);

// Whether `metal`, an stb_ds array, encloses the contact as every rule but those of line ends asks.
// More metal never undoes this.
bool is_padded(const Baseline *baseline, const Rect *metal, Rect contact);

// The first end of a narrow wire that comes too near one of the contacts, of those that a change
// within `near` can affect; all 0 if there is none. One that the unedited cell has, in the same
// surroundings, does not count. Both lists are stb_ds arrays.
Marker check_line_ends(const Baseline *baseline, const Rect *metal, const Rect *contacts,
                       Rect near);

#endif
