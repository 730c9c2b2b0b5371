#include "captive/drc/check.h"

#include "base/array.h"
#include "captive/drc/landing.h"
#include "captive/drc/pad.h"
#include "captive/drc/pin_access.h"
#include "geom/cover.h"

static ViolationKind check_shapes(const Baseline *baseline, const Edit *edit) {
    if (baseline->metal_ban)
        return baseline->metal_ban;
    if (baseline->contact_ban && (edit_has(edit->contact) || edit_has(edit->removed)))
        return baseline->contact_ban;
    int32_t grid = baseline->rules->grid;
    if (!rect_fits_grid(edit->metal, grid) || !rect_fits_grid(edit->contact, grid))
        return VIOLATION_OFF_GRID;
    ViolationKind violation =
        edit_has(edit->metal) ? check_metal_landing(baseline, edit->metal) : NO_VIOLATION;
    if (!violation && !edit_redraws(edit) && edit_has(edit->removed) &&
        rects_find(baseline->contacts, edit->removed) < 0)
        violation = VIOLATION_NO_SUCH_CONTACT;
    if (!violation && edit_has(edit->contact))
        violation = check_contact_landing(baseline, edit->contact);
    return violation;
}

ViolationKind check_placement(const Baseline *baseline, const Edit *edit) {
    return edit_redraws(edit) ? VIOLATION_METAL_REMOVED : check_shapes(baseline, edit);
}

ViolationKind check_new_contact(const Baseline *baseline, Rect contact, const Rect *metal,
                                const Rect *other_contacts) {
    if (cover_closer(other_contacts, contact, baseline->rules->contact_space))
        return VIOLATION_CONTACT_SPACE;
    return is_padded(baseline, metal, contact) ? NO_VIOLATION : VIOLATION_CONTACT_OVERHANG;
}

static Rect place_of(const Edit *edit) {
    if (edit_has(edit->contact))
        return edit->contact;
    return edit_has(edit->metal) ? edit->metal : edit->removed;
}

// The edited layers.
typedef struct {
    const Baseline *baseline;
    Rect *metal, *contacts;
    int32_t *nets;
    int32_t kept; // how many rects at the start of `metal` are the whole of the unedited metal
} Edited;

static Marker check_contacts(const Edited *edited, const Edit *edits, Span which) {
    foreach (edit, edits, which) {
        int32_t own = rects_find(edited->contacts, edit->contact);
        if (own < 0)
            continue;
        Rect *others = rects_copy(edited->contacts);
        arrdelswap(others, own);
        ViolationKind violation =
            check_new_contact(edited->baseline, edit->contact, edited->metal, others);
        arrfree(others);
        if (violation)
            return (Marker){violation, edit->contact};
    }
    return check_line_ends(edited->baseline, edited->metal, edited->contacts, EVERYWHERE);
}

