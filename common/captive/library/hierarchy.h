// What follows for cells from the structures that place them. The cells must have their classes.
#ifndef FABVEIL_CAPTIVE_LIBRARY_HIERARCHY_H
#define FABVEIL_CAPTIVE_LIBRARY_HIERARCHY_H

#include "captive/library/library.h"
#include "eda/gds/gds.h"

// Freezes the cells over which a parent runs metal of its own, as an edit could clash with it.
void freeze_wired_over(Library *library, const Gds *gds);

// Marks as blocks the structures that have no class and place cells that have one.
void mark_blocks(Library *library, const Gds *gds);

#endif
