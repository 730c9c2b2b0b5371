// Fabricated samples of a draft, each read by every model: what a search asks about its moves.
#ifndef FABVEIL_CAPTIVE_HARDEN_ENSEMBLE_H
#define FABVEIL_CAPTIVE_HARDEN_ENSEMBLE_H

#include "captive/harden/search_state.h"
#include "captive/recognise/recogniser.h"

typedef struct {
    Image image, kept; // they differ during a try
    Point offset;
    int mirroring;
} Sample;

// One model's reading of one sample. Logits are in units of the model's usual lead, so that models
// weigh alike.
typedef struct {
    Sample *sample;
    Bitmap planes[IMAGE_PLANE_LIMIT]; // the sample's own, in the model's order
    Reading reading;
    float unit;
    float *logits, *tried; // of the sample as kept, and of the last try
} View;

typedef struct {
    Sample *samples; // stb_ds array
    View *views;     // stb_ds array
    int32_t classes;
    int64_t queries;
} Panel;

// `models` is an stb_ds array; all have the same classes. If `mirrored`, three samples in eight
// show the cell in the three other orientations in which it is placed.
Panel panel_new(const Draft *draft, Recogniser *const *models, int32_t samples, bool mirrored,
                Random random);
void panel_free(Panel *panel);

// The view's logits if the move were made, which is drawn without variation of its own.
const float *panel_try(Panel *panel, View *view, const Move *move);

// Makes the move, which every view has just tried.
void panel_keep(Panel *panel, const Move *move);

#endif
