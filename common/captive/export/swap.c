#include "captive/export/swap.h"

#include "captive/export/swap_fit.h"
#include "geom/cover.h"

// Cells that are swapped later must keep clear of the new metal too.
static void put_variant(LayoutDb *db, const Fitter *fitter, DefComponent *component,
                        int32_t variant) {
    const MacroMetal *macro = &fitter->macros[variant];
    Placement placement = def_placement(db->def, db->lef, component);
    component->macro = variant;
    foreach (rect, macro->metal, SPAN_SINCE(macro->metal, macro->own_count))
        layout_db_add(db, &(LayoutShape){.rect = rect_placed(*rect, placement),
                                         .net = NO_NET,
                                         .owner = (int32_t)(component - db->def->components),
                                         .layer = (int16_t)fitter->layer,
                                         .kind = SHAPE_OBSTRUCTION});
}

static bool swap_component(LayoutDb *db, Fitter *fitter, DefComponent *component, Random random) {
    const int32_t *variants = fitter->macros[component->macro].variants;
    int32_t *order = NEW(int32_t, arrlenu(variants)), tried = 0;
    random_permutation(&random, order, LENGTH(variants));
    while (
        tried < LENGTH(variants) &&
        !variant_fits(fitter, (int32_t)(component - db->def->components), variants[order[tried]]))
        tried++;
    if (tried < LENGTH(variants))
        put_variant(db, fitter, component, variants[order[tried]]);
    free(order);
    return tried < LENGTH(variants);
}

const LefLayer *metal_layer(const Lef *lef, const Rules *rules) {
    if (rules_lack(rules, ROLE_METAL))
        fail("%s", rules_lack_text(rules, ROLE_METAL, &(Arena){0}));
    const char *name = rules->layers[rules->layer_of[ROLE_METAL]].name;
    const LefLayer *layer = lef_layer(lef, name);
    if (!layer || layer->type != LEF_ROUTING)
        fail("the LEF has no routing layer %s, which is the metal of the rules '%s'; give the "
             "rules of this process",
             name, rules->name);
    return layer;
}

int32_t count_redrawn(BoundDesign before, BoundDesign after, const Rules *rules) {
    const BoundDesign designs[] = {before, after};
    MacroMetal *macros[COUNT_OF(designs)];
    for (size_t i = 0; i < COUNT_OF(designs); i++)
        macros[i] =
            macro_metal_new(designs[i].def, designs[i].lef,
                            (int32_t)(metal_layer(designs[i].lef, rules) - designs[i].lef->layers));
    int32_t count = 0;
    for (int32_t i = 0; i < LENGTH(before.def->components); i++)
        count += !covers_equal(macros[0][before.def->components[i].macro].metal,
                               macros[1][after.def->components[i].macro].metal);
    macro_metal_free(macros[0]);
    macro_metal_free(macros[1]);
    return count;
}

SwapTally swap_variants(Def *def, const Lef *lef, const Rules *rules, Random random) {
    int32_t layer = (int32_t)(metal_layer(lef, rules) - lef->layers);
    MacroMetal *macros = macro_metal_new(def, lef, layer);
    LayoutDb db = layout_db_new(def, lef, ALL_SHAPES, layer);
    Drc drc = drc_new(&db);
    Fitter fitter = {.drc = &drc, .layer = layer, .rules = rules, .macros = macros};
    SwapTally tally = {0};
    foreach (component, def->components) {
        if (macros[component->macro].is_variant)
            tally.hardened_before++;
        else if (!macros[component->macro].variants || !component->is_placed)
            tally.without_variant++;
        else if (swap_component(&db, &fitter, component,
                                random_fork_named(random, component->name)))
            tally.swapped++;
        else
            tally.clashing++;
    }
    fitter_free(&fitter);
    drc_free(&drc);
    layout_db_free(&db);
    macro_metal_free(macros);
    return tally;
}
