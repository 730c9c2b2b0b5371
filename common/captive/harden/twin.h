// Twins: cells of different classes, edited so that their contact layers are identical.
#ifndef FABVEIL_CAPTIVE_HARDEN_TWIN_H
#define FABVEIL_CAPTIVE_HARDEN_TWIN_H

#include "captive/library/edit.h"

typedef struct {
    const Cell *cell;
    Edit *edits;              // stb_ds array, legal as a whole: put a copy into Image.edits
    int32_t group;            // from 0; the cells of a group share one contact pattern, unmirrored
    int32_t thin_connections; // those left with under half of their contacts, for the report
} Twin;

// A new stb_ds array with an entry for each cell that got a twin, group after group. The same
// library gives the same result. Fails if the rules allow no contact edits.
Twin *twins_find(const Library *library);
void twins_free(Twin *twins);

#endif
