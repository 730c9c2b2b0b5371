#include "captive/harden/twin.h"

#include <string.h>

#include "base/array.h"
#include "captive/draw/likeness.h"
#include "geom/cover.h"

enum { MOST_FAILURES = 4, MOST_FAILURES_IF_USED = 8 }; // before a cell is given up
static const double LEAST_LIKENESS = 0.6;              // of two cells' poly, for a try

typedef struct {
    DrawRequest request;
    CellDrawer *drawer;
    Drawing drawing;
} Group;

typedef struct {
    int32_t cells[2]; // in the library
    bool is_mirrored; // one against the other
    int32_t hidden;   // instances that even the best guess would misname
    double likeness;
    int32_t order;
} Pair;

static int compare_pairs(const void *a, const void *b) {
    const Pair *first = a, *second = b;
    int order = COMPARE(second->hidden, first->hidden);
    order = order ? order : COMPARE(second->likeness, first->likeness);
    return order ? order : COMPARE(first->order, second->order);
}

static bool may_have_twin(const Cell *cell, Rect outline) {
    return *cell->class_name && !*cell->frozen && rects_equal(cell->outline, outline);
}

static void add_pairs(const TwinSearch *search, int32_t a, int32_t b, Pair **pairs) {
    const Cell *cells = search->library->cells;
    int32_t poly = search->library->rules.layer_of[ROLE_POLY];
    Rect *gates = cell_rects(&cells[a], poly);
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        Rect *others = layer_centred(&cells[b], poly, mirrored, cells[a].outline);
        Pair pair = {{a, b},
                     mirrored,
                     search->counts ? MIN(search->counts[a], search->counts[b]) : 1,
                     likeness(gates, others),
                     LENGTH(*pairs)};
        if (pair.likeness >= LEAST_LIKENESS)
            arrput(*pairs, pair);
        arrfree(others);
    }
    arrfree(gates);
}

static Pair *pairs_of(const TwinSearch *search, Rect outline) {
    const Cell *cells = search->library->cells;
    Pair *pairs = NULL;
    for (int32_t a = 0; a < LENGTH(cells); a++)
        for (int32_t b = a + 1; b < LENGTH(cells) && may_have_twin(&cells[a], outline); b++)
            if (may_have_twin(&cells[b], outline) &&
                strcmp(cells[a].class_name, cells[b].class_name) != 0)
                add_pairs(search, a, b, &pairs);
    SORT(pairs, compare_pairs);
    return pairs;
}

// The cell's place in the group, or -1.
static int32_t place_in(const Group *group, const Cell *cell) {
    for (int32_t i = 0; i < group->request.count; i++)
        if (group->request.cells[i] == cell)
            return i;
    return -1;
}

static Group *group_of(Group *groups, const Cell *cell) {
    foreach (group, groups)
        if (place_in(group, cell) >= 0)
            return group;
    return NULL;
}

// A second cell of one class would hide nothing more.
static bool has_room_for(const Group *group, const Cell *cell) {
    bool has_room = group->request.count < DRAWN_TOGETHER;
    for (int32_t i = 0; i < group->request.count; i++)
        has_room &= strcmp(group->request.cells[i]->class_name, cell->class_name) != 0;
    return has_room;
}

// A cell that could not join the group of `leader`.
typedef struct {
    const Cell *leader, *cell;
    bool is_mirrored; // against the leader
} Refusal;

// The groups of one outline, while they form. The lists are stb_ds arrays.
typedef struct {
    const TwinSearch *search;
    Group *groups;
    Refusal *refusals;
} Grouping;

