#include "split/cut/whole_library.h"

#include <inttypes.h>
#include <math.h>

#include "split/design/canonical.h"

void whole_add_shape(const WholeBuilder *builder, LefShape shape, bool with_cuts) {
    const LefLayer *layer = &builder->lef->layers[shape.layer];
    bool is_cut = layer->type == LEF_CUT;
    if (layer->level != NOT_FOUND && (with_cuts || !is_cut))
        arrput(builder->design->patches, ((Patch){shape.rect, (uint8_t)layer->level, is_cut}));
}

void whole_add_landing(const WholeBuilder *builder, LefShape shape) {
    const LefLayer *layer = &builder->lef->layers[shape.layer];
    arrput(builder->design->patches, ((Patch){shape.rect, (uint8_t)layer->landing}));
    if (layer->type == LEF_CUT && layer->level != NOT_FOUND)
        arrput(builder->design->patches, ((Patch){shape.rect, (uint8_t)layer->level}));
}

void whole_add_layers(const WholeBuilder *builder) {
    const Lef *lef = builder->lef;
    int32_t units = builder->def->units;
    foreach (index, lef->routing) {
        const LefLayer *given = &lef->layers[*index];
        int32_t gap = given->spacing ? given->spacing : given->width;
        int32_t pitch = lef_length_in(given->pitch ? given->pitch : given->width + gap, units);
        int32_t width = MAX(lef_length_in(given->width, units), 1);
        arrput(builder->design->layers, ((RoutingLayer){.name = given->name,
                                                        .pitch = MAX(pitch, 1),
                                                        .width = width,
                                                        .horizontal = given->horizontal,
                                                        .cut_name = "",
                                                        .cut_width = width}));
    }
    foreach (cut, lef->layers) {
        bool is_between = cut->type == LEF_CUT && cut->level != NOT_FOUND;
        RoutingLayer *below = is_between ? &builder->design->layers[cut->level] : NULL;
        if (!below || *below->cut_name)
            continue;
        below->cut_name = cut->name;
        if (lef_length_in(cut->width, units))
            below->cut_width = lef_length_in(cut->width, units);
    }
}

void whole_add_via_kinds(WholeBuilder *builder) {
    const Def *def = builder->def;
    Design *design = builder->design;
    builder->via_kinds = NEW(int32_t, arrlenu(def->via_kinds));
    Span *shapes = NEW(Span, arrlenu(def->via_kinds));
    Rank *ranks = NULL;
    for (int32_t i = 0; i < LENGTH(def->via_kinds); i++) {
        builder->via_kinds[i] = NONE;
        if (def->via_kinds[i].bottom == def->via_kinds[i].top)
            continue;
        int32_t first = LENGTH(design->patches);
        foreach (shape, def->via_kinds[i].shapes)
            if (builder->lef->layers[shape->layer].level < def->via_kinds[i].top ||
                builder->lef->layers[shape->layer].type == LEF_ROUTING)
                whole_add_shape(builder, *shape, true);
        shapes[i] = canonical_patches(design->patches, first);
        arrput(ranks, ((Rank){patches_hull(design->patches, shapes[i]),
                              digest_patches(0, design->patches, shapes[i]), i}));
    }
    SORT(ranks, compare_ranks);
    foreach (rank, ranks) {
        if (rank == ranks || rank->digest != rank[-1].digest)
            arrput(design->via_kinds, (ViaKind){shapes[rank->index]});
        builder->via_kinds[rank->index] = LENGTH(design->via_kinds) - 1;
    }
    arrfree(ranks);
    free(shapes);
}

// The LEF says which way a pin goes, unless it is vague and the Liberty is not.
static PinDirection direction_of(const LefPin *pin, const LibertyPin *known) {
    bool is_vague = pin->direction == PIN_UNSPECIFIED || pin->direction == PIN_INOUT;
    return is_vague && known->direction != PIN_UNSPECIFIED ? known->direction : pin->direction;
}

