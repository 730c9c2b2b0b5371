// Areas as pixman's regions. An operation that runs out of memory ends the program.
#ifndef FABVEIL_GEOM_REGION_H
#define FABVEIL_GEOM_REGION_H

#include <pixman.h>

#include "geom/rect.h"

typedef pixman_region32_t Region;

// What an stb_ds array of rectangles covers within a window.
Region region_of(const Rect *rects, Rect window);

// These return a new region, and free `taken`.
Region region_without(Region *region, Region taken);
Region region_outside(Rect rect, Region taken);

Region region_moved(Region *region, Point by);

// Frees the region, and appends to the stb_ds array `*tiles` rectangles that cover it without
// overlap: in horizontal bands from the bottom, each as wide as it can be.
void region_to_tiles(Region region, Rect **tiles);

#endif
