#include "split/eval/net_selection.h"

static void select_net(AnswerKey *key, const NetKey *net) {
    if (net->net != NONE)
        key->is_selected[net->net] = true;
}

static void select_matching(Attack *attack, const char *pattern) {
    bool is_found = false;
    foreach (net, attack->key.nets)
        if (name_matches(pattern, net->name, '?')) {
            select_net(&attack->key, net);
            is_found = true;
        }
    if (!is_found)
        fail("design '%s' has no net that matches '%s'; a pattern must fit the whole name, as "
             "'*key*' does",
             attack->design.name, pattern);
}

static void select_listed(Attack *attack, const NetList *list) {
    const char **names = NULL;
    foreach (net, attack->key.nets)
        arrput(names, net->name);
    long *lines = net_list_lines_among(list, attack->design.name, names);
    for (int32_t i = 0; i < LENGTH(names); i++)
        if (lines[i])
            select_net(&attack->key, &attack->key.nets[i]);
    free(lines);
    arrfree(names);
}

void net_selection_apply(NetSelection *selection, Attack *attack) {
    if (!selection->path && !selection->patterns)
        return;
    if (LENGTH(attack->key.nets) == 0)
        fail("%s: the answer key names no nets, as in an older stream or one from resplit; make "
             "the stream again with layout2frag",
             attack->design.name);
    attack->key.is_selected = NEW(bool, arrlenu(attack->key.fragments));
    foreach (pattern, selection->patterns)
        select_matching(attack, *pattern);
    if (!selection->path)
        return;
    if (!selection->list.file)
        selection->list = spreadsheet_read(selection->path);
    select_listed(attack, &selection->list);
}

void net_selection_free(NetSelection *selection) {
    spreadsheet_free(&selection->list);
}
