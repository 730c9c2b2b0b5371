// A Liberty file as a tree of statements, without the groups that nothing here needs.
#ifndef FABVEIL_EDA_LIBERTY_LIBERTY_SYNTAX_H
#define FABVEIL_EDA_LIBERTY_LIBERTY_SYNTAX_H

#include "base/array.h"
#include "eda/names.h"
#include "eda/text.h"

enum { LIBERTY_DEPTH_LIMIT = 32, LIBERTY_INCLUDE_LIMIT = 4096 };

// "name : value ;", "name ( value ) ;" or "name ( value ) { children }"
typedef struct LibertyNode {
    Word name;
    Word value; // of a simple attribute, without quotes; else all that the brackets hold
    const char *end;
    int file;
    const struct LibertyNode *children, *next;
} LibertyNode;

typedef struct {
    Input *files; // an stb_ds array: the file itself, then those that it includes
    const LibertyNode *root;
    Arena arena;
} LibertyTree;

LibertyTree liberty_tree_read(const char *path);

// The first of `nodes` and its later siblings that has the name; NULL if none has.
const LibertyNode *liberty_node(const LibertyNode *nodes, const char *name);

// Takes the next item off a list that commas, quotes or blanks divide. Empty after the last.
Word liberty_next_item(Word *list);

#endif
