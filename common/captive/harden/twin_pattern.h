// Searches for one pattern of contacts that makes every connection of several cells.
#ifndef FABVEIL_CAPTIVE_HARDEN_TWIN_PATTERN_H
#define FABVEIL_CAPTIVE_HARDEN_TWIN_PATTERN_H

#include "captive/harden/twin.h"

enum { TWIN_GROUP_LIMIT = 4 };

// The twins' cells have one outline, and are not frozen. On success, sets their `edits` and
// `thin_connections`.
bool twin_pattern_find(const Rules *rules, Twin *twins, int32_t count);

#endif
