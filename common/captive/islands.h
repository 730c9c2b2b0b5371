// What a reverse engineer does first about floating dummy metal: rub it out.
#ifndef FABVEIL_CAPTIVE_ISLANDS_H
#define FABVEIL_CAPTIVE_ISLANDS_H

#include "captive/image.h"

// Clears each connected shape of at most `largest` nm²; for 0, of at most two and a half squares of
// the narrowest metal. It leaves the contact layer alone, where every shape is that small.
// Returns how many it cleared.
int32_t image_remove_islands(Image *image, double largest);

#endif
