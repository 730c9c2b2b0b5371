// The metal of a LEF's macros, and which macros are variants of which.
#ifndef FABVEIL_CAPTIVE_EXPORT_SWAP_MACROS_H
#define FABVEIL_CAPTIVE_EXPORT_SWAP_MACROS_H

#include "eda/def/def.h"

// The lists are stb_ds arrays.
typedef struct {
    Rect *metal;       // as def_macro_rect() gives it; in a variant, its original's comes first
    int32_t own_count; // how much of a variant's is its original's
    int32_t *pieces;   // of a variant's metal
    int32_t *variants; // indices of macros
    bool is_variant;
} MacroMetal;

// One for each macro. Fails if a variant is more than its original with metal added on this layer.
MacroMetal *macro_metal_new(const Def *def, const Lef *lef, int32_t layer);
void macro_metal_free(MacroMetal *macros);

#endif
