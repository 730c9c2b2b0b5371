#include "split/def_plan.h"

#include "split/canonical.h"

static int compare_rects(const void *a, const void *b) {
    return rect_order(*(const Rect *)a, *(const Rect *)b);
}

static int compare_widths(const void *a, const void *b) {
    return COMPARE(*(const int32_t *)a, *(const int32_t *)b);
}

static Rect pad_of(const VirtualPin *pin) {
    return rect_moved(pin->pad, (Point){-pin->at.x, -pin->at.y});
}

static bool is_on_grid(Rect rect, int32_t grid) {
    return !(rect.x0 % grid || rect.y0 % grid || rect.x1 % grid || rect.y1 % grid);
}

static bool patches_are_on_grid(const Design *design, Span span, int32_t grid) {
    bool is_on = true;
    foreach (patch, design->patches, span)
        is_on &= is_on_grid(patch->rect, grid);
    return is_on;
}

static bool wire_is_on_grid(const Design *design, const Wire *wire, int32_t grid) {
    int32_t half = wire->width / 2;
    return is_on_grid(wire->line, grid) &&
           (wire->width == design->layers[wire->layer].width || wire->width % grid == 0) &&
           (wire->reach_low == half || wire->reach_low % grid == 0) &&
           (wire->reach_high == half || wire->reach_high % grid == 0);
}

static bool wiring_is_on_grid(const Design *design, int32_t grid) {
    bool is_on = true;
    foreach (wire, design->wires)
        is_on &= wire_is_on_grid(design, wire, grid);
    foreach (via, design->vias)
        is_on &= is_on_grid(rect_between(via->at, via->at), grid);
    foreach (via, design->supply_vias)
        is_on &= is_on_grid(rect_between(via->at, via->at), grid);
    foreach (pin, design->virtual_pins)
        is_on &= !virtual_pin_is_via(pin) ||
                 (is_on_grid(pin->pad, grid) && is_on_grid(pad_of(pin), grid));
    return is_on;
}

// Vias' shapes come from the LEF, which may be finer than the DEF was.
static bool design_is_on_grid(const Design *design, int32_t grid) {
    bool is_on = is_on_grid(design->die, grid) && wiring_is_on_grid(design, grid);
    foreach (cell, design->cells)
        is_on &= is_on_grid((Rect){cell->box.x0, cell->box.y0}, grid);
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

static int32_t scale_for(const Design *design) {
    const int32_t choices[] = {design->file_units, 1000};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (design->units % choices[i] == 0 &&
            design_is_on_grid(design, design->units / choices[i]))
            return design->units / choices[i];
    return 1;
}

DefPlan def_plan(const Design *design) {
    DefPlan plan = {scale_for(design)};
    foreach (pin, design->virtual_pins)
        if (virtual_pin_is_via(pin))
            arrput(plan.pads, pad_of(pin));
    foreach (wire, design->wires)
        if (wire->width != design->layers[wire->layer].width)
            arrput(plan.widths, wire->width);
    settle_items(plan.pads, sizeof *plan.pads, 0, compare_rects, NULL);
    settle_items(plan.widths, sizeof *plan.widths, 0, compare_widths, NULL);
    return plan;
}

void def_plan_free(DefPlan *plan) {
    arrfree(plan->pads);
    arrfree(plan->widths);
}

int32_t def_plan_pad(const DefPlan *plan, const VirtualPin *pin) {
    Rect pad = pad_of(pin);
    const Rect *found = bsearch(&pad, plan->pads, arrlenu(plan->pads), sizeof pad, compare_rects);
    return (int32_t)(found - plan->pads);
}
