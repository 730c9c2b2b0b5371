// Draws cells to look like a cell of another class, their decoy, and lets recognisers choose which.
#ifndef FABVEIL_CAPTIVE_HARDEN_DECOY_H
#define FABVEIL_CAPTIVE_HARDEN_DECOY_H

#include "captive/draw/drawer.h"
#include "captive/recognise/recogniser.h"

// The recognisers that a redrawing must fool.
typedef struct {
    Recogniser **all;  // stb_ds array
    Recogniser *stock; // templates of the unedited cells, which are among them; NULL if none
    Image example;     // of the size, pixel and layers of the images that they read
} Judges;

// The models, an stb_ds array, and with `adds_templates` the templates of the example's library,
// unless one of the models matches templates already. Those must outlive the result.
Judges judges_new(Recogniser *const *models, const Image *example, bool adds_templates);
void judges_free(Judges *judges);

// Tries the most promising decoys, and returns the drawing that the judges recognise least.
// `request` is the drawer's. Safe on any thread.
Drawing draw_as_decoy(const CellDrawer *drawer, const DrawRequest *request, const Judges *judges);

#endif
