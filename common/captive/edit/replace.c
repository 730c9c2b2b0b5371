#include "captive/edit/replace.h"

#include "base/array.h"
#include "geom/cover.h"

Edit *contacts_replaced(const Editor *editor) {
    Edit *edits = NULL;
    Rect *unused = rects_copy(editor->baseline.contacts);
    foreach (made, editor->edits) {
        Edit edit = *made;
        int32_t stock = rects_find(unused, edit.contact);
        if (stock >= 0) {
            arrdel(unused, stock);
            edit = (Edit){EDIT_GROW, edit.metal};
        }
        if (stock < 0 || edit_has(edit.metal))
            arrput(edits, edit);
    }
    // A contact that goes from a connection which gains one has moved.
    foreach (contact, unused) {
        ContactGroup connection =
            editor->stock_connections[rects_find(editor->baseline.contacts, *contact)];
        int32_t i = 0;
        while (i < LENGTH(edits) &&
               !(edits[i].kind == EDIT_CONTACT && edit_serves(editor, &edits[i], connection)))
            i++;
        if (i == LENGTH(edits))
            arrput(edits, ((Edit){EDIT_DROP, .removed = *contact}));
        else
            edits[i] = (Edit){EDIT_MOVE, edits[i].metal, edits[i].contact, *contact};
    }
    arrfree(unused);
    return edits;
}
