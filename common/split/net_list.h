// A user's list of nets by name.
#ifndef FABVEIL_SPLIT_NET_LIST_H
#define FABVEIL_SPLIT_NET_LIST_H

#include "eda/def.h"

typedef struct {
    const char *name;
    long line;
} ListedNet;

// Zeroed when empty.
typedef struct {
    const char *file;
    ListedNet *nets; // an stb_ds array
    Arena arena;
} NetList;

// Names are parted by blanks or commas. A word that starts with `#` ends its line, and so does a
// tab after a name, so that the first column of a table will do.
NetList net_list_read(const char *path);
void net_list_free(NetList *list);

// A flag for each of the DEF's nets, which the caller frees. Escapes need not be typed. Fails if a
// name is of no net.
bool *net_list_mark(const NetList *list, const Def *def);

#endif
