// One change to a cell. A cell's edits may begin with a redrawing, which is legal only as a whole.
// The edits after it add metal, and add and remove contacts, one legal step at a time.
#ifndef FABVEIL_CAPTIVE_LIBRARY_EDIT_H
#define FABVEIL_CAPTIVE_LIBRARY_EDIT_H

#include "captive/library/library.h"
#include "record/writer.h"

typedef enum {
    EDIT_ISLAND,  // floating metal
    EDIT_TAB,     // a stub on existing metal
    EDIT_GROW,    // a stretch of wire made wider
    EDIT_CONTACT, // a new contact, with the metal pad that it needs
    EDIT_MOVE,    // a contact removed and another added on the same connection
    EDIT_DROP,    // a contact removed
    EDIT_ERASE,   // of a redrawing: the metal within `removed` goes, and the contacts under it
    EDIT_DRAW,    // of a redrawing: new metal, or a new contact
    EDIT_LABEL,   // of a redrawing: the labels at the point `removed` go to the middle of `metal`
    EDIT_KINDS
} EditKind;

enum { EDIT_LIMIT = 10000 }; // in one cell

extern const char *const EDIT_KIND_NAMES[EDIT_KINDS + 1]; // ends with NULL

// A part that the edit lacks is all 0.
typedef struct {
    EditKind kind;
    Rect metal;
    Rect contact;
    Rect removed; // a contact of the cell as it is after the redrawing
} Edit;

static inline bool edit_has(Rect part) {
    return part.x0 < part.x1;
}

static inline bool edit_redraws(const Edit *edit) {
    return edit->kind >= EDIT_ERASE;
}

// How many edits at the start of an stb_ds array are a redrawing.
int32_t redrawing_length(const Edit *edits);

// A copy of the cell after that redrawing, without the later edits. Release it with cell_free().
Cell cell_redrawn(const Rules *rules, const Cell *cell, const Edit *edits);

// Where the redrawing leaves a label.
Point label_moved(const Edit *edits, Point at);

// A new stb_ds array of the rectangles on one layer after the edits, which are an stb_ds array.
Rect *edited_rects(const Rules *rules, const Cell *cell, const Edit *edits, int32_t layer);

Edit *edits_copy(const Edit *edits);
bool edits_change_contacts(const Edit *edits);
bool edits_equal(const Edit *a, const Edit *b);

// What a set of edits costs.
typedef struct {
    double metal_area;  // µm² added; a redrawing may save some
    double capacitance; // aF added by all new metal, floating or not; NaN if the rules do not say
    int32_t contacts_added, contacts_removed; // a moved contact counts in neither
} EditCost;

EditCost edits_cost(const Rules *rules, const Cell *cell, const Edit *edits);

// Adds the cost to the open record.
void put_edit_cost(Writer *writer, EditCost cost);

#endif
