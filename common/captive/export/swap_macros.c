#include "captive/export/swap_macros.h"

#include "captive/library/library.h"
#include "geom/cover.h"

static void add_on_layer(Rect **rects, const LefShape *shapes, int32_t layer) {
    foreach (shape, shapes)
        if (shape->layer == layer)
            arrput(*rects, shape->rect);
}

static Rect *rects_of(const LefMacro *macro, int32_t layer) {
    Rect *rects = NULL;
    foreach (pin, macro->pins)
        add_on_layer(&rects, pin->shapes, layer);
    add_on_layer(&rects, macro->obstructions, layer);
    return rects;
}

static bool keeps_pin(const LefMacro *variant, const LefPin *pin) {
    int32_t index = names_find(&variant->pin_names, word_of(pin->name));
    bool keeps = index != NOT_FOUND;
    for (int32_t i = 0; keeps && i < LENGTH(pin->shapes); i++) {
        Rect *rects = NULL;
        add_on_layer(&rects, variant->pins[index].shapes, pin->shapes[i].layer);
        keeps = cover_holds(rects, pin->shapes[i].rect);
        arrfree(rects);
    }
    return keeps;
}

static bool is_faithful(const Lef *lef, const LefMacro *variant, const LefMacro *original,
                        int32_t metal) {
    bool faithful = variant->size.x == original->size.x && variant->size.y == original->size.y &&
                    variant->origin.x == original->origin.x &&
                    variant->origin.y == original->origin.y &&
                    LENGTH(variant->pins) == LENGTH(original->pins);
    foreach (pin, original->pins)
        faithful &= keeps_pin(variant, pin);
    for (int32_t layer = 0; layer < LENGTH(lef->layers); layer++) {
        Rect *before = rects_of(original, layer), *after = rects_of(variant, layer);
        faithful &= layer == metal ? cover_holds_all(after, before) : covers_equal(after, before);
        arrfree(before);
        arrfree(after);
    }
    return faithful;
}

static void link_variant(MacroMetal *variant, const MacroMetal *original) {
    Rect *metal = rects_copy(original->metal);
    foreach (rect, variant->metal)
        if (!cover_holds(original->metal, *rect))
            arrput(metal, *rect);
    arrfree(variant->metal);
    *variant = (MacroMetal){.metal = metal,
                            .own_count = LENGTH(original->metal),
                            .pieces = cover_pieces(metal),
                            .is_variant = true};
}

MacroMetal *macro_metal_new(const Def *def, const Lef *lef, int32_t layer) {
    MacroMetal *macros = NULL;
    foreach (macro, lef->macros) {
        arrput(macros, (MacroMetal){rects_of(macro, layer)});
        foreach (rect, arrlast(macros).metal)
            *rect = def_macro_rect(def, macro, *rect);
    }
    Arena arena = {0};
    for (int32_t i = 0; i < LENGTH(macros); i++) {
        const LefMacro *variant = &lef->macros[i];
        const LefMacro *original = lef_macro(lef, variant_base(variant->name, &arena));
        if (!original || original == variant ||
            variant_base(original->name, &arena) != original->name)
            continue;
        if (!is_faithful(lef, variant, original, layer))
            fail("macro %s is not %s with metal added; give the LEF that cell2lib wrote, with the "
                 "originals unedited",
                 variant->name, original->name);
        link_variant(&macros[i], &macros[original - lef->macros]);
        arrput(macros[original - lef->macros].variants, i);
    }
    arena_free(&arena);
    return macros;
}

void macro_metal_free(MacroMetal *macros) {
    foreach (macro, macros) {
        arrfree(macro->metal);
        arrfree(macro->pieces);
        arrfree(macro->variants);
    }
    arrfree(macros);
}
