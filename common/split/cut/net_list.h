// A user's list of nets by name, typed or saved from a spreadsheet.
#ifndef FABVEIL_SPLIT_CUT_NET_LIST_H
#define FABVEIL_SPLIT_CUT_NET_LIST_H

#include "eda/def/def.h"
#include "eda/spreadsheet.h"

// Only the design can tell a row of nets from a net with remarks, so a list stays a table till
// then.
typedef Spreadsheet NetList;

// For each of the DEF's nets, the line that lists it, or 0. The caller frees them.
//
// Under a heading such as "net", that column counts. With none, a row of several names does, or the
// first column where the others name no net or tabs part them. A word that starts with `#` ends its
// row. Escapes need not be typed, and `key[*]` is a whole bus. Fails if a name is of no net, or if
// there is no name.
long *net_list_lines(const NetList *list, const Def *def);

// The same for the nets of a design whose names are `nets`, an stb_ds array.
long *net_list_lines_among(const NetList *list, const char *design, const char **nets);

#endif
