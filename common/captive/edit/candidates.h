// Proposes edits at places about half a wire apart, and keeps the legal ones.
#ifndef FABVEIL_CAPTIVE_EDIT_CANDIDATES_H
#define FABVEIL_CAPTIVE_EDIT_CANDIDATES_H

#include "captive/edit/editor.h"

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
