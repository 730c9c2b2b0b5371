// What a reverse engineer does first about floating dummy metal: rub it out.
#ifndef FABVEIL_CAPTIVE_IMAGE_ISLANDS_H
#define FABVEIL_CAPTIVE_IMAGE_ISLANDS_H

#include "captive/image/image.h"

// Whether the plane shows the contacts without the metal: every shape there is as small as an
// island.
bool shows_bare_contacts(const Image *image, int32_t plane);

// Clears each connected shape of at most `largest` nm²; for 0, of at most two and a half squares of
// the narrowest metal. It leaves bare contacts alone.
// Returns how many it cleared.
int32_t image_remove_islands(Image *image, double largest);

#endif
