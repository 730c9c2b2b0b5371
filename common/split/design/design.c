#include "split/design/design.h"

#include "geom/wire.h"

const char *net_fault_name(NetFault fault) {
    static const char *const NAMES[NET_FAULTS] = {"inout",    "many_drivers", "undriven",
                                                  "unrouted", "open",         "tied"};
    return NAMES[fault];
}

Rect wire_metal(const Wire *wire) {
    return wire_rect(wire->line, wire->width, wire->reach_low, wire->reach_high);
}

Rect patches_hull(const Patch *patches, Span span) {
    Rect hull = span.count ? patches[span.first].rect : (Rect){0};
    foreach (patch, patches, span)
        hull = rect_hull(hull, patch->rect);
    return hull;
}

Placement cell_placement(const Design *design, const Instance *cell) {
    const Master *master = &design->masters[cell->master];
    return placement_at_corner((Rect){0, 0, master->width, master->height}, cell->orientation,
                               (Point){cell->box.x0, cell->box.y0});
}

Span pin_shapes(const Design *design, const Pin *pin, Placement *placement) {
    bool is_port = pin->cell == NONE;
    *placement = is_port ? (Placement){0} : cell_placement(design, &design->cells[pin->cell]);
    return is_port ? pin->shapes : design->terminals[pin->terminal].shapes;
}

Pin cell_pin(const Design *design, int32_t cell, int32_t terminal) {
    const Terminal *kind = &design->terminals[terminal];
    Rect box = rect_placed(patches_hull(design->patches, kind->shapes),
                           cell_placement(design, &design->cells[cell]));
    return (Pin){.port_name = "",
                 .cell = cell,
                 .terminal = terminal,
                 .fragment = NONE,
                 .box = box,
                 .drives = kind->is_output,
                 .is_inout = kind->is_inout};
}

void design_drop_wiring(Design *design) {
    arrfree(design->wires);
    arrfree(design->vias);
    foreach (fragment, design->fragments)
        fragment->wires = fragment->vias = (Span){0};
}

void design_free(Design *design) {
    arrfree(design->layers);
    arrfree(design->masters);
    arrfree(design->terminals);
    arrfree(design->cells);
    arrfree(design->pins);
    arrfree(design->fragments);
    arrfree(design->wires);
    arrfree(design->vias);
    arrfree(design->virtual_pins);
    arrfree(design->via_kinds);
    arrfree(design->patches);
    arrfree(design->supply_pins);
    arrfree(design->supply_nets);
    arrfree(design->supplies);
    arrfree(design->supply_vias);
    arrfree(design->ties);
    arena_free(&design->arena);
    *design = (Design){0};
}

void answer_key_free(AnswerKey *key) {
    arrfree(key->fragments);
    arrfree(key->virtual_pins);
    arrfree(key->ties);
    arrfree(key->nets);
    free(key->is_selected);
    arena_free(&key->arena);
    *key = (AnswerKey){0};
}
