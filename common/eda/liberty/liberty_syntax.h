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
    bool follows_includes;
    Arena arena;
} LibertyTree;

LibertyTree liberty_tree_read(const char *path);

// Of a text in memory, which stays the caller's. An include_file is a statement like any other.
LibertyTree liberty_tree_parse(Input text);

// Leaves the bytes of the files alone.
void liberty_tree_free(LibertyTree *tree);

bool liberty_is(const LibertyNode *node, const char *name);
bool liberty_is_pin_group(const LibertyNode *node); // a pin, a bus or a bundle

// Whether the group's attribute has this value, in either case.
bool liberty_has_value(const LibertyNode *group, const char *name, const char *value);

// The first of `nodes` and its later siblings that has the name; NULL if none has.
const LibertyNode *liberty_node(const LibertyNode *nodes, const char *name);

// Takes the next item off a list that commas, quotes or blanks divide. Empty after the last.
Word liberty_next_item(Word *list);

#endif
