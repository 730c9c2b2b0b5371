// Twins: cells of different classes, edited so that their contact layers are identical.
#ifndef FABVEIL_CAPTIVE_HARDEN_TWIN_H
#define FABVEIL_CAPTIVE_HARDEN_TWIN_H

#include "captive/harden/twin_pattern.h"

// A new stb_ds array with an entry for each cell that got a twin, group after group. The same
// library gives the same result. Fails if the rules allow no contact edits.
Twin *twins_find(const Library *library);
void twins_free(Twin *twins);

#endif
