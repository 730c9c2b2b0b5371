// Convolutional classifiers of black-and-white pictures, described by a short text such as
// "conv32,conv64x5,pool3,drop0.5,fc250". A last dense layer, with an output a class, is implied.
// Convolutions have no padding, and a ReLU follows every layer with weights but the last.
//
// No bias of a convolution is above zero. Blank parts of a picture therefore stay zero in every
// layer, dropout or not, and cost nothing.
#ifndef FABVEIL_NN_SPARSE_CONVNET_H
#define FABVEIL_NN_SPARSE_CONVNET_H

#include "geom/bitmap.h"
#include "nn/tape.h"

enum { CONVNET_LAYER_LIMIT = 32, CONVNET_PLANE_LIMIT = 16, PATCH_SIDE_LIMIT = 16 };

typedef enum { NET_INPUT, NET_CONVOLUTION, NET_POOL, NET_DENSE } NetLayerKind;

typedef struct {
    NetLayerKind kind;
    int32_t size, stride;            // of its window
    int32_t width, height, channels; // of its output
    int32_t field;                   // the side of an output's receptive field in the picture
    int32_t step;                    // between those of neighbouring outputs
    float dropout;                   // of its output
    char name[16];
    Tensor *weights, *bias;
} NetLayer;

typedef struct {
    NetLayer layers[CONVNET_LAYER_LIMIT];
    int32_t count;
    int32_t stem; // the layers up to this one are computed once for each distinct patch
    int32_t head; // the first dense layer
} Convnet;

typedef struct {
    int32_t width, height, planes, classes;
} ConvnetShape;

// Fails, naming the cause, unless the text describes a network that fits the pictures.
Convnet convnet_parse(const char *text, ConvnetShape shape);

// Finds the network's weights in the model; a new model creates them.
void convnet_attach(Convnet *net, Model *model);

// Call it after every change of the weights.
void convnet_cap_biases(const Convnet *net);

// The outputs of this layer whose windows overlap `inputs`; all 0 if there are none.
Rect convnet_reach(const NetLayer *layer, Rect inputs);

// The same for the last layer of the stem, from pixels of the picture.
Rect convnet_stem_reach(const Convnet *net, Rect pixels);

// The smallest Rect that holds every set pixel of every plane.
Rect picture_bounds(const Bitmap *planes, int32_t count);

// A row of logits for each picture, which is an array of planes.
Tensor *convnet_forward(Tape *tape, const Convnet *net, const Bitmap *const *pictures,
                        int32_t count);

// Zero outside the box. Within it, a value for each plane of each pixel, line after line.
typedef struct {
    Rect box;
    size_t count;
    float *values; // for values_free()
} PixelGradient;

// The slope of one class's logit by each pixel. The first layer must be a convolution. Safe on any
// thread.
PixelGradient convnet_gradient(Model *model, const Convnet *net, const Bitmap *planes,
                               int32_t class_index);

#endif
