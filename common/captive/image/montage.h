// Contact sheets: images side by side with their names, and their edits in colour.
#ifndef FABVEIL_CAPTIVE_IMAGE_MONTAGE_H
#define FABVEIL_CAPTIVE_IMAGE_MONTAGE_H

#include "captive/image/image.h"
#include "geom/picture.h"

typedef struct {
    Picture picture;
    const char *title;
} Tile;

// Zeroed, but for `scale` and `before`.
typedef struct {
    int32_t scale; // picture pixels along an image pixel
    bool before;   // show the unedited cell beside each image
    Tile *tiles;   // stb_ds array
    double pixels;
    Arena arena;
} Sheet;

// Adds the part of the image that its cell or content fills. Fails if the sheet grows too large.
void sheet_add(Sheet *sheet, const Image *image);

Picture sheet_draw(const Sheet *sheet);
void sheet_free(Sheet *sheet);

#endif
