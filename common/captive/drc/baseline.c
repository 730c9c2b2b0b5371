#include "captive/drc/baseline.h"

#include "base/array.h"
#include "geom/cover.h"

static ViolationKind ban_on(const Rules *rules, const Cell *cell, Role role) {
    if (rules_lack(rules, role))
        return VIOLATION_NO_RULES;
    return *cell->frozen ? VIOLATION_FROZEN : NO_VIOLATION;
}

static Rect *rails_of(const Rect *metal, Rect outline) {
    Rect *bare = NULL, *bands = NULL, *rails = NULL;
    Rect column = {outline.x0, -CELL_REACH, outline.x1, CELL_REACH};
    cover_subtract(column, metal, &bare);
    foreach (rect, bare)
        arrput(bands, ((Rect){column.x0, rect->y0, column.x1, rect->y1}));
    cover_subtract(column, bands, &rails);
    arrfree(bare);
    arrfree(bands);
    return rails;
}

// Takes over `rects`, and returns a new array of their parts outside the cover.
static Rect *parts_outside(Rect *rects, const Rect *cover) {
    Rect *parts = NULL;
    foreach (rect, rects)
        cover_subtract(*rect, cover, &parts);
    arrfree(rects);
    return parts;
}

static Rect *mix_rects(const Cell *cell, LayerMix mix) {
    Rect *rects = mix.count ? cell_rects(cell, mix.layers[0]) : NULL;
    for (int32_t i = 1; i < mix.count; i++) {
        Rect *layer = cell_rects(cell, mix.layers[i]);
        Rect *outside = parts_outside(rects_copy(rects), layer);
        rects = parts_outside(rects, mix.is_outside[i] ? layer : outside);
        arrfree(outside);
        arrfree(layer);
    }
    return rects;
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
    baseline.rails = rails_of(baseline.metal, cell->outline);
    foreach (rule, rules->layer_rules)
        arrput(baseline.cell_rules,
               ((CellRule){rule, mix_rects(cell, rule->on), mix_rects(cell, rule->other)}));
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
    arrfree(baseline->rails);
    foreach (local, baseline->cell_rules) {
        arrfree(local->on);
        arrfree(local->other);
    }
    arrfree(baseline->cell_rules);
    arrfree(baseline->known);
    arrfree(baseline->nets);
    terminals_free(&baseline->terminals);
}
