#include "captive/draw/pin_marks.h"

#include "base/array.h"
#include "geom/cover.h"

bool marks_metal(const Library *library, int32_t layer) {
    const int32_t *layer_of = library->rules.layer_of;
    int32_t number = library->layers[layer_of[ROLE_METAL]].number;
    return number != NO_LAYER && library->layers[layer].number == number &&
           layer != layer_of[ROLE_METAL] && layer != layer_of[ROLE_VIA];
}

bool marks_pins(const Library *library, const Cell *cell, int32_t layer) {
    if (!marks_metal(library, layer))
        return false;
    foreach (shape, cell->shapes)
        foreach (label, cell->labels)
            if (shape->layer == layer && rects_touch(shape->rect, rect_at(label->at)))
                return true;
    return false;
}

Rect *pin_marks_redrawn(const Cell *cell, const Edit *edits, int32_t layer) {
    Rect *stock = cell_rects(cell, layer), *erased = NULL, *marks = NULL;
    foreach (edit, edits)
        if (edit->kind == EDIT_ERASE)
            arrput(erased, edit->removed);
    foreach (mark, stock)
        cover_subtract(*mark, erased, &marks);
    foreach (edit, edits)
        if (edit->kind == EDIT_LABEL && !cover_holds(marks, edit->metal))
            arrput(marks, edit->metal);
    arrfree(stock);
    arrfree(erased);
    return marks;
}
