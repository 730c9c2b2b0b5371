#include "eda/lef/lef.h"

void lef_macro_free(LefMacro *macro) {
    foreach (pin, macro->pins)
        arrfree(pin->shapes);
    arrfree(macro->pins);
    arrfree(macro->obstructions);
    arrfree(macro->foreigns);
    names_free(&macro->pin_names);
}

void lef_free(Lef *lef) {
    foreach (file, lef->files)
        input_free(file);
    foreach (layer, lef->layers) {
        arrfree(layer->wrong_way_widths);
        lef_rules_free(&layer->rules);
    }
    foreach (via, lef->vias)
        arrfree(via->shapes);
    foreach (macro, lef->macros)
        lef_macro_free(macro);
    arrfree(lef->files);
    arrfree(lef->statements);
    arrfree(lef->layers);
    arrfree(lef->routing);
    arrfree(lef->vias);
    arrfree(lef->rules);
    arrfree(lef->macros);
    names_free(&lef->layer_names);
    names_free(&lef->via_names);
    names_free(&lef->rule_names);
    names_free(&lef->macro_names);
    arena_free(&lef->arena);
}

const LefLayer *lef_layer(const Lef *lef, const char *name) {
    int32_t index = names_find(&lef->layer_names, word_of(name));
    return index == NOT_FOUND ? NULL : &lef->layers[index];
}

const LefMacro *lef_macro(const Lef *lef, const char *name) {
    int32_t index = names_find(&lef->macro_names, word_of(name));
    return index == NOT_FOUND ? NULL : &lef->macros[index];
}

static int32_t length_in(int32_t length, int32_t from, int32_t to) {
    int64_t half = length < 0 ? -from / 2 : from / 2;
    return (int32_t)(((int64_t)length * to + half) / from);
}

static Rect rect_in(Rect rect, int32_t from, int32_t to) {
    return (Rect){length_in(rect.x0, from, to), length_in(rect.y0, from, to),
                  length_in(rect.x1, from, to), length_in(rect.y1, from, to)};
}

int32_t lef_length_in(int32_t length, int32_t units) {
    return length_in(length, LEF_UNITS, units);
}

Rect lef_rect_in(Rect rect, int32_t units) {
    return rect_in(rect, LEF_UNITS, units);
}

Rect lef_macro_rect_in(const LefMacro *macro, Rect rect, int32_t units) {
    return rect_in(rect, macro->units, units);
}
