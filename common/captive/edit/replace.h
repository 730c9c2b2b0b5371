// Replaces all of a cell's contacts at once.
#ifndef FABVEIL_CAPTIVE_EDIT_REPLACE_H
#define FABVEIL_CAPTIVE_EDIT_REPLACE_H

#include "captive/edit/editor.h"

// The editor has only added contacts, without regard to the cell's own. Returns a new stb_ds array
// of edits that leave the cell with just the added ones.
Edit *contacts_replaced(const Editor *editor);

#endif
