// Edits a cell one legal step at a time, fast enough to sit inside a search. After every step the
// cell breaks no rule that it did not break before, its connectivity is unchanged, every pin can
// still take a via, and the budget holds. An Editor is for one thread; any number may share a cell.
#ifndef FABVEIL_CAPTIVE_EDIT_EDITOR_H
#define FABVEIL_CAPTIVE_EDIT_EDITOR_H

#include "captive/drc/check.h"
#include "captive/drc/pin_access.h"

typedef struct {
    int32_t most[EDIT_KINDS]; // edits of each kind in one cell
    double metal_share;       // added metal, as a share of the cell's area
    double contacts_kept;     // the share of its contacts that each connection keeps; one at least
    bool is_wire_wide;        // new metal is as wide as a redrawn cell's wires, in any cell
} EditBudget;

// Any number of edits, metal up to a fifth of the cell's area, half of the contacts kept.
EditBudget edit_budget_default(void);
EditBudget edit_budget_unlimited(void);

// The two conductors that one or more contacts join.
typedef struct {
    int32_t terminal; // a piece of Terminals
    int32_t metal;    // a piece of Editor.pieces
} ContactGroup;

// Read-only outside edit/, but for the budget. The lists are stb_ds arrays.
typedef struct {
    Baseline baseline; // of `cell`, under `rules`
    Cell cell;         // after the redrawing that the edits begin with, if they do
    Rules rules;       // a redrawn cell's new metal is as wide as its wires
    EditBudget budget;
    Edit *edits;
    int32_t made[EDIT_KINDS];
    double metal_added; // pm²

    Rect *metal, *contacts;          // as edited; the cell's own metal comes first
    int32_t *pieces;                 // of `metal`
    int32_t *nets;                   // as connectivity_find() gives them
    ContactGroup *connections;       // of `contacts`
    ContactGroup *stock_connections; // of the baseline's contacts
    PinAccess *pins;

    MetalChecker checker;
    Rect *scratch;
} Editor;

// Starts from the cell with `edits` made: an stb_ds array, often NULL, that is legal as a whole.
// A redrawing among them does not count against the budget.
// A frozen cell, or a layer whose rules are incomplete, has no legal edit.
Editor *editor_new(const Rules *rules, const Cell *cell, const Edit *edits, EditBudget budget);
void editor_free(Editor *editor);

// Whether the edit could be made now, and if not, why. Takes a few microseconds.
ViolationKind editor_test(Editor *editor, const Edit *edit);

// Makes the edit if editor_test() allows it.
ViolationKind editor_apply(Editor *editor, const Edit *edit);

static inline bool connections_equal(ContactGroup a, ContactGroup b) {
    return a.terminal == b.terminal && a.metal == b.metal;
}

// How many of an stb_ds array are this one.
int32_t connections_count(const ContactGroup *connections, ContactGroup connection);

// Whether the edit's contact would be one of the connection's.
bool edit_serves(const Editor *editor, const Edit *edit, ContactGroup connection);

#endif
