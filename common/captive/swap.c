#include "captive/swap.h"

#include "captive/library.h"
#include "captive/markers.h"
#include "captive/swap_macros.h"
#include "geom/cover.h"
#include "geom/rect_index.h"

typedef struct {
    Def *def;
    const Lef *lef;
    const Rules *rules;
    MacroMetal *macros;
    int32_t reach; // of any rule, in the design's units
    // The design's own metal, and from `first_component` on the extent of each component.
    Rect *items;
    int32_t first_component;
    RectIndex index;
} Swapper;

// All metal round one component, in picometres from the window's corner.
typedef struct {
    Rect window;
    int32_t units;
    Rect *metal;     // the component's own comes first
    int32_t *pieces; // of `metal`
    MarkerSearch before;
} Surroundings;

static Rect wire_rect(const DefWire *wire) {
    Point along = {COMPARE(wire->to.x, wire->from.x), COMPARE(wire->to.y, wire->from.y)};
    Point from = {wire->from.x - along.x * wire->reach[0], wire->from.y - along.y * wire->reach[0]};
    Point to = {wire->to.x + along.x * wire->reach[1], wire->to.y + along.y * wire->reach[1]};
    int32_t half = (wire->width + 1) / 2;
    return rect_stretched(rect_between(from, to), along.x ? 0 : half, along.x ? half : 0);
}

static void add_shapes(Rect **rects, const LefShape *shapes, int32_t layer, Point at) {
    foreach (shape, shapes)
        if (shape->layer == layer)
            arrput(*rects, rect_moved(shape->rect, at));
}

static Rect *routed_metal(const Def *def, int32_t layer, int32_t level) {
    Rect *rects = NULL;
    foreach (wire, def->wires)
        if (wire->level == level)
            arrput(rects, wire_rect(wire));
    foreach (patch, def->patches)
        if (patch->level == level)
            arrput(rects, patch->rect);
    foreach (via, def->vias)
        add_shapes(&rects, def->via_kinds[via->kind].shapes, layer, via->at);
    foreach (port, def->ports)
        if (port->is_placed)
            add_shapes(&rects, port->shapes, layer, (Point){0});
    return rects;
}

// With room for the metal of any variant.
static Rect component_extent(const Swapper *swapper, const DefComponent *component) {
    const MacroMetal *macro = &swapper->macros[component->macro];
    Point size = swapper->lef->macros[component->macro].size;
    Rect extent = lef_rect_in((Rect){0, 0, size.x, size.y}, swapper->def->units);
    foreach (rect, macro->metal)
        extent = rect_hull(extent, *rect);
    foreach (variant, macro->variants)
        foreach (rect, swapper->macros[*variant].metal)
            extent = rect_hull(extent, *rect);
    return rect_placed(extent, def_placement(swapper->def, swapper->lef, component));
}

static int32_t offset_in_pm(const Surroundings *around, int32_t at, int32_t first, int32_t last) {
    return (int32_t)((int64_t)(MIN(MAX(at, first), last) - first) * PM_PER_UM / around->units);
}

static Rect in_window(const Surroundings *around, Rect rect) {
    Rect window = around->window;
    return (Rect){offset_in_pm(around, rect.x0, window.x0, window.x1),
                  offset_in_pm(around, rect.y0, window.y0, window.y1),
                  offset_in_pm(around, rect.x1, window.x0, window.x1),
                  offset_in_pm(around, rect.y1, window.y0, window.y1)};
}

static void add_component(const Swapper *swapper, Surroundings *around, int32_t index) {
    const DefComponent *component = &swapper->def->components[index];
    Placement placement = def_placement(swapper->def, swapper->lef, component);
    foreach (rect, swapper->macros[component->macro].metal)
        if (component->is_placed && rects_touch(rect_placed(*rect, placement), around->window))
            arrput(around->metal, in_window(around, rect_placed(*rect, placement)));
}

static Surroundings surroundings_of(const Swapper *swapper, int32_t index) {
    int32_t own = swapper->first_component + index, *found = NULL;
    Surroundings around = {rect_grown(swapper->items[own], swapper->reach), swapper->def->units};
    if (MAX(around.window.x1 - around.window.x0, around.window.y1 - around.window.y0) >
        (int64_t)CELL_REACH / PM_PER_UM * around.units)
        fail("component %s is over %d µm across; remove its variants from the LEF",
             swapper->def->components[index].name, CELL_REACH / PM_PER_UM);
    add_component(swapper, &around, index);
    rect_index_find(&swapper->index, around.window, &found);
    foreach (item, found)
        if (*item < swapper->first_component)
            arrput(around.metal, in_window(&around, swapper->items[*item]));
        else if (*item != own)
            add_component(swapper, &around, *item - swapper->first_component);
    arrfree(found);
    around.pieces = cover_pieces(around.metal);
    metal_markers(&around.before, swapper->rules, around.metal);
    return around;
}

// New metal may touch only what is joined already to the part of the cell that it grows from.
static bool shorts(const Surroundings *around, int32_t own_count, Rect added, int32_t grows_from) {
    for (int32_t i = own_count; i < LENGTH(around->metal); i++)
        if (rects_touch(added, around->metal[i]) &&
            (grows_from >= own_count || around->pieces[i] != around->pieces[grows_from]))
            return true;
    return false;
}