// A group that has refused a cell will do so again when it is larger.
static bool is_worth_trying(const Grouping *grouping, const Group *group, Refusal join) {
    int32_t of_guest = 0, of_host = 0;
    foreach (refusal, grouping->refusals) {
        if (place_in(group, refusal->leader) >= 0 && refusal->cell == join.cell &&
            refusal->is_mirrored ==
                (join.is_mirrored != group->request.mirrored[place_in(group, refusal->leader)]))
            return false;
        of_guest += refusal->leader == join.cell || refusal->cell == join.cell;
        of_host += refusal->leader == join.leader || refusal->cell == join.leader;
    }
    const int32_t *counts = grouping->search->counts;
    bool is_used = counts && counts[join.cell - grouping->search->library->cells];
    return MAX(of_guest, group->drawer ? 0 : of_host) <
           (is_used ? MOST_FAILURES_IF_USED : MOST_FAILURES);
}

// The pair makes a new group, or one of its cells joins the other's.
static void try_pair(Grouping *grouping, const Pair *pair) {
    const TwinSearch *search = grouping->search;
    const Cell *cells = search->library->cells;
    bool is_second_host = group_of(grouping->groups, &cells[pair->cells[1]]);
    const Cell *host = &cells[pair->cells[is_second_host]];
    const Cell *guest = &cells[pair->cells[!is_second_host]];
    Group alone = {{search->library, search->layer, 1, {host}}};
    Group *group = group_of(grouping->groups, host);
    group = group ? group : &alone;
    DrawRequest larger = group->request;
    Refusal join = {larger.cells[0], guest,
                    pair->is_mirrored != larger.mirrored[place_in(group, host)]};
    if (group_of(grouping->groups, guest) || !has_room_for(group, guest) ||
        !is_worth_trying(grouping, group, join))
        return;
    larger.cells[larger.count] = guest;
    larger.mirrored[larger.count++] = join.is_mirrored;
    CellDrawer *drawer = drawer_new(&larger);
    if (!drawer) {
        arrput(grouping->refusals, join);
        return;
    }
    drawer_free(group->drawer);
    *group = (Group){larger, drawer};
    if (group == &alone)
        arrput(grouping->groups, alone);
}

static Group *groups_of(const TwinSearch *search, Rect outline) {
    Grouping grouping = {search};
    Pair *pairs = pairs_of(search, outline);
    foreach (pair, pairs)
        try_pair(&grouping, pair);
    arrfree(pairs);
    arrfree(grouping.refusals);
    return grouping.groups;
}

static void add_twins(TwinSearch *search, const Group *group) {
    const DrawRequest *request = &group->request;
    for (int32_t i = 0; i < request->count; i++)
        arrput(search->twins, ((Twin){request->cells[i], group->drawing.edits[i],
                                      (int32_t)(request->cells[0] - search->library->cells),
                                      group->drawing.thin_connections[i]}));
}

void twins_find(TwinSearch *search, const Cell *const *cells) {
    int32_t first = LENGTH(search->outlines);
    foreach (cell, cells)
        if (rects_find(search->outlines, (*cell)->outline) < 0)
            arrput(search->outlines, (*cell)->outline);
    int32_t count = LENGTH(search->outlines) - first;
    Group **found = NEW(Group *, count), *groups = NULL;
#pragma omp parallel for schedule(dynamic)
    for (int32_t i = 0; i < count; i++)
        found[i] = groups_of(search, search->outlines[first + i]);
    JOIN_LISTS(groups, found, count);
#pragma omp parallel for schedule(dynamic)
    for (int32_t i = 0; i < LENGTH(groups); i++) {
        Group *group = &groups[i];
        group->drawing = search->judges
                             ? draw_as_decoy(group->drawer, &group->request, search->judges)
                             : drawer_draw(group->drawer, NULL);
        drawer_free(group->drawer);
    }
    foreach (group, groups)
        add_twins(search, group);
    arrfree(groups);
}

void twin_search_free(TwinSearch *search) {
    foreach (twin, search->twins)
        arrfree(twin->edits);
    arrfree(search->twins);
    arrfree(search->outlines);
}

const Twin *twin_of(const TwinSearch *search, const Cell *cell) {
    foreach (twin, search->twins)
        if (twin->cell == cell)
            return twin;
    return NULL;
}
