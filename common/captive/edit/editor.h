// Edits a cell one legal step at a time, fast enough to sit inside a search. After every step the
// cell breaks no rule that it did not break before, its connectivity is unchanged, every pin can
// still take a via, and the budget holds. An Editor is for one thread; any number may share a cell.
#ifndef FABVEIL_CAPTIVE_EDIT_EDITOR_H
#define FABVEIL_CAPTIVE_EDIT_EDITOR_H

#include "captive/drc/violation.h"
#include "captive/library/edit.h"

typedef struct {
    int32_t most[EDIT_KINDS]; // edits of each kind in one cell
    double metal_share;       // added metal, as a share of the cell's area
    double contacts_kept;     // the share of its contacts that each connection keeps; one at least
} EditBudget;

// Any number of edits, metal up to a fifth of the cell's area, half of the contacts kept.
EditBudget edit_budget_default(void);
EditBudget edit_budget_unlimited(void);

typedef struct Editor Editor;

// Starts from the cell with `edits` made: an stb_ds array, often NULL, that is legal as a whole.
// A frozen cell, or a layer whose rules are incomplete, has no legal edit.
Editor *editor_new(const Rules *rules, const Cell *cell, const Edit *edits, EditBudget budget);
Editor *editor_copy(const Editor *editor);
void editor_free(Editor *editor);

// Whether the edit could be made now, and if not, why. Takes a few microseconds.
Verdict editor_test(Editor *editor, const Edit *edit);

// Makes the edit if editor_test() allows it.
Verdict editor_apply(Editor *editor, const Edit *edit);

// A new stb_ds array of all the edits made, as Image.edits wants it.
Edit *editor_edits(const Editor *editor);

// Sets of kinds: bit k stands for EditKind k.
enum {
    METAL_EDITS = 1 << EDIT_ISLAND | 1 << EDIT_TAB | 1 << EDIT_GROW,
    CONTACT_EDITS = 1 << EDIT_CONTACT | 1 << EDIT_MOVE | 1 << EDIT_DROP,
};

// A new stb_ds array of edits of these kinds, in a fixed order: hundreds to thousands, found in
// milliseconds. Each is legal now, alone. Many overlap, so rank them, offer the best to
// editor_apply(), skip those that it refuses, and ask again. An edit's metal may overlap metal that
// is there already: only pixels that are still 0 change.
Edit *editor_candidates(Editor *editor, unsigned kinds);

#endif