static bool fits(const Swapper *swapper, const Surroundings *around, const DefComponent *component,
                 const MacroMetal *variant) {
    Placement placement = def_placement(swapper->def, swapper->lef, component);
    int32_t own_count = LENGTH(swapper->macros[component->macro].metal);
    Rect *metal = rects_copy(around->metal);
    bool clashes = false;
    for (int32_t i = own_count; i < LENGTH(variant->metal) && !clashes; i++) {
        arrput(metal, in_window(around, rect_placed(variant->metal[i], placement)));
        clashes = shorts(around, own_count, arrlast(metal), variant->pieces[i]);
    }
    MarkerSearch after = {0};
    if (!clashes)
        metal_markers(&after, swapper->rules, metal);
    clashes = clashes || first_new_marker(after.markers, around->before.markers).rule;
    marker_search_free(&after);
    arrfree(metal);
    return !clashes;
}

static bool swap_component(const Swapper *swapper, int32_t index, Random random) {
    DefComponent *component = &swapper->def->components[index];
    const int32_t *variants = swapper->macros[component->macro].variants;
    int32_t *order = NEW(int32_t, arrlenu(variants)), tried = 0;
    random_permutation(&random, order, LENGTH(variants));
    Surroundings around = surroundings_of(swapper, index);
    while (tried < LENGTH(variants) &&
           !fits(swapper, &around, component, &swapper->macros[variants[order[tried]]]))
        tried++;
    if (tried < LENGTH(variants))
        component->macro = variants[order[tried]];
    arrfree(around.metal);
    arrfree(around.pieces);
    marker_search_free(&around.before);
    free(order);
    return tried < LENGTH(variants);
}

static const LefLayer *metal_layer(const Lef *lef, const Rules *rules) {
    if (rules_lack(rules, ROLE_METAL))
        fail("the rules '%s' lack '%s'; see fabveil-rules(5)", rules->name,
             rules_lack(rules, ROLE_METAL));
    const char *name = rules->layers[rules->layer_of[ROLE_METAL]].name;
    const LefLayer *layer = lef_layer(lef, name);
    if (!layer || layer->type != LEF_ROUTING)
        fail("the LEF has no routing layer %s, which is the metal of the rules '%s'; give the "
             "rules of this process",
             name, rules->name);
    return layer;
}

SwapTally swap_variants(Def *def, const Lef *lef, const Rules *rules, Random random) {
    const LefLayer *layer = metal_layer(lef, rules);
    int64_t reach = 2 * (MAX(0, rules->wide_length) + MAX(rules->wide_space, rules->metal_space)) +
                    MAX(rules->wide_width, rules->metal_width);
    Swapper swapper = {def,
                       lef,
                       rules,
                       macro_metal_new(def, lef, (int32_t)(layer - lef->layers)),
                       (int32_t)(reach * def->units / PM_PER_UM + 1),
                       routed_metal(def, (int32_t)(layer - lef->layers), layer->level)};
    swapper.first_component = LENGTH(swapper.items);
    foreach (component, def->components)
        arrput(swapper.items, component_extent(&swapper, component));
    swapper.index = rect_index_new(swapper.items, 2 * swapper.reach);
    SwapTally tally = {0};
    for (int32_t i = 0; i < LENGTH(def->components); i++) {
        const DefComponent *component = &def->components[i];
        if (swapper.macros[component->macro].is_variant)
            tally.hardened_before++;
        else if (!swapper.macros[component->macro].variants || !component->is_placed)
            tally.without_variant++;
        else if (swap_component(&swapper, i, random_fork_named(random, component->name)))
            tally.swapped++;
        else
            tally.clashing++;
    }
    rect_index_free(&swapper.index);
    arrfree(swapper.items);
    macro_metal_free(swapper.macros);
    return tally;
}

// Moves to the next entry of a COMPONENTS section, after its dash. Returns false if there is none.
static bool find_component(Lexer *lexer, bool *within) {
    while (!lexer_at_end(lexer)) {
        if (*within && lexer_accept_mark(lexer, '-'))
            return true;
        *within = lexer_accept(lexer, "COMPONENTS") && lexer_at_number(lexer);
        if (*within)
            lexer_skip_statement(lexer);
        else if (!lexer_at_end(lexer) && !lexer_at(lexer, "COMPONENTS"))
            lexer_take(lexer);
    }
    return false;
}

void swap_write_def(FILE *file, const Input *input, const Def *def, const Lef *lef) {
    Lexer lexer = lexer_open(input, true, 1);
    const char *copied = input->bytes;
    bool within = false;
    foreach (component, def->components) {
        if (!find_component(&lexer, &within) ||
            !words_equal(lexer_name(&lexer), word_of(component->name)))
            LEXER_FAIL(&lexer, "component %s should be here; check the COMPONENTS section",
                       component->name);
        Word macro = lexer_name(&lexer);
        fwrite(copied, 1, (size_t)(macro.text - copied), file);
        fputs(lef->macros[component->macro].name, file);
        copied = macro.text + macro.length;
        lexer_skip_statement(&lexer);
    }
    fwrite(copied, 1, input->size - (size_t)(copied - input->bytes), file);
}
