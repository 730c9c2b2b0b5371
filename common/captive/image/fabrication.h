// What fabrication and imaging do to a drawn layer: each stretch of edge is eroded or dilated, the
// result is closed and opened, which rounds its corners, and the whole is shifted.
#ifndef FABVEIL_CAPTIVE_IMAGE_FABRICATION_H
#define FABVEIL_CAPTIVE_IMAGE_FABRICATION_H

#include "base/random.h"
#include "captive/image/image.h"

// In nanometres. The first three are standard deviations.
typedef struct {
    double bias;      // of all edges of one layer together
    double roughness; // of each stretch of edge
    double offset;    // of the whole image, in x and in y
    double stretch;   // the length of edge that moves as one
    double rounding;  // the radius of corners
} Fabrication;

// In proportion to the narrowest metal of the image's process.
Fabrication fabrication_default(const Image *image);

// Turns the image's planes into one random sample, which depends only on them and on `random`.
// Returns the offset, in pixels: pixel p of the design is pixel p + offset of the sample.
// Takes a fraction of a millisecond. Safe on any thread.
Point fabricate(Image *image, const Fabrication *fabrication, Random random);

#endif
