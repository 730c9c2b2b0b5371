// The rules between new shapes and what no edit changes: the other layers and the cell's outline.
#ifndef FABVEIL_CAPTIVE_DRC_LANDING_H
#define FABVEIL_CAPTIVE_DRC_LANDING_H

#include "captive/drc/baseline.h"

// Whether a contact may stand here, whatever the metal and the other contacts. The place of one of
// the cell's own contacts always will do.
ViolationKind check_contact_landing(const Baseline *baseline, Rect contact);

// Only what the rectangle adds to the cell's metal is judged, as a rail lies in the margin.
ViolationKind check_metal_landing(const Baseline *baseline, Rect metal);

// A new stb_ds array of what a contact on ROLE_ACTIVE or ROLE_POLY must not overlap, if its larger
// enclosures lie along y, or else along x. It leaves to check_contact_landing() the rules that
// hold on only a part of the layer.
Rect *landing_obstacles(const Baseline *baseline, Role landing, bool is_standing);

// Whether the cover encloses the contact in one of the ways of a RULE_ENCLOSE.
bool is_enclosed(const LayerRule *rule, const Rect *cover, Rect contact);

#endif
