// A cell's role is its master together with the terminals that the FEOL wires it to, one to one.
// The bits of a word are built alike, so their cells share a role.
#ifndef FABVEIL_SPLIT_FEATURES_CELL_ROLES_H
#define FABVEIL_SPLIT_FEATURES_CELL_ROLES_H

#include "split/design/design.h"

// A hash, so a few rare roles are taken for one.
typedef uint16_t CellRole;
enum { ROLES = 1 << 14 };

// One for each cell. The caller frees the result.
CellRole *cell_roles(const Design *design);

// That of a terminal on a cell of a role. `pin` may be NONE.
CellRole pin_role(const Design *design, const CellRole *cell_roles, int32_t pin);

#endif
