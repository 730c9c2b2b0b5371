#include "captive/harden/twin.h"

#include <string.h>

#include "base/array.h"
#include "geom/cover.h"

typedef struct {
    Twin members[TWIN_GROUP_LIMIT];
    int32_t count; // 0 if no pattern was found
} Group;

static bool may_be_twins(const Cell *a, const Cell *b) {
    return *a->class_name && *b->class_name && !*a->frozen && !*b->frozen &&
           strcmp(a->class_name, b->class_name) != 0 && rects_equal(a->outline, b->outline);
}

static void group_free(Group *group) {
    for (int32_t i = 0; i < group->count; i++)
        arrfree(group->members[i].edits);
    group->count = 0;
}

static bool group_has(const Group *group, const Cell *cell) {
    for (int32_t i = 0; i < group->count; i++)
        if (group->members[i].cell == cell)
            return true;
    return false;
}

static int32_t groups_with(const Group *groups, const Cell *cell) {
    int32_t count = 0;
    foreach (group, groups)
        count += group_has(group, cell);
    return count;
}

static Group *all_pairs(const Library *library) {
    Group *pairs = NULL;
    foreach (a, library->cells)
        for (const Cell *b = a + 1; b < library->cells + arrlen(library->cells); b++)
            if (may_be_twins(a, b))
                arrput(pairs, ((Group){{{a}, {b}}}));
#pragma omp parallel for schedule(dynamic)
    for (int32_t i = 0; i < LENGTH(pairs); i++)
        pairs[i].count = twin_pattern_find(&library->rules, pairs[i].members, 2) ? 2 : 0;
    for (int32_t i = LENGTH(pairs) - 1; i >= 0; i--)
        if (!pairs[i].count)
            arrdel(pairs, i);
    return pairs;
}

// Of the pairs whose cells are both free, that which has the fewest other partners; or NULL.
static Group *loneliest_pair(Group *pairs, const Group *chosen) {
    Group *best = NULL;
    int32_t fewest = INT32_MAX;
    foreach (pair, pairs) {
        const Cell *a = pair->members[0].cell, *b = pair->members[1].cell;
        int32_t partners = groups_with(pairs, a) + groups_with(pairs, b);
        if (!groups_with(chosen, a) && !groups_with(chosen, b) && partners < fewest) {
            fewest = partners;
            best = pair;
        }
    }
    return best;
}

static bool try_to_join(const Rules *rules, Group *group, const Cell *cell) {
    if (group->count == TWIN_GROUP_LIMIT)
        return false;
    Group larger = {.count = group->count + 1};
    for (int32_t i = 0; i < larger.count; i++)
        larger.members[i].cell = i < group->count ? group->members[i].cell : cell;
    if (!twin_pattern_find(rules, larger.members, larger.count))
        return false;
    group_free(group);
    *group = larger;
    return true;
}

// A cell whose partner has been taken may still fit into that partner's group.
static void place_leftovers(const Rules *rules, const Group *pairs, Group *chosen) {
    foreach (pair, pairs)
        for (int32_t side = 0; side < 2; side++) {
            const Cell *cell = pair->members[side].cell, *partner = pair->members[1 - side].cell;
            foreach (group, chosen)
                if (group_has(group, partner) && !groups_with(chosen, cell))
                    try_to_join(rules, group, cell);
        }
}

Twin *twins_find(const Library *library) {
    const char *lack = rules_lack(&library->rules, ROLE_CONTACT);
    if (lack)
        fail("twins need contact edits, and the rules '%s' lack '%s'; see fabveil-rules(5)",
             library->rules.name, lack);
    Group *pairs = all_pairs(library), *chosen = NULL;
    for (Group *pair = NULL; (pair = loneliest_pair(pairs, chosen));) {
        arrput(chosen, *pair);
        pair->members[0].edits = pair->members[1].edits = NULL;
    }
    place_leftovers(&library->rules, pairs, chosen);
    Twin *twins = NULL;
    for (int32_t group = 0; group < LENGTH(chosen); group++)
        for (int32_t i = 0; i < chosen[group].count; i++) {
            arrput(twins, chosen[group].members[i]);
            arrlast(twins).group = group;
        }
    foreach (pair, pairs)
        group_free(pair);
    arrfree(pairs);
    arrfree(chosen);
    return twins;
}

void twins_free(Twin *twins) {
    foreach (twin, twins)
        arrfree(twin->edits);
    arrfree(twins);
}
