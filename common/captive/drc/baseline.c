#include "captive/drc/baseline.h"

#include "base/array.h"
#include "geom/cover.h"

static Verdict ban_on(const Rules *rules, const Cell *cell, Role role) {
    if (rules_lack(rules, role))
        return VERDICT_NO_RULES;
    return *cell->frozen ? VERDICT_FROZEN : VERDICT_LEGAL;
}

Baseline baseline_of(const Rules *rules, const Cell *cell) {
    Baseline baseline = {rules, cell, ban_on(rules, cell, ROLE_METAL),
                         ban_on(rules, cell, ROLE_CONTACT)};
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
    baseline.nets = nets_find(&baseline.terminals, baseline.metal, baseline.contacts);
    MarkerSearch search = {cell->outline};
    metal_markers(&search, rules, baseline.metal);
    baseline.known = search.markers;
    search.markers = NULL;
    marker_search_free(&search);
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
