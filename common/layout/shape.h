// A placed and routed design as flat rectangles, each with its layer, its net and its owner.
#ifndef FABVEIL_LAYOUT_SHAPE_H
#define FABVEIL_LAYOUT_SHAPE_H

#include "eda/def/def.h"

// What a shape is part of, and so which of the Def's lists its `owner` counts in.
typedef enum {
    SHAPE_WIRE = 1 << 0,        // wires
    SHAPE_VIA = 1 << 1,         // vias: their cuts and their metal
    SHAPE_PATCH = 1 << 2,       // patches
    SHAPE_PORT = 1 << 3,        // ports
    SHAPE_PIN = 1 << 4,         // components
    SHAPE_OBSTRUCTION = 1 << 5, // components
    SHAPE_FILL = 1 << 6,        // fills
    SHAPE_BLOCKAGE = 1 << 7,    // blockages, of routing; the only kind that is no material

    SHAPES_OF_WIRING = SHAPE_WIRE | SHAPE_VIA | SHAPE_PATCH,
    SHAPES_OF_CELLS = SHAPE_PIN | SHAPE_OBSTRUCTION,
    ALL_SHAPES = 0xff,
} ShapeKind;

// In place of one of the Def's nets. A cell's supply pins belong to any supply of their polarity.
enum { NO_NET = NOT_FOUND, ANY_POWER = -2, ANY_GROUND = -3 };

enum { ALL_LAYERS = -1 };

typedef struct {
    Rect rect; // in the Def's units
    int32_t net;
    int32_t owner;
    int32_t pin;   // of the owner's macro, for SHAPE_PIN; else 0
    int16_t layer; // an index into the Lef's layers
    uint8_t kind;  // one ShapeKind
} LayoutShape;

// The lesser of its sides.
static inline int32_t rect_width(Rect rect) {
    return MIN(rect.x1 - rect.x0, rect.y1 - rect.y0);
}

// Whether the two are of one wire, via, patch, port or pin.
static inline bool shapes_are_one_part(const LayoutShape *a, const LayoutShape *b) {
    return a->kind == b->kind && a->owner == b->owner && a->pin == b->pin;
}

// Takes the shapes of some kinds, on one layer or on ALL_LAYERS. Those of one via, port or pin come
// one after another.
typedef struct {
    void (*take)(void *context, const LayoutShape *shape);
    void *context;
    ShapeKind kinds;
    int32_t layer;
} ShapeSink;

// All the design's shapes. What is not placed has none.
void shapes_of_design(const Def *def, const Lef *lef, const ShapeSink *sink);

// The pins and obstructions of the component's present macro.
void shapes_of_component(const Def *def, const Lef *lef, int32_t component, const ShapeSink *sink);

// Wiring that need not be the Def's. Owners count in the lists of `wiring`.
void shapes_of_wiring(const Def *def, const Lef *lef, const DefWiring *wiring,
                      const ShapeSink *sink);

#endif
