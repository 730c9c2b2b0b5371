#include "captive/library/edit.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "geom/cover.h"
#include "geom/edges.h"

const char *const EDIT_KIND_NAMES[EDIT_KINDS + 1] = {"island", "tab",   "grow", "contact", "move",
                                                     "drop",   "erase", "draw", "label",   NULL};

int32_t redrawing_length(const Edit *edits) {
    int32_t length = 0;
    while (length < LENGTH(edits) && edit_redraws(&edits[length]))
        length++;
    return length;
}

static Span redrawing_of(const Edit *edits) {
    return (Span){0, redrawing_length(edits)};
}

// Of the metal, or else the contacts.
static Rect *redrawn_rects(const Rect *stock, const Edit *edits, bool metal) {
    Rect *erased = NULL, *rects = NULL;
    foreach (edit, edits, redrawing_of(edits))
        if (edit->kind == EDIT_ERASE)
            arrput(erased, edit->removed);
    foreach (rect, stock)
        if (!cover_overlaps(erased, *rect))
            arrput(rects, *rect);
        else if (metal)
            cover_subtract(*rect, erased, &rects);
    foreach (edit, edits, redrawing_of(edits)) {
        Rect drawn = metal ? edit->metal : edit->contact;
        if (edit->kind == EDIT_DRAW && edit_has(drawn))
            arrput(rects, drawn);
    }
    arrfree(erased);
    return rects;
}

static Rect *rects_after_redrawing(const Rules *rules, const Cell *cell, const Edit *edits,
                                   Role role) {
    Rect *stock = cell_rects(cell, rules->layer_of[role]);
    Rect *rects = redrawn_rects(stock, edits, role == ROLE_METAL);
    arrfree(stock);
    return rects;
}

Point label_moved(const Edit *edits, Point at) {
    foreach (edit, edits, redrawing_of(edits))
        if (edit->kind == EDIT_LABEL && rects_equal(edit->removed, rect_between(at, at)))
            return rect_centre(edit->metal);
    return at;
}

Cell cell_redrawn(const Rules *rules, const Cell *cell, const Edit *edits) {
    Cell redrawn = *cell;
    redrawn.shapes = NULL;
    redrawn.labels = NULL;
    foreach (shape, cell->shapes)
        if (shape->layer != rules->layer_of[ROLE_METAL] &&
            shape->layer != rules->layer_of[ROLE_CONTACT])
            arrput(redrawn.shapes, *shape);
    for (Role role = ROLE_METAL; role <= ROLE_CONTACT; role++) {
        Rect *rects = rects_after_redrawing(rules, cell, edits, role);
        foreach (rect, rects)
            arrput(redrawn.shapes, ((Shape){rules->layer_of[role], *rect}));
        arrfree(rects);
    }
    foreach (label, cell->labels)
        arrput(redrawn.labels, ((PinLabel){label->name, label_moved(edits, label->at)}));
    return redrawn;
}

static void remove_within(Rect **rects, Rect removed) {
    for (int32_t i = LENGTH(*rects) - 1; i >= 0; i--)
        if (rect_holds(removed, (*rects)[i]))
            arrdel(*rects, i);
}

Rect *edited_rects(const Rules *rules, const Cell *cell, const Edit *edits, int32_t layer) {
    bool metal = layer == rules->layer_of[ROLE_METAL];
    if (!metal && layer != rules->layer_of[ROLE_CONTACT])
        return cell_rects(cell, layer);
    Rect *rects = rects_after_redrawing(rules, cell, edits, metal ? ROLE_METAL : ROLE_CONTACT);
    Span later = SPAN_SINCE(edits, redrawing_length(edits));
    foreach (edit, edits, later)
        if (!metal && edit_has(edit->removed))
            remove_within(&rects, edit->removed);
    foreach (edit, edits, later) {
        Rect added = metal ? edit->metal : edit->contact;
        if (edit_has(added))
            arrput(rects, added);
    }
    return rects;
}

static int32_t contacts_gained_by_redrawing(const Rules *rules, const Cell *cell,
                                            const Edit *edits) {
    Rect *before = cell_rects(cell, rules->layer_of[ROLE_CONTACT]);
    Rect *after = redrawn_rects(before, edits, false);
    int32_t gain = LENGTH(after) - LENGTH(before);
    arrfree(before);
    arrfree(after);
    return gain;
}

EditCost edits_cost(const Rules *rules, const Cell *cell, const Edit *edits) {
    EditCost cost = {0};
    if (LENGTH(edits) == 0)
        return cost;
    Rect *before = cell_rects(cell, rules->layer_of[ROLE_METAL]);
    Rect *after = edited_rects(rules, cell, edits, rules->layer_of[ROLE_METAL]);
    cost.metal_area = (cover_area(after) - cover_area(before)) / PM_PER_UM / PM_PER_UM;
    double edges = MAX(0, cover_perimeter(after) - cover_perimeter(before)) / PM_PER_UM;
    cost.capacitance = cost.metal_area * rules->area_capacitance + edges * rules->edge_capacitance;
    if (cost.metal_area > 0 && (rules->area_capacitance == 0 || rules->edge_capacitance == 0))
        cost.capacitance = NAN;
    int32_t gain = contacts_gained_by_redrawing(rules, cell, edits);
    cost.contacts_added = MAX(0, gain);
    cost.contacts_removed = MAX(0, -gain);
    for (int32_t i = redrawing_length(edits); i < LENGTH(edits); i++) {
        cost.contacts_added += edit_has(edits[i].contact) && !edit_has(edits[i].removed);
        cost.contacts_removed += edit_has(edits[i].removed) && !edit_has(edits[i].contact);
    }
    arrfree(before);
    arrfree(after);
    return cost;
}

Edit *edits_copy(const Edit *edits) {
    Edit *copy = NULL;
    APPEND_ALL(copy, edits);
    return copy;
}

bool edits_change_contacts(const Edit *edits) {
    for (int32_t i = 0; i < LENGTH(edits); i++)
        if (edit_has(edits[i].contact) || edit_has(edits[i].removed))
            return true;
    return false;
}

bool edits_equal(const Edit *a, const Edit *b) {
    return LENGTH(a) == LENGTH(b) && (!LENGTH(a) || memcmp(a, b, arrlenu(a) * sizeof *a) == 0);
}

void put_edit_cost(Writer *writer, EditCost cost) {
    put_real(writer, "metal_um2", cost.metal_area);
    if (!isnan(cost.capacitance))
        put_real(writer, "capacitance_af", cost.capacitance);
    put_integer(writer, "contacts_added", cost.contacts_added);
    put_integer(writer, "contacts_removed", cost.contacts_removed);
}
