// Turns a PNG file into shapes and ground.
#ifndef FABVEIL_GEOM_PHOTOGRAPH_H
#define FABVEIL_GEOM_PHOTOGRAPH_H

#include "base/input.h"
#include "geom/bitmap.h"

enum { AUTOMATIC = -1 };

// Reads any colour type at its full depth. A pixel is set if it is brighter than `threshold`, where
// white is 255, or than the level that best divides the picture in two (Otsu's) for AUTOMATIC.
// Transparent is black, unless that would leave nothing to see: then the opaque pixels are set.
// A picture larger than `room` is refused before it is unpacked.
Bitmap bitmap_from_png(const Input *input, Point room, int threshold);

#endif
