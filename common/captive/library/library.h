// A cell library: its rules, and its cells with all their layers. Lengths are in picometres.
#ifndef FABVEIL_CAPTIVE_LIBRARY_LIBRARY_H
#define FABVEIL_CAPTIVE_LIBRARY_LIBRARY_H

#include "captive/library/rules.h"
#include "geom/rect.h"

// No coordinate of a cell lies further from 0, so that any distance within it fits int32_t.
enum { CELL_REACH = 1000 * PM_PER_UM };
#define EVERYWHERE rect_grown((Rect){0}, CELL_REACH + 1)

typedef struct {
    int32_t layer; // an index into Library.layers
    Rect rect;     // may overlap others
} Shape;

// A name on the metal layer. A pin may have several.
typedef struct {
    const char *name;
    Point at;
} PinLabel;

typedef struct {
    const char *name;
    const char *class_name; // "" for a cell outside the classes
    const char *frozen;     // why the cell cannot be edited; "" if it can
    bool block;             // a structure built of cells, which is carried along but not drawn
    Rect outline;
    Shape *shapes;    // stb_ds array
    PinLabel *labels; // stb_ds array
} Cell;

// Why a cell is frozen that was too large to be given its shapes.
#define CELL_TOO_LARGE "it reaches beyond 1 mm or has too many shapes"

// A library of a user's own pictures has no cells, no layers and empty rules.
typedef struct {
    Rules rules;
    int32_t unit;         // the database unit of its GDSII; 0 if it has none
    MaskLayer *layers;    // stb_ds array: those of the rules, in their order, then all others
    const char **classes; // stb_ds array: every class of a cell or picture, in a fixed order
    Cell *cells;          // stb_ds array
    Arena arena;          // holds all texts
} Library;

void cell_free(Cell *cell);

// An empty library with the rules' layers. It takes over the rules and their arena.
Library library_new(Rules rules, Arena arena);
void library_free(Library *library);

// Also makes the rules' grids multiples of the unit, so that every edit can be written.
void library_set_unit(Library *library, int32_t unit);

// Sorts the cells by name, and fails if two share one. Call it once all have been added.
void library_sort(Library *library);

// NULL if there is none of that name.
const Cell *library_find_cell(const Library *library, const char *name);

// Whether any cell has a shape on the layer.
bool library_uses(const Library *library, int32_t layer);

// NAME, or NAME__vN for a variant.
const char *variant_name(const char *name, int32_t variant, Arena *arena);

// NAME for NAME__vN; any other name as it is.
const char *variant_base(const char *name, Arena *arena);

// A new stb_ds array of the cell's rectangles on one layer; empty for NO_LAYER.
Rect *cell_rects(const Cell *cell, int32_t layer);

#endif
