// Geometry that LEF and DEF write alike.
#ifndef FABVEIL_EDA_SHAPES_H
#define FABVEIL_EDA_SHAPES_H

#include "base/array.h"
#include "eda/lexer.h"

enum {
    CORNER_LIMIT = 4096,     // of one polygon
    STYLE_CORNER_LIMIT = 64, // of the pen that draws a wire
    REPEAT_LIMIT = 1 << 20,  // copies made by one array or generated via
    // Shapes and vias that arrays, generated vias and polygons may make, beyond one for each byte
    // of the file.
    EXPANSION_LIMIT = 1 << 23,
};

typedef struct {
    Rect rect;
    int32_t layer; // an index into the Lef's layers
} LefShape;

// DO columns BY rows STEP step
typedef struct {
    int32_t columns, rows;
    Point step;
} Repeat;

// A via made by a VIARULE.
typedef struct {
    int32_t layers[3]; // bottom, cut, top
    Point cut_size, cut_spacing, enclosure[2], offset[2], origin;
    int32_t rows, columns;
    Word pattern; // of the cuts that are there; empty for all
    bool has_layers;
} ViaRecipe;

// Reads "DO ..." if that comes next; else one copy.
Repeat repeat_read(Lexer *lexer);
Point repeat_offset(Repeat repeat, int32_t copy);

// Fails if a file has made more than EXPANSION_LIMIT allows. `*made` is its running total.
void expansion_count(const Lexer *lexer, int64_t *made, int64_t more);

// Reads the parameter that comes next, if it is one of a generated via's other than LAYERS.
bool via_recipe_accept(Lexer *lexer, ViaRecipe *recipe);

// These append to an stb_ds array, and fail on the lexer's line if the result is past a limit.
void shapes_add_via(LefShape **shapes, const Lexer *lexer, ViaRecipe recipe);
void shapes_add_polygon(LefShape **shapes, const Lexer *lexer, int32_t layer, const Point *corners);

// The metal of a wire that reaches half its width beyond both ends.
void shapes_add_stroke(LefShape **shapes, int32_t layer, Point from, Point to, int32_t width);

// The metal that a convex pen, an stb_ds array of corners, covers on its way between two points.
void shapes_add_sweep(LefShape **shapes, int32_t layer, const Point *pen, Point from, Point to);

#endif
