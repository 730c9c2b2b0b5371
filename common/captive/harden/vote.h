// The paper's window vote: a square of the size that can be made slides over the perturbed pixels,
// and wins where they fill more than half of it.
#ifndef FABVEIL_CAPTIVE_HARDEN_VOTE_H
#define FABVEIL_CAPTIVE_HARDEN_VOTE_H

#include "captive/drc/violation.h"
#include "geom/bitmap.h"

typedef struct {
    int32_t kept;                     // edits, or squares under the paper's rule
    int32_t dropped[VIOLATION_KINDS]; // likewise
    int64_t pixels_changed, pixels_outvoted;
} FilterTally;

// Makes the square, given in pixels, or says why it may not be made.
typedef ViolationKind SquareMaker(Rect square, void *context);

// Offers the winning squares, fullest first; a pixel votes for one made square only. Refused
// squares are tallied without overlap. Leaves in `votes` the pixels that won nothing.
void vote_squares(Bitmap *votes, int32_t side, SquareMaker *make, void *context,
                  FilterTally *tally);

bool has_majority(const Bitmap *votes, Rect square);

#endif
