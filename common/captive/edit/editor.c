#include "captive/edit/editor.h"

#include "base/array.h"
#include "captive/drc/pad.h"
#include "geom/cover.h"

// In place of a net: new shapes touch nothing of the cell's own, or two of its nets.
enum { FLOATING = -1, SHORTED = -2 };

EditBudget edit_budget_default(void) {
    EditBudget budget = {.metal_share = 0.2, .contacts_kept = 0.5};
    for (EditKind kind = 0; kind < EDIT_KINDS; kind++)
        budget.most[kind] = EDIT_LIMIT;
    return budget;
}

EditBudget edit_budget_unlimited(void) {
    EditBudget budget = edit_budget_default();
    budget.metal_share = 1;
    budget.contacts_kept = 0;
    return budget;
}

static ContactGroup connection_of(const Editor *editor, Rect contact) {
    ContactGroup connection = {terminal_under(&editor->baseline.terminals, contact), -1};
    for (int32_t i = 0; i < LENGTH(editor->metal) && connection.metal < 0; i++)
        if (rects_overlap(editor->metal[i], contact))
            connection.metal = editor->pieces[i];
    return connection;
}

static void find_connections(const Editor *editor, const Rect *contacts,
                             ContactGroup **connections) {
    CLEAR(*connections);
    foreach (contact, contacts)
        arrput(*connections, connection_of(editor, *contact));
}

static void refresh(Editor *editor) {
    arrfree(editor->pieces);
    arrfree(editor->nets);
    editor->pieces = cover_pieces(editor->metal);
    editor->nets = connectivity_find(&editor->baseline.terminals, editor->metal, editor->contacts);
    pin_access_update(editor->pins, &editor->baseline, editor->metal, editor->nets);
    find_connections(editor, editor->contacts, &editor->connections);
    find_connections(editor, editor->baseline.contacts, &editor->stock_connections);
}

static double new_area(Editor *editor, Rect metal) {
    CLEAR(editor->scratch);
    cover_subtract(metal, editor->metal, &editor->scratch);
    double area = 0;
    foreach (part, editor->scratch)
        area += rect_area(*part);
    return area;
}

// Folds in the nets of those of rects[from..to) that `part` touches. They are nodes from `base` on.
static int32_t meet(const Editor *editor, int32_t net, Rect part, const Rect *rects, int32_t from,
                    int32_t to, int32_t base) {
    int32_t own_nodes = LENGTH(editor->baseline.terminals.rects) + LENGTH(editor->baseline.metal);
    for (int32_t i = from; i < to; i++)
        if (rects_touch(part, rects[i]) && editor->nets[base + i] < own_nodes)
            net =
                net == FLOATING || net == editor->nets[base + i] ? editor->nets[base + i] : SHORTED;
    return net;
}

// The one net that the edit's new shapes touch, or FLOATING, or SHORTED.
static int32_t net_touched(const Editor *editor, const Edit *edit) {
    const Terminals *terminals = &editor->baseline.terminals;
    int32_t first_metal = LENGTH(terminals->rects), metal_count = LENGTH(editor->metal);
    int32_t net = FLOATING;
    if (edit_has(edit->metal)) {
        net = meet(editor, net, edit->metal, editor->metal, 0, metal_count, first_metal);
        net = meet(editor, net, edit->metal, terminals->rects, terminals->below, first_metal, 0);
        net = meet(editor, net, edit->metal, editor->contacts, 0, LENGTH(editor->contacts),
                   first_metal + metal_count);
    }
    if (edit_has(edit->contact)) {
        net = meet(editor, net, edit->contact, editor->metal, 0, metal_count, first_metal);
        net = meet(editor, net, edit->contact, terminals->rects, 0, terminals->below, 0);
    }
    return net;
}

// The caller refreshes the editor afterwards.
static void add_shapes(Editor *editor, const Edit *edit) {
    arrput(editor->edits, *edit);
    editor->made[edit->kind]++;
    int32_t removed = edit_has(edit->removed) ? rects_find(editor->contacts, edit->removed) : -1;
    if (removed >= 0)
        arrdel(editor->contacts, removed);
    if (edit_has(edit->contact))
        arrput(editor->contacts, edit->contact);
    if (edit_has(edit->metal)) {
        editor->metal_added += new_area(editor, edit->metal);
        arrput(editor->metal, edit->metal);
    }
}

Editor *editor_new(const Rules *rules, const Cell *cell, const Edit *edits, EditBudget budget) {
    Editor *editor = NEW(Editor, 1);
    editor->cell = cell_redrawn(rules, cell, edits);
    editor->rules = *rules;
    if (redrawing_length(edits) || budget.is_wire_wide)
        editor->rules.metal_width = rules_wire_width(rules);
    editor->baseline = baseline_of(&editor->rules, &editor->cell);
    editor->budget = budget;
    editor->metal = rects_copy(editor->baseline.metal);
    editor->contacts = rects_copy(editor->baseline.contacts);
    editor->checker.outline = cell->outline;
    editor->pins = pin_access_new(&editor->baseline);
    foreach (edit, edits)
        if (edit_redraws(edit))
            arrput(editor->edits, *edit);
        else
            add_shapes(editor, edit);
    refresh(editor);
    return editor;
}

