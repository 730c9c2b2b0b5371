// The inside of an Editor, for the code that proposes edits to it.
#ifndef FABVEIL_CAPTIVE_EDIT_EDITOR_STATE_H
#define FABVEIL_CAPTIVE_EDIT_EDITOR_STATE_H

#include "captive/drc/check.h"
#include "captive/drc/pin_access.h"
#include "captive/edit/editor.h"

enum { FLOATING = -1 }; // the net of new metal that touches nothing of the cell's own

// The two conductors that one or more contacts join.
typedef struct {
    int32_t terminal; // a piece of Terminals
    int32_t metal;    // a piece of Editor.pieces
} Connection;

// The lists are stb_ds arrays.
struct Editor {
    Baseline baseline;
    EditBudget budget;
    Edit *edits;
    int32_t made[EDIT_KINDS];
    double metal_added; // pm²

    Rect *metal, *contacts;        // as edited; the cell's own metal comes first
    int32_t *pieces;               // of `metal`
    int32_t *nets;                 // as nets_find() gives them
    Connection *connections;       // of `contacts`
    Connection *stock_connections; // of the baseline's contacts
    ExposedPin *pins;

    MarkerSearch search;
    Rect *scratch;
};

static inline bool connections_equal(Connection a, Connection b) {
    return a.terminal == b.terminal && a.metal == b.metal;
}

// How many of an stb_ds array are this one.
int32_t connections_count(const Connection *connections, Connection connection);

// Whether the edit's contact would be one of the connection's.
bool edit_serves(const Editor *editor, const Edit *edit, Connection connection);

#endif
