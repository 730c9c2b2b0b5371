#include "captive/edit/candidates.h"

#include <math.h>

#include "base/array.h"
#include "captive/edit/sites.h"
#include "geom/cover.h"

typedef struct {
    Editor *editor;
    const Rules *rules;
    unsigned kinds;
    int32_t width, step; // of the narrowest metal, and between places; both on the grid
    Edit *found;
} Proposer;

static bool wants(const Proposer *proposer, EditKind kind) {
    const Editor *editor = proposer->editor;
    return (proposer->kinds >> kind & 1) && editor->made[kind] < editor->budget.most[kind];
}

// The next cell draws a contact that straddles the outline too, so removing it would hide nothing.
static bool is_wanted(const Proposer *proposer, const Edit *edit) {
    return wants(proposer, edit->kind) &&
           (!edit_has(edit->removed) || rect_holds(proposer->editor->cell.outline, edit->removed));
}

static bool propose(Proposer *proposer, Edit edit) {
    bool legal = is_wanted(proposer, &edit) && !editor_test(proposer->editor, &edit);
    if (legal)
        arrput(proposer->found, edit);
    return legal;
}

static void propose_islands_of(Proposer *proposer, const Rect *obstacles, Point size) {
    const Rules *rules = proposer->rules;
    Rect area = rect_grown(proposer->editor->baseline.cell->outline, -rules->metal_margin);
    Rect *sites = free_sites(area, size, obstacles, proposer->step, rules->edit_grid);
    foreach (site, sites)
        propose(proposer, (Edit){EDIT_ISLAND, *site});
    arrfree(sites);
}

// The smallest square, and bars that lie and stand.
static void propose_islands(Proposer *proposer) {
    const Rules *rules = proposer->rules;
    Rect *obstacles = NULL;
    foreach (rect, proposer->editor->metal)
        arrput(obstacles, rect_grown(*rect, rules->metal_space));
    int32_t width = proposer->width;
    int32_t side = MAX(width, snapped_up((int32_t)ceil(sqrt(rules->metal_area)), rules->edit_grid));
    double needed = fmin(ceil(rules->metal_area / width), 20 * width);
    int32_t length = side > width ? snapped_up((int32_t)needed, rules->edit_grid) : 3 * width;
    propose_islands_of(proposer, obstacles, (Point){side, side});
    propose_islands_of(proposer, obstacles, (Point){length, width});
    propose_islands_of(proposer, obstacles, (Point){width, length});
    arrfree(obstacles);
}

// Tries ever deeper metal on a stretch of edge, until it comes too near other metal.
static void propose_depths(Proposer *proposer, EditKind kind, Edge stretch, Side side) {
    static const int THIRDS[] = {1, 2, 3, 6}; // of the narrowest metal's width
    for (size_t i = 0; i < COUNT_OF(THIRDS) && wants(proposer, kind); i++) {
        int32_t depth = snapped_down(proposer->width * THIRDS[i] / 3, proposer->rules->edit_grid);
        if (depth > 0 && !propose(proposer, (Edit){kind, edge_band(stretch, side, 0, depth)}))
            return;
    }
}

static void propose_along(Proposer *proposer, EditKind kind, Edge edge, Side side, int32_t length,
                          int32_t step) {
    int32_t grid = proposer->rules->edit_grid, last = edge.to - length;
    for (int32_t at = snapped_up(edge.from, grid); at <= last;
         at = next_place(at, last, step, grid))
        propose_depths(proposer, kind, (Edge){edge.at, at, at + length}, side);
}

static void propose_growth(Proposer *proposer) {
    const Editor *editor = proposer->editor;
    Boundary boundary = {0};
    Rect inner = rect_grown(editor->baseline.cell->outline, -proposer->rules->metal_margin);
    boundary_find(&boundary, editor->metal, inner);
    int32_t width = proposer->width;
    for (Side side = 0; side < SIDES; side++)
        foreach (edge, boundary.facing[side]) {
            propose_along(proposer, EDIT_TAB, *edge, side, width, proposer->step);
            propose_along(proposer, EDIT_GROW, *edge, side, 3 * width, 3 * proposer->step);
            if (edge->to - edge->from != width && edge->to - edge->from != 3 * width)
                propose_depths(proposer, EDIT_GROW, *edge, side);
        }
    boundary_free(&boundary);
}

static void propose_contact(Proposer *proposer, Edit edit) {
    if (is_wanted(proposer, &edit) && !fit_pad(proposer->editor, &edit))
        arrput(proposer->found, edit);
}

// A site takes a new contact if no other is in the way, or else the one that is. The only contact
// of a connection may also move to any site of its conductor.
static void propose_at(Proposer *proposer, Rect site) {
    const Editor *editor = proposer->editor;
    int32_t in_the_way = 0, nearest = -1;
    for (int32_t i = 0; i < LENGTH(editor->contacts); i++)
        if (rects_closer(editor->contacts[i], site, proposer->rules->contact_space)) {
            in_the_way++;
            nearest = i;
        }
    if (in_the_way == 0)
        propose_contact(proposer, (Edit){EDIT_CONTACT, .contact = site});
    if (in_the_way > 1)
        return;
    int32_t terminal = terminal_under(&editor->baseline.terminals, site);
    for (int32_t i = 0; i < LENGTH(editor->contacts); i++) {
        ContactGroup connection = editor->connections[i];
        if (connection.terminal == terminal && !rects_equal(editor->contacts[i], site) &&
            (in_the_way ? i == nearest : connections_count(editor->connections, connection) == 1))
            propose_contact(proposer, (Edit){EDIT_MOVE, {0}, site, editor->contacts[i]});
    }
}

static void propose_contacts(Proposer *proposer, Role landing) {
    Rect *sites = contact_sites(&proposer->editor->baseline, landing, proposer->step);
    foreach (site, sites)
        propose_at(proposer, *site);
    arrfree(sites);
}

Edit *editor_candidates(Editor *editor, unsigned kinds) {
    if (editor->baseline.metal_ban)
        return NULL;
    const Rules *rules = editor->baseline.rules;
    int32_t width = snapped_up(rules->metal_width, rules->edit_grid);
    Proposer proposer = {.editor = editor,
                         .rules = rules,
                         .kinds = editor->baseline.contact_ban ? kinds & METAL_EDITS : kinds,
                         .width = width,
                         .step = snapped_up((width + 1) / 2, rules->edit_grid)};
    if (wants(&proposer, EDIT_ISLAND))
        propose_islands(&proposer);
    if (wants(&proposer, EDIT_TAB) || wants(&proposer, EDIT_GROW))
        propose_growth(&proposer);
    if (wants(&proposer, EDIT_CONTACT) || wants(&proposer, EDIT_MOVE)) {
        propose_contacts(&proposer, ROLE_ACTIVE);
        propose_contacts(&proposer, ROLE_POLY);
    }
    foreach (contact, editor->contacts)
        propose(&proposer, (Edit){EDIT_DROP, .removed = *contact});
    return proposer.found;
}