void editor_free(Editor *editor) {
    baseline_free(&editor->baseline);
    cell_free(&editor->cell);
    arrfree(editor->edits);
    arrfree(editor->metal);
    arrfree(editor->contacts);
    arrfree(editor->pieces);
    arrfree(editor->nets);
    arrfree(editor->connections);
    arrfree(editor->stock_connections);
    pin_access_free(editor->pins);
    metal_checker_free(&editor->checker);
    arrfree(editor->scratch);
    free(editor);
}

int32_t connections_count(const ContactGroup *connections, ContactGroup connection) {
    int32_t count = 0;
    foreach (other, connections)
        count += connections_equal(*other, connection);
    return count;
}

bool edit_serves(const Editor *editor, const Edit *edit, ContactGroup connection) {
    if (!edit_has(edit->contact) ||
        terminal_under(&editor->baseline.terminals, edit->contact) != connection.terminal)
        return false;
    bool padded = edit_has(edit->metal) && rects_overlap(edit->metal, edit->contact);
    for (int32_t i = 0; i < LENGTH(editor->metal); i++)
        if (editor->pieces[i] == connection.metal &&
            (rects_overlap(editor->metal[i], edit->contact) ||
             (padded && rects_touch(editor->metal[i], edit->metal))))
            return true;
    return false;
}

// While every connection keeps a contact, no net can fall apart.
static ViolationKind test_removal(const Editor *editor, const Edit *edit) {
    int32_t index = rects_find(editor->contacts, edit->removed);
    foreach (made, editor->edits)
        if (rects_equal(made->removed, edit->removed))
            return VIOLATION_NO_SUCH_CONTACT;
    ContactGroup connection = editor->connections[index];
    bool replaced = edit_serves(editor, edit, connection);
    int32_t left = connections_count(editor->connections, connection) - 1 + replaced;
    if (left == 0 || (edit_has(edit->contact) && !replaced))
        return VIOLATION_CONNECTIVITY;
    int32_t stock = connections_count(editor->stock_connections, connection);
    return left < stock * editor->budget.contacts_kept - 1e-9 ? VIOLATION_CONTACTS_KEPT
                                                              : NO_VIOLATION;
}

static ViolationKind test_budget(Editor *editor, const Edit *edit) {
    if (editor->made[edit->kind] >= editor->budget.most[edit->kind] ||
        LENGTH(editor->edits) >= EDIT_LIMIT)
        return VIOLATION_BUDGET;
    double room = editor->budget.metal_share * rect_area(editor->baseline.cell->outline) -
                  editor->metal_added;
    return edit_has(edit->metal) && rect_area(edit->metal) > room &&
                   new_area(editor, edit->metal) > MAX(room, 0)
               ? VIOLATION_BUDGET
               : NO_VIOLATION;
}

static ViolationKind test_new_contact(Editor *editor, const Edit *edit) {
    const Baseline *baseline = &editor->baseline;
    CLEAR(editor->scratch);
    foreach (contact, editor->contacts)
        if (!rects_equal(*contact, edit->removed))
            arrput(editor->scratch, *contact);
    ViolationKind violation =
        check_new_contact(baseline, edit->contact, editor->metal, editor->scratch);
    if (violation)
        return violation;
    arrput(editor->scratch, edit->contact);
    Rect changed = edit_has(edit->metal) ? rect_hull(edit->metal, edit->contact) : edit->contact;
    return check_line_ends(baseline, editor->metal, editor->scratch, changed).rule;
}

// The edit's metal is at the end of editor->metal meanwhile.
static ViolationKind test_shapes(Editor *editor, const Edit *edit) {
    ViolationKind violation =
        edit_has(edit->contact) ? test_new_contact(editor, edit) : NO_VIOLATION;
    if (violation || !edit_has(edit->metal))
        return violation;
    violation = metal_rules_check_near(&editor->checker, editor->baseline.rules, editor->metal,
                                       edit->metal, editor->baseline.known)
                    .rule;
    if (violation || edit_has(edit->contact))
        return violation;
    return check_line_ends(&editor->baseline, editor->metal, editor->contacts, edit->metal).rule;
}

ViolationKind editor_test(Editor *editor, const Edit *edit) {
    const Rules *rules = editor->baseline.rules;
    ViolationKind violation = check_placement(&editor->baseline, edit);
    if (violation)
        return violation;
    int32_t net = net_touched(editor, edit);
    if (net == SHORTED)
        return VIOLATION_CONNECTIVITY;
    violation = edit_has(edit->removed) ? test_removal(editor, edit) : NO_VIOLATION;
    violation = violation ? violation : test_budget(editor, edit);
    if (violation || !edit_has(edit->metal))
        return violation ? violation : test_shapes(editor, edit);
    if (rect_area(edit->metal) < rules->metal_area && !cover_touches(editor->metal, edit->metal))
        return VIOLATION_METAL_AREA;
    arrput(editor->metal, edit->metal);
    violation = test_shapes(editor, edit);
    (void)arrpop(editor->metal);
    if (!violation && !pin_access_survives(editor->pins, rules, edit->metal, net))
        return VIOLATION_PIN_ACCESS;
    return violation;
}

ViolationKind editor_apply(Editor *editor, const Edit *edit) {
    ViolationKind violation = editor_test(editor, edit);
    if (violation)
        return violation;
    add_shapes(editor, edit);
    refresh(editor);
    return NO_VIOLATION;
}
