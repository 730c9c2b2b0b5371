#include "captive/harden/twin.h"

#include <string.h>

#include "base/array.h"
#include "captive/draw/likeness.h"
#include "geom/cover.h"

enum { MOST_FAILURES = 3 };               // before a cell is given up
static const double LEAST_LIKENESS = 0.6; // of two cells' poly, for a try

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

static Group *group_of(Group *groups, const Cell *cell) {
    foreach (group, groups)
        for (int32_t i = 0; i < group->request.count; i++)
            if (group->request.cells[i] == cell)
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

static bool try_to_join(Group *group, const Cell *cell, bool is_mirrored) {
    DrawRequest larger = group->request;
    larger.cells[larger.count] = cell;
    larger.mirrored[larger.count++] = is_mirrored;
    CellDrawer *drawer = drawer_new(&larger);
    if (!drawer)
        return false;
    drawer_free(group->drawer);
    *group = (Group){larger, drawer};
    return true;
}

// Each pair makes a new group, or lets one of its cells join the group that the other leads.
static Group *groups_of(const TwinSearch *search, Rect outline) {
    const Cell *cells = search->library->cells;
    int32_t *failures = NEW(int32_t, arrlenu(cells));
    Pair *pairs = pairs_of(search, outline);
    Group *groups = NULL;
    foreach (pair, pairs) {
        bool is_second_host = group_of(groups, &cells[pair->cells[1]]);
        int32_t host = pair->cells[is_second_host], guest = pair->cells[!is_second_host];
        Group alone = {{search->library, search->layer, 1, {&cells[host]}}};
        Group *group = group_of(groups, &cells[host]);
        group = group ? group : &alone;
        if (group_of(groups, &cells[guest]) || !has_room_for(group, &cells[guest]) ||
            group->request.cells[0] != &cells[host] || failures[guest] >= MOST_FAILURES ||
            (group == &alone && failures[host] >= MOST_FAILURES))
            continue;
        if (!try_to_join(group, &cells[guest], pair->is_mirrored)) {
            failures[host]++;
            failures[guest]++;
        } else if (group == &alone) {
            arrput(groups, alone);
        }
    }
    arrfree(pairs);
    free(failures);
    return groups;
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
