#include "captive/drc/pad.h"

#include "base/array.h"
#include "captive/drc/landing.h"

bool is_padded(const Baseline *baseline, const Rect *metal, Rect contact) {
    foreach (local, baseline->cell_rules)
        if (local->rule->kind == RULE_ENCLOSE && rule_is_of_pad(baseline->rules, local->rule) &&
            cell_rule_applies(local, contact) && !is_enclosed(local->rule, metal, contact))
            return false;
    return true;
}

static void offer_pad(const Baseline *baseline, Rect contact, Rect pad, Rect **pads) {
    Rect *alone = NULL;
    arrput(alone, pad);
    if (rects_find(*pads, pad) < 0 && is_padded(baseline, alone, contact))
        arrput(*pads, pad);
    arrfree(alone);
}

Rect *least_pads(const Baseline *baseline, Rect contact) {
    Rect *pads = NULL;
    offer_pad(baseline, contact, enclosure_round(contact, baseline->rules->pad, true), &pads);
    offer_pad(baseline, contact, enclosure_round(contact, baseline->rules->pad, false), &pads);
    foreach (rule, baseline->rules->layer_rules)
        if (rule_is_of_pad(baseline->rules, rule))
            foreach (way, rule->ways, ((Span){1, rule->way_count - 1})) {
                offer_pad(baseline, contact, enclosure_round(contact, *way, true), &pads);
                offer_pad(baseline, contact, enclosure_round(contact, *way, false), &pads);
            }
    return pads;
}

// Whether a side of one of the necks passes through the corner.
static bool bounds_neck(const Rect *necks, Rect corner, bool is_upright) {
    foreach (neck, necks)
        if (rects_touch(*neck, corner) &&
            (is_upright ? corner.x0 == neck->x0 || corner.x0 == neck->x1
                        : corner.y0 == neck->y0 || corner.y0 == neck->y1))
            return true;
    return false;
}

// A short edge ends a line if the edges at both its corners are sides of narrow metal. Decks count
// a step in such a wire, and the bottom of a notch between two, as well as the tip.
static bool is_line_end(const Boundary *boundary, Edge edge, Side side, int32_t width) {
    bool is_upright = side >= SIDE_BOTTOM;
    Side across = is_upright ? SIDE_LEFT : SIDE_BOTTOM;
    Boundary sides = {0};
    sides.facing[across] = boundary->facing[across];
    sides.facing[across ^ 1] = boundary->facing[across ^ 1];
    Rect *necks = NULL, line = edge_band(edge, side, 0, 0);
    boundary_necks(&sides, width + 1, &necks);
    bool is_end = bounds_neck(necks, (Rect){line.x0, line.y0, line.x0, line.y0}, is_upright) &&
                  bounds_neck(necks, (Rect){line.x1, line.y1, line.x1, line.y1}, is_upright);
    arrfree(necks);
    return is_end;
}

static bool is_unchanged(const Baseline *baseline, const Rect *metal, Rect window) {
    Rect *bare_before = NULL, *bare_now = NULL;
    cover_subtract(window, baseline->metal, &bare_before);
    cover_subtract(window, metal, &bare_now);
    bool same = covers_equal(bare_before, bare_now);
    arrfree(bare_before);
    arrfree(bare_now);
    return same;
}

// All that decides whether a line ends too near the contact.
static Rect surroundings(const LayerRule *rule, Rect contact) {
    return rect_grown(contact, rule->distance + 2 * rule->end_width + 2);
}

static Marker check_ends_at(const Baseline *baseline, const LayerRule *rule, const Rect *metal,
                            Rect contact) {
    Rect window = surroundings(rule, contact), *near = NULL;
    foreach (rect, metal)
        if (rects_touch(*rect, window))
            arrput(near, *rect);
    Boundary boundary = {0};
    boundary_find(&boundary, near, window);
    bool is_stock = rects_find(baseline->contacts, contact) >= 0;
    Marker fault = {0};
    for (Side side = 0; side < SIDES; side++)
        foreach (edge, boundary.facing[side]) {
            Rect band = edge_band(*edge, side, rule->distance, 0);
            if (edge->to - edge->from < rule->end_width && rects_overlap(band, contact) &&
                is_line_end(&boundary, *edge, side, rule->end_width) &&
                !(is_stock && is_unchanged(baseline, near, rect_grown(band, rule->end_width))))
                fault = (Marker){VIOLATION_LINE_END, band};
        }
    boundary_free(&boundary);
    arrfree(near);
    return fault;
}

Marker check_line_ends(const Baseline *baseline, const Rect *metal, const Rect *contacts,
                       Rect near) {
    Marker fault = {0};
    foreach (local, baseline->cell_rules) {
        if (local->rule->kind != RULE_LINE_END)
            continue;
        foreach (contact, contacts)
            if (!fault.rule && rects_touch(surroundings(local->rule, *contact), near) &&
                cell_rule_applies(local, *contact))
                fault = check_ends_at(baseline, local->rule, metal, *contact);
    }
    return fault;
}
