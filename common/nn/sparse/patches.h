// The distinct patches of a picture that the first layers of a Convnet see. A drawing in straight
// lines has a few hundred where it has many thousand pixels, and each is computed once.
#ifndef FABVEIL_NN_SPARSE_PATCHES_H
#define FABVEIL_NN_SPARSE_PATCHES_H

#include "nn/image/windows.h"
#include "nn/sparse/convnet.h"

// The patches of one layer, numbered in the order in which they were found.
typedef struct {
    int32_t count;
    int32_t *windows; // stb_ds array: for each, the patches of the layer below that it is made of
    uint64_t *keys;   // stb_ds array
    int32_t *slots;
    uint32_t slot_count;
} PatchSet;

// Set `net` and zero the rest.
typedef struct {
    const Convnet *net;
    PatchSet sets[CONVNET_LAYER_LIMIT];
} Patches;

// The number of the patch that the stem's output at (x, y) sees; PADDING if that is blank.
int32_t patches_find(Patches *patches, const Bitmap *planes, int32_t x, int32_t y);

// Writes the channels of a patch of layer 0, which is one pixel.
void patches_pixel(const Patches *patches, int32_t patch, float *values);

void patches_free(Patches *patches);

#endif
