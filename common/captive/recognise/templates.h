// Template matching: a picture takes the class of the known cell that it overlaps best, over
// shifts and mirror images.
#ifndef FABVEIL_CAPTIVE_RECOGNISE_TEMPLATES_H
#define FABVEIL_CAPTIVE_RECOGNISE_TEMPLATES_H

#include "captive/image/image.h"
#include "nn/sparse/convnet.h"

typedef struct {
    Bitmap *planes;
    Rect bounds;
} Pattern;

typedef struct {
    int32_t class_index;
    int64_t area;
    Pattern patterns[MIRRORINGS];
} Template;

typedef struct {
    ConvnetShape shape;
    Template *all; // stb_ds array
} Templates;

// Adds the template that holds the pixels set in at least half of these pictures of one cell.
void templates_learn(Templates *templates, int32_t class_index, const Bitmap *const *pictures,
                     int32_t count);

void templates_store(const Templates *templates, Model *model);
void templates_load(Templates *templates, Model *model); // `shape` is set
void templates_free(Templates *templates);

// As a Probe is for a network. A class's logit is its best Dice coefficient, in percent. Tries keep
// each template where it fitted the first picture.
typedef struct TemplateMatch TemplateMatch;

TemplateMatch *template_match_new(const Templates *templates, const Bitmap *planes);
const float *template_match_try(TemplateMatch *match, Rect changed);
void template_match_keep(TemplateMatch *match);
void template_match_free(TemplateMatch *match);

#endif
