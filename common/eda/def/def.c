#include "eda/def/def.h"

void def_free(Def *def) {
    foreach (kind, def->via_kinds)
        arrfree(kind->shapes);
    foreach (port, def->ports)
        arrfree(port->shapes);
    arrfree(def->via_kinds);
    arrfree(def->components);
    arrfree(def->pin_nets);
    arrfree(def->ports);
    arrfree(def->nets);
    arrfree(def->wires);
    arrfree(def->vias);
    arrfree(def->patches);
    arrfree(def->side_patches);
    arrfree(def->rules);
    arrfree(def->rows);
    arrfree(def->tracks);
    arrfree(def->blockages);
    arrfree(def->fills);
    arrfree(def->wiring_texts);
    arena_free(&def->arena);
}

Placement def_placement(const Def *def, const Lef *lef, const DefComponent *component) {
    return placement_at_corner(def_macro_outline(def, &lef->macros[component->macro]),
                               component->orientation, component->corner);
}

Rect def_macro_outline(const Def *def, const LefMacro *macro) {
    return lef_macro_rect_in(macro, rect_between((Point){0}, macro->size), def->units);
}

Rect def_macro_rect(const Def *def, const LefMacro *macro, Rect rect) {
    return lef_macro_rect_in(macro, rect_moved(rect, macro->origin), def->units);
}
