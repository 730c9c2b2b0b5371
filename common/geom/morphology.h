// Erosion and dilation of bitmaps, in place. Beyond the picture's edge all pixels are 0.
#ifndef FABVEIL_GEOM_MORPHOLOGY_H
#define FABVEIL_GEOM_MORPHOLOGY_H

#include "geom/bitmap.h"

// The pixels within `radius` steps of the centre, with or without diagonal steps.
typedef enum { KERNEL_SQUARE, KERNEL_DIAMOND } KernelShape;

void bitmap_erode(Bitmap *bitmap, KernelShape shape, int32_t radius);
void bitmap_dilate(Bitmap *bitmap, KernelShape shape, int32_t radius);

// Removes what the kernel does not fit into.
void bitmap_open(Bitmap *bitmap, KernelShape shape, int32_t radius);

// Fills the gaps that the kernel does not fit into.
void bitmap_close(Bitmap *bitmap, KernelShape shape, int32_t radius);

#endif
