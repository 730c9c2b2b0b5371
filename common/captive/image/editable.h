// Whether the layers that an image shows can be edited, and if not, why.
#ifndef FABVEIL_CAPTIVE_IMAGE_EDITABLE_H
#define FABVEIL_CAPTIVE_IMAGE_EDITABLE_H

#include "captive/image/image.h"

// Fails unless the cell's library allows edits of a layer that the image shows.
void image_require_editable(const Image *image);

// Tells the user if the image shows a metal or contact that cannot be edited, or shows neither.
void image_tell_uneditable(const Image *image);

#endif
