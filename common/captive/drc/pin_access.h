// The places where a router could put a via on each pin of a cell.
#ifndef FABVEIL_CAPTIVE_DRC_PIN_ACCESS_H
#define FABVEIL_CAPTIVE_DRC_PIN_ACCESS_H

#include "captive/drc/baseline.h"

// Whether a via with this metal under it is of the rules' size and lies where their tracks cross.
bool is_via_site(const Rules *rules, Rect outline, Rect landing);

// The sides of that metal when it lies.
Point landing_size(const Rules *rules);

// A pin whose every via would stick out of its metal, so that new metal nearby could block it.
typedef struct {
    int32_t net;
    Rect *landings; // stb_ds array: the metal that a via would add, for each place in the unedited
                    // cell
    Rect *free;     // stb_ds array: those that no new metal blocks
} PinAccess;

// A new stb_ds array. It is empty if the rules give no landing size.
PinAccess *pin_access_new(const Baseline *baseline);
void pin_access_free(PinAccess *pins);

// Whether new metal on this net leaves every pin a place.
bool pin_access_survives(const PinAccess *pins, const Rules *rules, Rect metal, int32_t net);

// Finds the free places. `metal` starts with the baseline's, and `nets` is from
// connectivity_find().
void pin_access_update(PinAccess *pins, const Baseline *baseline, const Rect *metal,
                       const int32_t *nets);

#endif
