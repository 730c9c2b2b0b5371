// Pictures of the kept layers round each virtual pin, at three scales.
#ifndef FABVEIL_SPLIT_FEATURES_PIN_IMAGE_H
#define FABVEIL_SPLIT_FEATURES_PIN_IMAGE_H

#include "record/reader.h"
#include "record/writer.h"
#include "split/design/design.h"

#define PIN_IMAGES_RECORD "pin_images"

// An image is rows of pixels, each with one byte a scale. The high four bits of a byte show the
// pin's own fragment from the split layer down, and the low four show all fragments.
enum {
    PIN_IMAGE_SIDE = 99,
    PIN_IMAGE_SCALES = 3,
    PIN_IMAGE_PIXELS = PIN_IMAGE_SIDE * PIN_IMAGE_SIDE,
    PIN_IMAGE_BYTES = PIN_IMAGE_PIXELS * PIN_IMAGE_SCALES,
};

// Passes a stream of designs on, adding an image for each virtual pin.
void pin_images_draw(Reader *reader, Writer *writer);

// Appends a record's images to an stb_ds array.
void pin_images_read(uint8_t **images, const Record *record);
void pin_images_check(const uint8_t *images, const Design *design);

#endif
