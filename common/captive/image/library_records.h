// Single `library`, `cell` and `image` records. Reading checks every value.
#ifndef FABVEIL_CAPTIVE_IMAGE_LIBRARY_RECORDS_H
#define FABVEIL_CAPTIVE_IMAGE_LIBRARY_RECORDS_H

#include "captive/image/image.h"
#include "record/record.h"

Library library_from_record(const Record *record);
Cell cell_from_record(const Record *record, Library *library);

// Texts go into `arena`.
Image image_from_record(const Record *record, const Library *library, Arena *arena);

// Writes the library and its cells.
void library_write(Writer *writer, const Library *library);
void image_write(Writer *writer, const Image *image);

// Adds to the open record which instance the image shows, if it shows one.
void put_instance(Writer *writer, const Image *image);

#endif
