#include "captive/library/edit.h"

#include <math.h>
#include <string.h>

#include "geom/cover.h"
#include "geom/edges.h"

const char *const EDIT_KIND_NAMES[EDIT_KINDS + 1] = {"island", "tab",  "grow", "contact",
                                                     "move",   "drop", NULL};

static void remove_within(Rect **rects, Rect removed) {
    for (int32_t i = LENGTH(*rects) - 1; i >= 0; i--)
        if (rect_holds(removed, (*rects)[i]))
            arrdel(*rects, i);
}

Rect *edited_rects(const Rules *rules, const Cell *cell, const Edit *edits, int32_t layer) {
    Rect *rects = cell_rects(cell, layer);
    bool metal = layer == rules->layer_of[ROLE_METAL];
    if (!metal && layer != rules->layer_of[ROLE_CONTACT])
        return rects;
    for (int32_t i = 0; i < LENGTH(edits) && !metal; i++)
        if (edit_has(edits[i].removed))
            remove_within(&rects, edits[i].removed);
    for (int32_t i = 0; i < LENGTH(edits); i++) {
        Rect added = metal ? edits[i].metal : edits[i].contact;
        if (edit_has(added))
            arrput(rects, added);
    }
    return rects;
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
    for (int32_t i = 0; i < LENGTH(edits); i++) {
        cost.contacts_added += edit_has(edits[i].contact) && !edit_has(edits[i].removed);
        cost.contacts_removed += edit_has(edits[i].removed) && !edit_has(edits[i].contact);
    }
    arrfree(before);
    arrfree(after);
    return cost;
}

Edit *edits_copy(const Edit *edits) {
    Edit *copy = NULL;
    for (int32_t i = 0; i < LENGTH(edits); i++)
        arrput(copy, edits[i]);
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
