// What a search asks about its moves: fabricated samples of its image, each read by every model.
#ifndef FABVEIL_CAPTIVE_HARDEN_ENSEMBLE_H
#define FABVEIL_CAPTIVE_HARDEN_ENSEMBLE_H

#include "captive/harden/search_state.h"
#include "captive/recognise/recogniser.h"

typedef struct {
    Image image, kept; // they differ during a try
    Point offset;
    Mirroring mirroring;
} Sample;

// One model's answer for one sample. Logits are in units of the model's logit margin, so that
// models weigh alike.
typedef struct {
    Sample *sample;
    Bitmap planes[IMAGE_PLANE_LIMIT]; // the sample's own, in the model's order
    Inference inference;
    float unit;
    float *logits, *tried; // of the sample as kept, and of the last try
} View;

typedef struct {
    Sample *samples; // stb_ds array
    View *views;     // stb_ds array
    int32_t classes;
    Mirroring orientations; // how many the samples show
    int64_t queries;
} Ensemble;

// `models` is an stb_ds array; all have the same classes. If `mirrored`, the samples take the
// four orientations in turn.
Ensemble ensemble_new(const SearchState *state, Recogniser *const *models, int32_t samples,
                      bool mirrored, Random random);
void ensemble_free(Ensemble *ensemble);

// The view's logits if the move were made, which is drawn without variation of its own.
const float *ensemble_try(Ensemble *ensemble, View *view, const Move *move);

// Makes the move, which every view has just tried.
void ensemble_keep(Ensemble *ensemble, const Move *move);

#endif
