// A LEF macro as the cells' GDSII draws it: its structures, and its real metal.
#ifndef FABVEIL_LAYOUT_STREAMOUT_DRAWN_MACRO_H
#define FABVEIL_LAYOUT_STREAMOUT_DRAWN_MACRO_H

#include "eda/gds/gds.h"
#include "geom/touching.h"
#include "layout/streamout/layer_map.h"

typedef struct {
    int32_t structure;
    Placement placement;
} MacroPart;

// Lengths are the GDSII's, with the macro's origin added. Lists are stb_ds arrays. The rectangles
// have routing levels for layers. Their owners are the macro's pins and then its inner conductors.
typedef struct {
    MacroPart *parts;
    OwnedRect *pin_metal; // as the LEF has it
    OwnedRect *real_metal;
    int32_t owners;
} DrawnMacro;

// Finds the structures that FOREIGN names, or else the macro's own name, by `structure_names`.
// Fails if one is missing. The real metal is left empty.
DrawnMacro drawn_macro_new(const LefMacro *macro, const Gds *gds, const Names *structure_names,
                           const LayerMap *map);
void drawn_macro_free(DrawnMacro *drawn);

// Traces the real metal. Poly and diffusion are not followed: each connected group of a pin's
// shapes is given the one conductor that covers most of it.
void drawn_macro_trace(DrawnMacro *drawn, const Gds *gds, const LayerMap *map);

#endif
