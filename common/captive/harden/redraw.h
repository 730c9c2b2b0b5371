// Searches that begin by redrawing a cell.
#ifndef FABVEIL_CAPTIVE_HARDEN_REDRAW_H
#define FABVEIL_CAPTIVE_HARDEN_REDRAW_H

#include "captive/harden/search.h"

// The layer that a method hides: of an image with both, twin takes the contacts and the others the
// metal. Fails unless the rules allow cells to be redrawn.
Role layer_to_hide(Method method, const Image *image);

// Fails if the image has edits, since a redrawing must come first.
SearchResult search_twin(const Twin *twin, const Image *image, Role layer);

// Draws the cell as a decoy, and then grows it against the judges. A cell that the drawer cannot
// finish is only grown, and so is one that has been redrawn before. Safe on any thread.
SearchResult search_redrawn(const SearchSettings *settings, const Judges *judges,
                            const Image *image, double effort, Random random);

// Grows the cell. If that misses its goal, tries again after redrawing the metal that belongs to no
// pin, and keeps that if it meets the goal. Safe on any thread.
SearchResult search_keeping_pins(const SearchSettings *settings, const Judges *judges,
                                 const Image *image, double effort, Random random);

#endif
