// A montage: images side by side with their names, and their edits in colour.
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
} Montage;

// Adds the part of the image that its cell or content fills. Fails if the montage grows too large.
void montage_add(Montage *montage, const Image *image);

Picture montage_draw(const Montage *montage);
void montage_free(Montage *montage);

#endif
