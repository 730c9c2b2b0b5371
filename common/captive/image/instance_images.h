// Images of placed cells, as a reverse engineer cuts them from a photograph of the chip.
#ifndef FABVEIL_CAPTIVE_IMAGE_INSTANCE_IMAGES_H
#define FABVEIL_CAPTIVE_IMAGE_INSTANCE_IMAGES_H

#include "captive/image/image.h"
#include "captive/library/placed_design.h"
#include "record/writer.h"

// Writes the design's netlist and an image of each placed instance, cell after cell: cut at its
// outline, mirrored as it lies, and with the design's own metal on the layers that it shows. An
// instance that lies on its side is first turned back by a quarter. `cells` has an image for each
// of the library's cells that the design places.
void instance_images_write(Writer *writer, const PlacedDesign *design, const Library *library,
                           const Image *cells);

#endif
