// The nets that a user restricts the figures to, by a list or by patterns.
#ifndef FABVEIL_SPLIT_EVAL_NET_SELECTION_H
#define FABVEIL_SPLIT_EVAL_NET_SELECTION_H

#include "split/cut/net_list.h"
#include "split/design/attack.h"

// Set either of the first two members, or both. Zeroed, it selects every net.
typedef struct {
    const char *path;      // of a NetList
    const char **patterns; // an stb_ds array; `*` is any text and `?` any character
    NetList list;
} NetSelection;

// Two rows of a program's option table.
// clang-format off
#define NET_SELECTION_OPTIONS(selection)                                                     \
    {"nets", "FILE", "count only the nets listed here", .path = &(selection).path},          \
    {"match", "PATTERN", "count only the nets whose names match, with * and ?",              \
     .texts = &(selection).patterns}
// clang-format on

// Marks in the attack's key the nets that the list or any pattern names. Fails if the key holds no
// names, or if a listed name or a pattern fits none of the design's nets.
void net_selection_apply(NetSelection *selection, Attack *attack);
void net_selection_free(NetSelection *selection);

#endif