static Terminal terminal_of(const LefPin *pin, const LibertyCell *cell) {
    static const LibertyPin UNKNOWN = {"", "", "", PIN_UNSPECIFIED, false, NAN, NAN, NAN, NAN};
    const LibertyPin *found = cell ? liberty_pin(cell, pin->name) : NULL;
    const LibertyPin *known = found ? found : &UNKNOWN;
    PinDirection direction = direction_of(pin, known);
    const LibertyPin *input = direction == PIN_OUTPUT ? &UNKNOWN : known;
    const LibertyPin *output = direction >= PIN_OUTPUT ? known : &UNKNOWN;
    return (Terminal){.name = pin->name,
                      .function = output->function,
                      .three_state = output->three_state,
                      .is_output = direction == PIN_OUTPUT,
                      .is_inout = direction == PIN_INOUT,
                      .is_clock =
                          direction != PIN_OUTPUT && (pin->use == USE_CLOCK || known->is_clock),
                      .capacitance = input->capacitance,
                      .max_load = output->max_load,
                      .delay = output->delay,
                      .resistance = output->resistance};
}

// Without its shapes the pin's net would be open for no fault of the layout's.
static void check_pin(const Lef *lef, const LefMacro *macro, const LefPin *pin) {
    const char *unknown = pin->unknown_via;
    foreach (shape, pin->shapes)
        if (!pin->unknown_via && lef->layers[shape->layer].type == LEF_UNDEFINED)
            unknown = lef->layers[shape->layer].name;
    const Input *file = &lef->files[macro->range.file];
    if (unknown)
        text_fail(file, file->bytes + macro->range.begin,
                  "no LEF file defines %s '%s' of pin '%s' of cell '%s'; add its technology LEF",
                  pin->unknown_via ? "via" : "layer", unknown, pin->name, macro->name);
}

// A pin with no metal counts as lying on the routing layers from which it is contacted.
static void add_pin_shapes(const WholeBuilder *builder, const LefMacro *macro, const LefPin *pin) {
    const Lef *lef = builder->lef;
    check_pin(lef, macro, pin);
    bool has_metal = false;
    foreach (shape, pin->shapes)
        has_metal |= lef->layers[shape->layer].type == LEF_ROUTING;
    foreach (shape, pin->shapes)
        if (!has_metal || lef->layers[shape->layer].type == LEF_ROUTING)
            whole_add_landing(builder, (LefShape){def_macro_rect(builder->def, macro, shape->rect),
                                                  shape->layer});
}

// Pins that must join make one terminal: that they do is no secret.
static Span add_terminal_shapes(const WholeBuilder *builder, const LefMacro *macro,
                                int32_t leader) {
    int32_t first = LENGTH(builder->design->patches);
    foreach (pin, macro->pins)
        if (pin->leader == leader)
            add_pin_shapes(builder, macro, pin);
    return canonical_patches(builder->design->patches, first);
}

static uint64_t digest_name(const char *name) {
    uint64_t digest = 0;
    for (; *name; name++)
        digest = digest_rect(digest, (Rect){(uint8_t)*name});
    return digest;
}

// Makes what Liberty says of a whole bus or bundle speak of this one bit.
static void resolve_vectors(Terminal *terminal, const LibertyCell *cell, Arena *arena) {
    const LibertyPin *known = liberty_pin(cell, terminal->name);
    const char *name = terminal->name, *group = known ? known->name : "";
    BitRange range = liberty_bus_range(cell->vectors, name);
    terminal->bus_from = range.from;
    terminal->bus_to = range.to;
    terminal->function =
        liberty_bit_function(cell->vectors, name, group, terminal->function, arena);
    terminal->three_state =
        liberty_bit_function(cell->vectors, name, group, terminal->three_state, arena);
}

