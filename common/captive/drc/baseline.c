#include "captive/drc/baseline.h"

#include "base/array.h"
#include "geom/cover.h"

static ViolationKind ban_on(const Rules *rules, const Cell *cell, Role role) {
    if (rules_lack(rules, role))
        return VIOLATION_NO_RULES;
    return *cell->frozen ? VIOLATION_FROZEN : NO_VIOLATION;
}

Baseline baseline_of(const Rules *rules, const Cell *cell) {
    Baseline baseline = {.rules = rules,
                         .cell = cell,
                         .metal_ban = ban_on(rules, cell, ROLE_METAL),
                         .contact_ban = ban_on(rules, cell, ROLE_CONTACT)};
    if (baseline.metal_ban)
        return baseline;
    baseline.metal = cell_rects(cell, rules->layer_of[ROLE_METAL]);
    baseline.contacts = cell_rects(cell, rules->layer_of[ROLE_CONTACT]);
    baseline.active = cell_rects(cell, rules->layer_of[ROLE_ACTIVE]);
    baseline.poly = cell_rects(cell, rules->layer_of[ROLE_POLY]);
    // A contact that is drawn twice counts once.
    for (int32_t i = LENGTH(baseline.contacts) - 1; i > 0; i--)
        if (rects_find(baseline.contacts, baseline.contacts[i]) < i)
            arrdel(baseline.contacts, i);
    baseline.terminals = terminals_of(rules, cell);
    baseline.nets = connectivity_find(&baseline.terminals, baseline.metal, baseline.contacts);
    MetalChecker checker = {cell->outline};
    metal_rules_check(&checker, rules, baseline.metal);
    baseline.known = checker.markers;
    checker.markers = NULL;
    metal_checker_free(&checker);
    return baseline;
}

void baseline_free(Baseline *baseline) {
    arrfree(baseline->metal);
    arrfree(baseline->contacts);
    arrfree(baseline->active);
    arrfree(baseline->poly);
    arrfree(baseline->known);
    arrfree(baseline->nets);
    terminals_free(&baseline->terminals);
}
