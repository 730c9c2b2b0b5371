// 3 x 3 convolution by Winograd's minimal filtering, F(4 x 4, 3 x 3), as Lavin and Gray describe it
// in "Fast Algorithms for Convolutional Neural Networks". A tile of sixteen outputs takes 36
// products for each channel and filter instead of 144.
//
// It stands in for oneDNN's direct convolution, which runs near the peak of an AVX2 processor and
// with which a whole nnscore of split-vecimg still takes 1.8 times as long.
#ifndef FABVEIL_NN_IMAGE_WINOGRAD_H
#define FABVEIL_NN_IMAGE_WINOGRAD_H

#include "nn/image/filtering.h"
#include "nn/image/windows.h"

bool winograd_suits(const Filtering *layer, Slide slide);

// Fills in the layer's output, which is as large as its input.
void winograd_convolve(Tape *tape, Filtering layer, Images input);

#endif
