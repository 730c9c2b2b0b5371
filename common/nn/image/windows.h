// Images as tensors, and the windows that convolution and pooling slide over them.
//
// A batch of images is a tensor with a row a pixel and a column a channel: image after image, and
// in each, line after line.
#ifndef FABVEIL_NN_IMAGE_WINDOWS_H
#define FABVEIL_NN_IMAGE_WINDOWS_H

#include "nn/tape.h"

typedef struct {
    Tensor *pixels;
    int32_t count, height, width;
} Images;

// A square window, and how it moves. Padding reads as zero.
typedef struct {
    int32_t size, stride, padding;
} Slide;

// The rows of a tensor that each row of a layer's output is made from.
typedef struct {
    int32_t taps;         // rows in a window
    const int32_t *rows;  // `taps` for each window, line after line; PADDING for none
    int32_t image_count;  // windows of different images share no row
    const int32_t *first; // image i has windows first[i] up to first[i + 1]
} Windows;

enum { PADDING = -1 };

static inline int32_t window_count(Windows windows) {
    return windows.first[windows.image_count];
}

// How many positions the window takes along `length` pixels.
int32_t slide_positions(Slide slide, int32_t length);

// The size of the result, without its pixels.
Images slide_output(Slide slide, Images input);

#endif
