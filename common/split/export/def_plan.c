#include "split/export/def_plan.h"

#include "split/design/canonical.h"

enum { USUAL_UNITS = 2000 };

static int compare_rects(const void *a, const void *b) {
    return rect_order(*(const Rect *)a, *(const Rect *)b);
}

static int compare_rules(const void *a, const void *b) {
    const WidthRule *first = a, *second = b;
    int order = COMPARE(first->layer, second->layer);
    return order ? order : COMPARE(first->width, second->width);
}

static Rect pad_of(const VirtualPin *pin) {
    return rect_moved(pin->pad, (Point){-pin->at.x, -pin->at.y});
}

static bool patches_are_on_grid(const Design *design, Span span, int32_t grid) {
    bool is_on = true;
    foreach (patch, design->patches, span)
        is_on &= rect_fits_grid(patch->rect, grid);
    return is_on;
}

static bool wire_is_on_grid(const Design *design, const Wire *wire, int32_t grid) {
    int32_t half = wire->width / 2;
    return rect_fits_grid(wire->line, grid) &&
           (wire->width == design->layers[wire->layer].width || wire->width % grid == 0) &&
           (wire->reach_low == half || wire->reach_low % grid == 0) &&
           (wire->reach_high == half || wire->reach_high % grid == 0);
}

static bool wiring_is_on_grid(const Design *design, int32_t grid) {
    bool is_on = true;
    foreach (wire, design->wires)
        is_on &= wire_is_on_grid(design, wire, grid);
    foreach (via, design->vias)
        is_on &= rect_fits_grid(rect_at(via->at), grid);
    foreach (via, design->supply_vias)
        is_on &= rect_fits_grid(rect_at(via->at), grid);
    foreach (pin, design->virtual_pins)
        is_on &= !virtual_pin_is_via(pin) ||
                 (rect_fits_grid(pin->pad, grid) && rect_fits_grid(pad_of(pin), grid));
    return is_on;
}

// Vias' shapes come from the LEF, which may be finer than the DEF was.
static bool design_is_on_grid(const Design *design, int32_t grid) {
    bool is_on = rect_fits_grid(design->die, grid) && wiring_is_on_grid(design, grid);
    foreach (cell, design->cells)
        is_on &= rect_fits_grid((Rect){cell->box.x0, cell->box.y0}, grid);
    foreach (pin, design->pins)
        is_on &= patches_are_on_grid(design, pin->shapes, grid);
    foreach (fragment, design->fragments)
        is_on &= patches_are_on_grid(design, fragment->patches, grid);
    foreach (kind, design->via_kinds)
        is_on &= patches_are_on_grid(design, kind->shapes, grid);
    foreach (supply, design->supplies)
        is_on &= patches_are_on_grid(design, supply->patches, grid) &&
                 patches_are_on_grid(design, supply->port_shapes, grid);
    return is_on;
}

// The first DEF's own units are not asked, as its BEOL may have been what needed them.
static int32_t scale_for(const Design *design) {
    int32_t finest = common_divisor(design->units, design->lef_units);
    int32_t scale = design->units / common_divisor(finest, USUAL_UNITS);
    return design_is_on_grid(design, scale) ? scale : design->units / finest;
}

DefPlan def_plan(const Design *design) {
    DefPlan plan = {scale_for(design)};
    foreach (pin, design->virtual_pins)
        if (virtual_pin_is_via(pin))
            arrput(plan.pads, pad_of(pin));
    foreach (wire, design->wires)
        if (wire->width != design->layers[wire->layer].width)
            arrput(plan.rules, ((WidthRule){wire->layer, wire->width}));
    canonical_items(plan.pads, sizeof *plan.pads, 0, compare_rects, NULL);
    canonical_items(plan.rules, sizeof *plan.rules, 0, compare_rules, NULL);
    return plan;
}

void def_plan_free(DefPlan *plan) {
    arrfree(plan->pads);
    arrfree(plan->rules);
}

int32_t def_plan_pad(const DefPlan *plan, const VirtualPin *pin) {
    Rect pad = pad_of(pin);
    const Rect *found = bsearch(&pad, plan->pads, arrlenu(plan->pads), sizeof pad, compare_rects);
    return (int32_t)(found - plan->pads);
}

int32_t def_plan_rule(const DefPlan *plan, const Wire *wire) {
    WidthRule rule = {wire->layer, wire->width};
    const WidthRule *found =
        bsearch(&rule, plan->rules, arrlenu(plan->rules), sizeof rule, compare_rules);
    return (int32_t)(found - plan->rules);
}
