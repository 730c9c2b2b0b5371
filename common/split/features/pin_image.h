// Pictures of the FEOL round each virtual pin, at three scales.
#ifndef FABVEIL_SPLIT_FEATURES_PIN_IMAGE_H
#define FABVEIL_SPLIT_FEATURES_PIN_IMAGE_H

#include "split/design/attack.h"

// Passes a stream of designs on, adding an image for each virtual pin.
void pin_images_draw(Reader *reader, Writer *writer);

#endif
