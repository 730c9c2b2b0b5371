// Turns what advgen proposes into what can be made.
#ifndef FABVEIL_CAPTIVE_HARDEN_FILTER_H
#define FABVEIL_CAPTIVE_HARDEN_FILTER_H

#include "captive/edit/editor.h"
#include "captive/harden/vote.h"
#include "captive/image/image.h"

// Makes the image IMAGE_LEGAL. Its edits stay if they are legal as a whole; else each stays that is
// legal after those before it. Perturbed pixels go through the window vote, and each square that
// wins becomes an edit if the rules and the budget allow it.
FilterTally filter_image(Image *image, EditBudget budget);

// The paper's filter: the window vote, then spacing from the shapes of the same layer. An image
// that advgen has changed becomes IMAGE_PAPER_RULE, with new pixels and no edits.
FilterTally filter_image_as_paper(Image *image);

#endif
