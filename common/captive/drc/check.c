#include "captive/drc/check.h"

#include "base/array.h"
#include "captive/drc/pin_access.h"
#include "geom/cover.h"

static bool is_on_grid(Rect rect, int32_t grid) {
    return !(rect.x0 % grid || rect.y0 % grid || rect.x1 % grid || rect.y1 % grid);
}

// Metal may reach into the margin where there is metal already, as on a power rail.
static bool keeps_margin(const Baseline *baseline, Rect metal) {
    Rect inner = rect_grown(baseline->cell->outline, -baseline->rules->metal_margin);
    if (rect_holds(inner, metal))
        return true;
    Rect *added = NULL;
    cover_subtract(metal, baseline->metal, &added);
    bool keeps = true;
    foreach (part, added)
        keeps &= rect_holds(inner, *part);
    arrfree(added);
    return keeps;
}

static ViolationKind check_landing(const Baseline *baseline, Rect contact) {
    const Rules *rules = baseline->rules;
    if (contact.x1 - contact.x0 != rules->contact_size ||
        contact.y1 - contact.y0 != rules->contact_size)
        return VIOLATION_CONTACT_SIZE;
    if (!rect_holds(rect_grown(baseline->cell->outline, -rules->contact_margin), contact))
        return VIOLATION_MARGIN;
    Rect surround = rect_grown(contact, rules->contact_inside);
    if (cover_holds(baseline->poly, surround))
        return cover_overlaps(baseline->active, contact) ? VIOLATION_CONTACT_ON_GATE : NO_VIOLATION;
    if (!cover_holds(baseline->active, surround))
        return VIOLATION_CONTACT_INSIDE;
    if (cover_overlaps(baseline->poly, contact))
        return VIOLATION_CONTACT_ON_GATE;
    return cover_closer(baseline->poly, contact, MAX(1, rules->contact_to_poly))
               ? VIOLATION_CONTACT_TO_POLY
               : NO_VIOLATION;
}

ViolationKind check_placement(const Baseline *baseline, const Edit *edit) {
    if (baseline->metal_ban)
        return baseline->metal_ban;
    if (baseline->contact_ban && (edit_has(edit->contact) || edit_has(edit->removed)))
        return baseline->contact_ban;
    int32_t grid = baseline->rules->grid;
    if (!is_on_grid(edit->metal, grid) || !is_on_grid(edit->contact, grid))
        return VIOLATION_OFF_GRID;
    if (edit_has(edit->metal) && !keeps_margin(baseline, edit->metal))
        return VIOLATION_MARGIN;
    if (edit_has(edit->removed) && rects_find(baseline->contacts, edit->removed) < 0)
        return VIOLATION_NO_SUCH_CONTACT;
    return edit_has(edit->contact) ? check_landing(baseline, edit->contact) : NO_VIOLATION;
}

ViolationKind check_new_contact(const Rules *rules, Rect contact, const Rect *metal,
                                const Rect *other_contacts) {
    if (cover_closer(other_contacts, contact, rules->contact_space))
        return VIOLATION_CONTACT_SPACE;
    bool padded = cover_holds(metal, rect_stretched(contact, rules->contact_overhang, 0)) ||
                  cover_holds(metal, rect_stretched(contact, 0, rules->contact_overhang));
    return padded ? NO_VIOLATION : VIOLATION_CONTACT_OVERHANG;
}

static Rect place_of(const Edit *edit) {
    if (edit_has(edit->contact))
        return edit->contact;
    return edit_has(edit->metal) ? edit->metal : edit->removed;
}

// The edited layers, in which the unedited metal comes first.
typedef struct {
    const Baseline *baseline;
    Rect *metal, *contacts;
    int32_t *nets;
} Edited;

static Marker check_contacts(const Edited *edited, const Edit *edits) {
    foreach (edit, edits) {
        if (!edit_has(edit->contact))
            continue;
        Rect *others = rects_copy(edited->contacts);
        int32_t own = rects_find(others, edit->contact);
        arrdelswap(others, own);
        ViolationKind violation =
            check_new_contact(edited->baseline->rules, edit->contact, edited->metal, others);
        arrfree(others);
        if (violation)
            return (Marker){violation, edit->contact};
    }
    return (Marker){0};
}

// Only a piece that is all new can have become too small.
static Marker check_areas(const Edited *edited) {
    int32_t *pieces = cover_pieces(edited->metal);
    Marker fault = {0};
    for (int32_t first = LENGTH(edited->baseline->metal); first < LENGTH(pieces); first++) {
        Rect *piece = NULL;
        for (int32_t i = first; i < LENGTH(pieces); i++)
            if (pieces[i] == first)
                arrput(piece, edited->metal[i]);
        if (piece && cover_area(piece) < edited->baseline->rules->metal_area)
            fault = (Marker){VIOLATION_METAL_AREA, *piece};
        arrfree(piece);
    }
    arrfree(pieces);
    return fault;
}

static Marker check_metal(const Edited *edited) {
    MetalChecker checker = {edited->baseline->cell->outline};
    metal_rules_check(&checker, edited->baseline->rules, edited->metal);
    Marker fault = first_new_marker(checker.markers, edited->baseline->known);
    metal_checker_free(&checker);
    return fault.rule ? fault : check_areas(edited);
}

// The cell's own metal counts as a terminal: in a LEF abstract nothing else tells nets apart.
static Marker check_connectivity(const Edited *edited) {
    const Baseline *baseline = edited->baseline;
    int32_t terminals = LENGTH(baseline->terminals.rects);
    Marker fault = {0};
    for (int32_t node = 0; node < terminals + LENGTH(baseline->metal) && !fault.rule; node++)
        if (edited->nets[node] != baseline->nets[node])
            fault = (Marker){VIOLATION_CONNECTIVITY, node < terminals
                                                         ? baseline->terminals.rects[node]
                                                         : baseline->metal[node - terminals]};
    return fault;
}

static Marker check_pin_access(const Edited *edited) {
    PinAccess *pins = pin_access_new(edited->baseline);
    pin_access_update(pins, edited->baseline, edited->metal, edited->nets);
    Marker fault = {0};
    foreach (pin, pins)
        if (LENGTH(pin->free) == 0)
            fault = (Marker){VIOLATION_PIN_ACCESS, *pin->landings};
    pin_access_free(pins);
    return fault;
}

static Marker check_whole(const Baseline *baseline, const Edit *edits) {
    foreach (edit, edits)
        if (check_placement(baseline, edit))
            return (Marker){check_placement(baseline, edit), place_of(edit)};
    const Rules *rules = baseline->rules;
    Edited edited = {baseline,
                     edited_rects(rules, baseline->cell, edits, rules->layer_of[ROLE_METAL]),
                     edited_rects(rules, baseline->cell, edits, rules->layer_of[ROLE_CONTACT])};
    edited.nets = connectivity_find(&baseline->terminals, edited.metal, edited.contacts);
    Marker fault = check_connectivity(&edited);
    if (!fault.rule)
        fault = check_contacts(&edited, edits);
    if (!fault.rule)
        fault = check_metal(&edited);
    if (!fault.rule)
        fault = check_pin_access(&edited);
    arrfree(edited.nets);
    arrfree(edited.metal);
    arrfree(edited.contacts);
    return fault;
}

Marker check_edits(const Rules *rules, const Cell *cell, const Edit *edits) {
    if (LENGTH(edits) == 0)
        return (Marker){0};
    Baseline baseline = baseline_of(rules, cell);
    Marker fault = check_whole(&baseline, edits);
    baseline_free(&baseline);
    return fault;
}