static void add_terminals(WholeBuilder *builder, const LefMacro *macro, const LibertyCell *cell) {
    Design *design = builder->design;
    Span *shapes = NEW(Span, arrlenu(macro->pins));
    Rank *ranks = NULL;
    for (int32_t i = 0; i < LENGTH(macro->pins); i++) {
        if (macro->pins[i].use >= USE_POWER || macro->pins[i].leader != i)
            continue;
        shapes[i] = add_terminal_shapes(builder, macro, i);
        arrput(ranks, ((Rank){patches_hull(design->patches, shapes[i]),
                              digest_name(macro->pins[i].name), i}));
    }
    SORT(ranks, compare_ranks);
    foreach (rank, ranks) {
        Terminal terminal = terminal_of(&macro->pins[rank->index], cell);
        terminal.shapes = shapes[rank->index];
        if (cell && cell->vectors)
            resolve_vectors(&terminal, cell, &design->arena);
        arrput(design->terminals, terminal);
        arrput(builder->terminal_pins, rank->index);
    }
    arrfree(ranks);
    free(shapes);
}

static void add_supply_pins(const WholeBuilder *builder, const LefMacro *macro) {
    Design *design = builder->design;
    foreach (pin, macro->pins) {
        if (pin->use < USE_POWER)
            continue;
        int32_t first = LENGTH(design->patches);
        foreach (shape, pin->shapes)
            whole_add_shape(
                builder, (LefShape){def_macro_rect(builder->def, macro, shape->rect), shape->layer},
                false);
        arrput(design->supply_pins, ((SupplyPin){LENGTH(design->masters), pin->use == USE_GROUND,
                                                 canonical_patches(design->patches, first)}));
    }
}

static void add_master(WholeBuilder *builder, const LefMacro *macro) {
    Design *design = builder->design;
    const LibertyCell *cell = liberty_cell(builder->liberty, macro->name);
    Rect outline = def_macro_outline(builder->def, macro);
    Master master = {.name = macro->name,
                     .width = outline.x1,
                     .height = outline.y1,
                     .first_terminal = LENGTH(design->terminals),
                     .sequential = cell && cell->is_sequential,
                     .state = cell ? cell->state : "",
                     .inverse_state = cell ? cell->inverse_state : ""};
    add_terminals(builder, macro, cell);
    add_supply_pins(builder, macro);
    master.terminal_count = LENGTH(design->terminals) - master.first_terminal;
    arrput(design->masters, master);
}

// Cells that lie exactly on each other are told apart by their orientation and their kind.
static Rank *rank_components(const Def *def, const Lef *lef) {
    uint64_t *digests = NEW(uint64_t, arrlenu(lef->macros));
    for (int32_t i = 0; i < LENGTH(lef->macros); i++)
        digests[i] = digest_name(lef->macros[i].name);
    Rank *ranks = NULL;
    foreach (component, def->components) {
        Rect outline = def_macro_outline(def, &lef->macros[component->macro]);
        Rank rank = {rect_placed(outline, def_placement(def, lef, component)),
                     digests[component->macro] + component->orientation,
                     (int32_t)(component - def->components)};
        if (component->is_placed)
            arrput(ranks, rank);
    }
    SORT(ranks, compare_ranks);
    free(digests);
    return ranks;
}

static const char *fingerprint_of(Design *design) {
    uint64_t digest = 0;
    foreach (cell, design->cells)
        digest = digest_cell(digest, design, cell);
    return arena_format(&design->arena, "%016" PRIx64, digest);
}

void whole_add_cells(WholeBuilder *builder) {
    Design *design = builder->design;
    Rank *ranks = rank_components(builder->def, builder->lef);
    int32_t *masters = NEW(int32_t, arrlenu(builder->lef->macros)); // one more than the index
    foreach (rank, ranks) {
        const DefComponent *component = &builder->def->components[rank->index];
        if (!masters[component->macro]) {
            add_master(builder, &builder->lef->macros[component->macro]);
            masters[component->macro] = LENGTH(design->masters);
        }
        arrput(design->cells, ((Instance){component->name, masters[component->macro] - 1,
                                          rank->hull, (uint8_t)component->orientation}));
        arrput(builder->components, rank->index);
    }
    design->fingerprint = fingerprint_of(design);
    free(masters);
    arrfree(ranks);
}
