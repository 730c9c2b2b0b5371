// Turns what advgen proposes into what can be made.
#ifndef FABVEIL_CAPTIVE_HARDEN_FILTER_H
#define FABVEIL_CAPTIVE_HARDEN_FILTER_H

#include "captive/edit/editor.h"
#include "captive/image/image.h"

typedef struct {
    int32_t kept;              // edits, or squares under the paper's rule
    int32_t dropped[VERDICTS]; // likewise
    int64_t pixels_changed, pixels_outvoted;
} FilterTally;

// Makes the image IMAGE_LEGAL. Its edits stay if they are legal as a whole; else each stays that is
// legal after those before it. Perturbed pixels go through the window vote, and each square that
// wins becomes an edit if the rules and the budget allow it.
FilterTally filter_image(Image *image, EditBudget budget);

// The paper's filter: the window vote, then spacing from the shapes of the same layer. An image
// that advgen has changed becomes IMAGE_PAPER_RULE, with new pixels and no edits.
FilterTally filter_image_as_paper(Image *image);

#endif
