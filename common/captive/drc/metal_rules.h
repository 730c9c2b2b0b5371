// The design rules of the metal layer, applied to any part of it.
#ifndef FABVEIL_CAPTIVE_DRC_METAL_RULES_H
#define FABVEIL_CAPTIVE_DRC_METAL_RULES_H

#include "captive/drc/violation.h"
#include "captive/library/rules.h"
#include "geom/edges.h"

// A place where a rule is broken. All 0 for none.
typedef struct {
    ViolationKind rule;
    Rect place;
} Marker;

// Zeroed at first, and reusable. The lists are stb_ds arrays.
typedef struct {
    Rect outline;    // of a cell that others will abut; all 0 if the metal is all there is
    Marker *markers; // what has been found; the caller empties it
    Rect *near, *gaps;
    Boundary boundary;
} MetalChecker;

// Adds the width and space markers of all of `metal`, an stb_ds array.
void metal_rules_check(MetalChecker *checker, const Rules *rules, const Rect *metal);

// A marker that is new beside `known`, if `added`, which is one of `metal`, has a part in any.
Marker metal_rules_check_near(MetalChecker *checker, const Rules *rules, const Rect *metal,
                              Rect added, const Marker *known);

// The first of `found` that is not part of one of `known`, or is worse.
Marker first_new_marker(const Marker *found, const Marker *known);

void metal_checker_free(MetalChecker *checker);

#endif
