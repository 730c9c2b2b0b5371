#include "captive/drc/landing.h"

#include "base/array.h"

bool is_enclosed(const LayerRule *rule, const Rect *cover, Rect contact) {
    foreach (way, rule->ways, ((Span){0, rule->way_count}))
        if (cover_holds(cover, enclosure_round(contact, *way, false)) ||
            (way->opposite > way->all && cover_holds(cover, enclosure_round(contact, *way, true))))
            return true;
    return false;
}

static Rect within_margin(const Baseline *baseline, const LayerRule *rule) {
    return rect_stretched(baseline->cell->outline, -rule->margin.x, -rule->margin.y);
}

static ViolationKind check_rule(const Baseline *baseline, const CellRule *local, Rect shape) {
    const Rules *rules = baseline->rules;
    const LayerRule *rule = local->rule;
    if (rule_is_of_pad(rules, rule) || !cell_rule_applies(local, shape))
        return NO_VIOLATION;
    bool is_poly = mix_is_role(rules, rule->other, ROLE_POLY);
    if (rule->kind == RULE_MARGIN)
        return rect_holds(within_margin(baseline, rule), shape) ? NO_VIOLATION : VIOLATION_MARGIN;
    if (rule->kind == RULE_SPACE) {
        if (!cover_closer(local->other, shape, MAX(1, rule->distance)))
            return NO_VIOLATION;
        return is_poly && rule->subject == ROLE_CONTACT ? VIOLATION_CONTACT_TO_POLY
                                                        : VIOLATION_LAYER_SPACE;
    }
    if (is_enclosed(rule, local->other, shape))
        return NO_VIOLATION;
    return is_poly || mix_is_role(rules, rule->other, ROLE_ACTIVE) ? VIOLATION_CONTACT_INSIDE
                                                                   : VIOLATION_CONTACT_ENCLOSURE;
}

// Of several violations, the first in ViolationKind's order, whatever the order of the file.
static ViolationKind check_rules(const Baseline *baseline, Role subject, Rect shape) {
    ViolationKind first = NO_VIOLATION;
    foreach (local, baseline->cell_rules) {
        ViolationKind violation =
            local->rule->subject == subject ? check_rule(baseline, local, shape) : NO_VIOLATION;
        if (violation && (!first || violation < first))
            first = violation;
    }
    return first;
}

ViolationKind check_contact_landing(const Baseline *baseline, Rect contact) {
    int32_t size = baseline->rules->contact_size;
    if (contact.x1 - contact.x0 != size || contact.y1 - contact.y0 != size)
        return VIOLATION_CONTACT_SIZE;
    if (rects_find(baseline->contacts, contact) >= 0)
        return NO_VIOLATION;
    bool on_active = cover_overlaps(baseline->active, contact);
    if (on_active == cover_overlaps(baseline->poly, contact))
        return on_active ? VIOLATION_CONTACT_ON_GATE : VIOLATION_CONTACT_INSIDE;
    return check_rules(baseline, ROLE_CONTACT, contact);
}

static ViolationKind check_all_new(const Baseline *baseline, Rect metal) {
    if (!rect_holds(rect_grown(baseline->cell->outline, -baseline->rules->metal_margin), metal))
        return VIOLATION_MARGIN;
    return check_rules(baseline, ROLE_METAL, metal);
}

ViolationKind check_metal_landing(const Baseline *baseline, Rect metal) {
    if (!check_all_new(baseline, metal))
        return NO_VIOLATION;
    Rect *added = NULL;
    cover_subtract(metal, baseline->metal, &added);
    ViolationKind violation = NO_VIOLATION;
    foreach (part, added)
        violation = violation ? violation : check_all_new(baseline, *part);
    arrfree(added);
    return violation;
}

static void add_obstacles(const Baseline *baseline, const CellRule *local, bool is_standing,
                          Rect **obstacles) {
    const LayerRule *rule = local->rule;
    if (rule->kind == RULE_SPACE) {
        foreach (rect, local->other)
            arrput(*obstacles, rect_grown(*rect, rule->distance));
        return;
    }
    Rect *inner = NULL, *outside = NULL;
    arrput(inner, within_margin(baseline, rule));
    bool has_room = inner->x0 < inner->x1 && inner->y0 < inner->y1;
    cover_subtract(baseline->cell->outline,
                   rule->kind == RULE_ENCLOSE ? local->other : (has_room ? inner : NULL), &outside);
    foreach (rect, outside)
        arrput(*obstacles, enclosure_round(*rect, rule->ways[0], is_standing));
    arrfree(inner);
    arrfree(outside);
}

Rect *landing_obstacles(const Baseline *baseline, Role landing, bool is_standing) {
    const Rules *rules = baseline->rules;
    Rect *obstacles = rects_copy(landing == ROLE_POLY ? baseline->active : baseline->poly);
    foreach (local, baseline->cell_rules) {
        const LayerRule *rule = local->rule;
        if (rule->subject == ROLE_CONTACT && !rule_is_of_pad(rules, rule) &&
            (!rule->on.count || mix_is_role(rules, rule->on, landing)))
            add_obstacles(baseline, local, is_standing, &obstacles);
    }
    return obstacles;
}
