// Searches for one pattern of contacts that makes every connection of several cells.
#ifndef FABVEIL_CAPTIVE_HARDEN_TWIN_PATTERN_H
#define FABVEIL_CAPTIVE_HARDEN_TWIN_PATTERN_H

#include "captive/library/edit.h"

typedef struct {
    const Cell *cell;
    Edit *edits;              // stb_ds array, legal as a whole: put a copy into Image.edits
    int32_t group;            // from 0; the cells of a group share one contact pattern, unmirrored
    int32_t thin_connections; // those left with under half of their contacts, for the report
} Twin;

enum { TWIN_GROUP_LIMIT = 4 };

// The twins' cells have one outline, and are not frozen. On success, sets their `edits` and
// `thin_connections`.
bool twin_pattern_find(const Rules *rules, Twin *twins, int32_t count);

#endif