// Only a piece that is all new can have become too small.
static Marker check_areas(const Edited *edited) {
    int32_t *pieces = cover_pieces(edited->metal);
    Marker fault = {0};
    for (int32_t first = edited->kept; first < LENGTH(pieces); first++) {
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
    edited.kept = LENGTH(baseline->metal);
    Marker fault = check_connectivity(&edited);
    if (!fault.rule)
        fault = check_contacts(&edited, edits, SPAN_SINCE(edits, 0));
    if (!fault.rule)
        fault = check_metal(&edited);
    if (!fault.rule)
        fault = check_pin_access(&edited);
    arrfree(edited.nets);
    arrfree(edited.metal);
    arrfree(edited.contacts);
    return fault;
}

static Marker check_redrawing_edit(const Baseline *baseline, const Rect *metal, const Edit *edit) {
    const Rules *rules = baseline->rules;
    Edit shapes = *edit;
    if (edit->kind != EDIT_DRAW)
        shapes = (Edit){EDIT_ERASE, .removed = edit->removed};
    ViolationKind violation = baseline->contact_ban;
    violation = violation ? violation : check_shapes(baseline, &shapes);
    if (!violation && edit->kind == EDIT_LABEL &&
        !(cover_holds(metal, edit->metal) &&
          (cover_holds(baseline->rails, edit->metal) ||
           is_via_site(rules, baseline->cell->outline, edit->metal))))
        violation = VIOLATION_PIN_ACCESS;
    return (Marker){violation, place_of(edit)};
}

// What is lost must lie strictly within the outline and off the rails; what is left, on the grid.
static Marker check_lost_metal(const Edited *edited) {
    const Baseline *baseline = edited->baseline;
    Rect *lost = NULL;
    foreach (rect, baseline->metal)
        cover_subtract(*rect, edited->metal, &lost);
    Marker fault = {0};
    foreach (rect, lost)
        if (!rect_holds(rect_grown(baseline->cell->outline, -1), *rect) ||
            cover_overlaps(baseline->rails, *rect))
            fault = (Marker){VIOLATION_RAIL, *rect};
        else if (!rect_fits_grid(*rect, baseline->rules->grid))
            fault = (Marker){VIOLATION_OFF_GRID, *rect};
    foreach (contact, edited->contacts)
        if (!is_padded(baseline, edited->metal, *contact) &&
            (cover_closer(lost, *contact, baseline->rules->pad.opposite + 1) ||
             is_padded(baseline, baseline->metal, *contact)))
            fault = (Marker){VIOLATION_CONTACT_OVERHANG, *contact};
    arrfree(lost);
    return fault;
}

// A new array of nets. Labels of one name are not joined, or they could hide an open; the rails
// count as terminals.
static int32_t *nets_by_wiring(const Baseline *baseline, const PinLabel *labels, const Rect *metal,
                               const Rect *contacts) {
    Terminals terminals = baseline->terminals;
    terminals.rects = NULL;
    terminals.pieces = NULL;
    for (int32_t i = 0; i < terminals.first_label; i++) {
        arrput(terminals.rects, baseline->terminals.rects[i]);
        arrput(terminals.pieces, baseline->terminals.pieces[i]);
    }
    foreach (label, labels)
        arrput(terminals.rects, rect_between(label->at, label->at));
    APPEND_ALL(terminals.rects, baseline->rails);
    for (int32_t i = terminals.first_label; i < LENGTH(terminals.rects); i++)
        arrput(terminals.pieces, i);
    int32_t *nets = connectivity_find(&terminals, metal, contacts);
    arrsetlen(nets, arrlenu(terminals.rects));
    terminals_free(&terminals);
    return nets;
}

static Marker check_same_circuit(const Edited *edited, const PinLabel *labels) {
    const Baseline *baseline = edited->baseline;
    int32_t *before =
        nets_by_wiring(baseline, baseline->cell->labels, baseline->metal, baseline->contacts);
    int32_t *after = nets_by_wiring(baseline, labels, edited->metal, edited->contacts);
    const Rect *terminals = baseline->terminals.rects;
    Marker fault = {0};
    for (int32_t i = 0; i < LENGTH(before) && !fault.rule; i++)
        if (before[i] != after[i])
            fault = (Marker){VIOLATION_CONNECTIVITY,
                             i < LENGTH(terminals) ? terminals[i] : baseline->cell->outline};
    foreach (label, baseline->cell->labels) {
        Point now = labels[label - baseline->cell->labels].at;
        if (cover_touches(baseline->metal, rect_between(label->at, label->at)) &&
            !cover_touches(edited->metal, rect_between(now, now)))
            fault = (Marker){VIOLATION_CONNECTIVITY, rect_between(now, now)};
    }
    arrfree(before);
    arrfree(after);
    return fault;
}

Marker check_redrawing(const Baseline *baseline, const Edit *edits) {
    const Rules *rules = baseline->rules;
    Cell cell = cell_redrawn(rules, baseline->cell, edits);
    Edited edited = {baseline, cell_rects(&cell, rules->layer_of[ROLE_METAL]),
                     cell_rects(&cell, rules->layer_of[ROLE_CONTACT])};
    Span redrawing = {0, redrawing_length(edits)};
    Marker fault = {0};
    foreach (edit, edits, redrawing)
        fault = fault.rule ? fault : check_redrawing_edit(baseline, edited.metal, edit);
    fault = fault.rule ? fault : check_lost_metal(&edited);
    fault = fault.rule ? fault : check_same_circuit(&edited, cell.labels);
    fault = fault.rule ? fault : check_contacts(&edited, edits, redrawing);
    fault = fault.rule ? fault : check_metal(&edited);
    arrfree(edited.metal);
    arrfree(edited.contacts);
    cell_free(&cell);
    return fault;
}

// The edits after a redrawing are judged against the redrawn cell.
static Marker check_after_redrawing(const Rules *rules, const Cell *cell, const Edit *edits) {
    Cell redrawn = cell_redrawn(rules, cell, edits);
    Edit *later = NULL;
    foreach (edit, edits, SPAN_SINCE(edits, redrawing_length(edits)))
        arrput(later, *edit);
    Marker fault = check_edits(rules, &redrawn, later);
    arrfree(later);
    cell_free(&redrawn);
    return fault;
}

Marker check_edits(const Rules *rules, const Cell *cell, const Edit *edits) {
    if (LENGTH(edits) == 0)
        return (Marker){0};
    Baseline baseline = baseline_of(rules, cell);
    bool redraws = edit_redraws(edits);
    Marker fault = redraws ? check_redrawing(&baseline, edits) : check_whole(&baseline, edits);
    baseline_free(&baseline);
    return fault.rule || !redraws ? fault : check_after_redrawing(rules, cell, edits);
}
