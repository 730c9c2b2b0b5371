// Whether a variant's new metal fits among the metal round a placed cell.
#ifndef FABVEIL_CAPTIVE_EXPORT_SWAP_FIT_H
#define FABVEIL_CAPTIVE_EXPORT_SWAP_FIT_H

#include "captive/drc/metal_rules.h"
#include "captive/export/swap_macros.h"
#include "layout/drc.h"

// What is known of a variant wherever it is placed. The lists are stb_ds arrays.
typedef struct {
    Rect *metal;   // in picometres
    Rect *zones;   // for each new rectangle, where other metal could make it a fault; in the
                   // design's units
    bool is_legal; // alone
} VariantFit;

// Zeroed but for the first four, and reusable.
typedef struct {
    Drc *drc; // of a database that holds the layer
    int32_t layer;
    const Rules *rules;
    const MacroMetal *macros;
    VariantFit *variants; // by macro, each made at its first use
    IndexedRect *found;
    Rect *before, *after;
    MetalChecker checker, checker_before;
} Fitter;

// Whether the new metal of `variant`, a macro, stays out of blockages, touches only what is joined
// to the metal that it grows from, and makes no new marker.
bool variant_fits(Fitter *fitter, int32_t component, int32_t variant);
void fitter_free(Fitter *fitter);

#endif
