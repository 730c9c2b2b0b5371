// What a reverse engineer uses to name a gate from its image: a network, or templates.
#ifndef FABVEIL_CAPTIVE_RECOGNISE_RECOGNISER_H
#define FABVEIL_CAPTIVE_RECOGNISE_RECOGNISER_H

#include "captive/recognise/templates.h"

#define DEFAULT_RECOGNISER "recognet"
#define TEMPLATE_RECOGNISER "template"

typedef struct {
    Model *model;
    const char *id;     // a checksum of what it learnt; NULL until then
    float logit_margin; // the median gap between its two highest logits
    const char *layers;
    const char **classes; // stb_ds array
    int32_t pixel;
    ConvnetShape shape;
    bool upright; // it has learnt no other orientation, as in the paper
    bool matches_templates;
    Convnet net;
    Templates templates;
} Recogniser;

// A new model for images like `example`. The architecture is a name or a network's text.
Model *recogniser_model_new(const char *architecture, const Image *example,
                            const char *const *classes, int32_t class_count, uint64_t seed);

// Fails unless the model, which must outlive the result, is one for images.
Recogniser *recogniser_new(Model *model);
void recogniser_free(Recogniser *recogniser);

// The index of a class, or -1.
int32_t recogniser_class(const Recogniser *recogniser, const char *class_name);

// Fails, naming the difference, unless the image has the model's size and pixel, and its layers.
void recogniser_check(const Recogniser *recogniser, const Image *image);

// As above, but the image may have more layers: finds the model's among them.
void recogniser_find_planes(const Recogniser *recogniser, const Image *image, int32_t *planes);

// Writes a logit a class. Safe on any thread.
void recognise(const Recogniser *recogniser, const Bitmap *planes, float *logits);

// The class that it names for the image in this orientation. The image may have more layers.
int32_t recogniser_guess(const Recogniser *recogniser, const Image *image, Mirroring mirroring);

// The first of the highest.
int32_t highest_logit(const float *logits, int32_t count);

// A recogniser's answer for a picture that changes; see nn/sparse/incremental.h.
typedef struct {
    struct Probe *probe;
    TemplateMatch *match;
} Inference;

Inference inference_new(const Recogniser *recogniser, const Bitmap *planes, Rect region);
const float *inference_try(Inference inference, Rect changed);
void inference_keep(Inference inference);
void inference_free(Inference inference);

#endif
