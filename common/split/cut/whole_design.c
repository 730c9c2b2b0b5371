#include "split/cut/whole_design.h"

#include "layout/supplies.h"
#include "split/cut/whole_library.h"
#include "split/design/canonical.h"

// A DEF's items, net by net.
typedef struct {
    Span *spans;    // of `items`, for each net
    int32_t *items; // indices into the DEF's list
} Groups;

typedef struct {
    int32_t net, cell, terminal;
} CellPin;

typedef struct {
    const WholeBuilder *builder;
    CellPin *cell_pins;
    Groups pins, ports, wires, vias, patches, side_patches;
} Nets;

static Groups group_by_net(const void *list, size_t size, size_t net_offset, int32_t net_count) {
    const char *items = list;
    int32_t count = LENGTH(items), net = 0;
    Groups groups = {NEW(Span, (size_t)net_count), NEW(int32_t, (size_t)count)};
    for (int32_t i = 0; i < count; i++) {
        memcpy(&net, items + (size_t)i * size + net_offset, sizeof net);
        groups.spans[net].count++;
    }
    for (int32_t i = 0, first = 0; i < net_count; i++) {
        int32_t members = groups.spans[i].count;
        groups.spans[i] = (Span){first, 0};
        first += members;
    }
    for (int32_t i = 0; i < count; i++) {
        memcpy(&net, items + (size_t)i * size + net_offset, sizeof net);
        groups.items[groups.spans[net].first + groups.spans[net].count++] = i;
    }
    return groups;
}

#define GROUP(list, Item, net_count) \
    group_by_net(list, sizeof(Item), offsetof(Item, net), net_count)

// Whether a pin above the split is wired shows only in the BEOL, so one that may lie there and is
// not wired gets a net of its own, numbered from `*net_count` on.
static CellPin *list_cell_pins(const WholeBuilder *builder, int32_t *net_count) {
    const Design *design = builder->design;
    CellPin *pins = NULL;
    for (int32_t cell = 0; cell < LENGTH(design->cells); cell++) {
        const Master *master = &design->masters[design->cells[cell].master];
        const DefComponent *component = &builder->def->components[builder->components[cell]];
        for (int32_t i = 0; i < master->terminal_count; i++) {
            int32_t terminal = master->first_terminal + i;
            int32_t net =
                builder->def->pin_nets[component->first_pin + builder->terminal_pins[terminal]];
            if (net == NOT_FOUND &&
                patches_top(design->patches, design->terminals[terminal].shapes) > 0)
                net = (*net_count)++;
            if (net != NOT_FOUND)
                arrput(pins, ((CellPin){net, cell, terminal}));
        }
    }
    return pins;
}

static Span add_wires(const Nets *nets, int32_t net) {
    Design *design = nets->builder->design;
    int32_t first = LENGTH(design->wires);
    foreach (index, nets->wires.items, nets->wires.spans[net]) {
        const DefWire *wire = &nets->builder->def->wires[*index];
        bool falls = wire->from.x > wire->to.x || wire->from.y > wire->to.y;
        arrput(design->wires,
               ((Wire){rect_between(wire->from, wire->to), wire->width, (uint8_t)wire->level,
                       wire->reach[falls], wire->reach[!falls]}));
    }
    return SPAN_SINCE(design->wires, first);
}

// A via that joins no two layers is only a patch of metal.
static Span add_vias(const Nets *nets, int32_t net) {
    const WholeBuilder *builder = nets->builder;
    Design *design = builder->design;
    int32_t first = LENGTH(design->vias);
    foreach (index, nets->vias.items, nets->vias.spans[net]) {
        const DefVia *via = &builder->def->vias[*index];
        const DefViaKind *kind = &builder->def->via_kinds[via->kind];
        if (builder->via_kinds[via->kind] != NONE)
            arrput(design->vias,
                   ((Via){via->at, (uint8_t)kind->bottom, builder->via_kinds[via->kind]}));
        else
            foreach (shape, kind->shapes)
                whole_add_shape(builder, (LefShape){rect_moved(shape->rect, via->at), shape->layer},
                                false);
    }
    return SPAN_SINCE(design->vias, first);
}

static void add_patches(const Nets *nets, int32_t net) {
    foreach (index, nets->patches.items, nets->patches.spans[net]) {
        const DefPatch *patch = &nets->builder->def->patches[*index];
        arrput(nets->builder->design->patches, ((Patch){patch->rect, (uint8_t)patch->level}));
    }
}

// Poly, capacitor plates and their like are in no design, but a signal may pass through them.
static Span add_bridges(const Nets *nets, int32_t net) {
    const WholeBuilder *builder = nets->builder;
    Design *design = builder->design;
    int32_t first = LENGTH(design->patches);
    foreach (index, nets->side_patches.items, nets->side_patches.spans[net]) {
        const DefPatch *patch = &builder->def->side_patches[*index];
        arrput(design->patches, ((Patch){patch->rect, (uint8_t)patch->level}));
    }
    foreach (index, nets->ports.items, nets->ports.spans[net])
        foreach (shape, builder->def->ports[*index].shapes)
            if (builder->lef->layers[shape->layer].type != LEF_ROUTING)
                whole_add_landing(builder, *shape);
    return SPAN_SINCE(design->patches, first);
}

// A port that has a place but no shape is a point on the lowest of the net's wires that passes.
static void add_bare_port(Design *design, Point at, const Fragment *net) {
    Patch point = {rect_at(at), UINT8_MAX};
    foreach (wire, design->wires, net->wires)
        if (rects_touch(wire_metal(wire), point.rect))
            point.layer = MIN(point.layer, wire->layer);
    foreach (via, design->vias, net->vias)
        if (points_equal(via->at, at))
            point.layer = MIN(point.layer, via->layer);
    point.layer = point.layer == UINT8_MAX ? 0 : point.layer;
    arrput(design->patches, point);
}

static void add_port(const WholeBuilder *builder, const DefPort *port, const Fragment *net,
                     bool is_driven, bool is_supply) {
    Design *design = builder->design;
    int32_t first = LENGTH(design->patches);
    foreach (shape, port->shapes)
        whole_add_shape(builder, *shape, false);
    if (LENGTH(design->patches) == first)
        foreach (shape, port->shapes)
            whole_add_landing(builder, (LefShape){rect_at(rect_centre(shape->rect)), shape->layer});
    if (port->is_placed && LENGTH(design->patches) == first)
        add_bare_port(design, port->at, net);
    Span shapes = canonical_patches(design->patches, first);
    // A port that a supply merely ties stays a signal's.
    bool feeds = is_supply && (port->use >= USE_POWER || port->direction == PIN_UNSPECIFIED);
    PinDirection way = feeds ? PIN_INOUT : port->direction;
    bool drives = way == PIN_INPUT || (way == PIN_UNSPECIFIED && !is_driven);
    arrput(design->pins, ((Pin){.port_name = port->name,
                                .cell = NONE,
                                .terminal = NONE,
                                .fragment = NONE,
                                .box = patches_hull(design->patches, shapes),
                                .drives = drives,
                                .is_inout = way == PIN_INOUT,
                                .shapes = shapes}));
}

static Span add_pins(const Nets *nets, int32_t net, const Fragment *wiring, bool is_supply) {
    Design *design = nets->builder->design;
    int32_t first = LENGTH(design->pins);
    bool is_driven = false;
    foreach (index, nets->pins.items, nets->pins.spans[net]) {
        CellPin pin = nets->cell_pins[*index];
        arrput(design->pins, cell_pin(design, pin.cell, pin.terminal));
        is_driven |= arrlast(design->pins).drives;
    }
    foreach (index, nets->ports.items, nets->ports.spans[net])
        is_driven |= nets->builder->def->ports[*index].direction == PIN_INPUT;
    foreach (index, nets->ports.items, nets->ports.spans[net])
        add_port(nets->builder, &nets->builder->def->ports[*index], wiring, is_driven, is_supply);
    return SPAN_SINCE(design->pins, first);
}

static Fragment add_items(const Nets *nets, int32_t net, bool is_supply) {
    Design *design = nets->builder->design;
    int32_t first_patch = LENGTH(design->patches);
    Fragment whole = {.wires = add_wires(nets, net), .vias = add_vias(nets, net)};
    add_patches(nets, net);
    whole.patches = SPAN_SINCE(design->patches, first_patch);
    whole.bridges = is_supply ? (Span){0} : add_bridges(nets, net);
    whole.pins = add_pins(nets, net, &whole, is_supply);
    return whole;
}

static bool *nets_of_unplaced_cells(const Def *def, const Lef *lef, int32_t net_count) {
    bool *lacks_pins = NEW(bool, (size_t)net_count);
    foreach (component, def->components) {
        Span pins = {component->first_pin, LENGTH(lef->macros[component->macro].pins)};
        foreach (net, def->pin_nets, pins)
            if (!component->is_placed && *net != NOT_FOUND)
                lacks_pins[*net] = true;
    }
    return lacks_pins;
}

static void nets_free(Nets *nets) {
    Groups all[] = {nets->pins, nets->ports,   nets->wires,
                    nets->vias, nets->patches, nets->side_patches};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        free(all[i].spans);
        free(all[i].items);
    }
    arrfree(nets->cell_pins);
}

static void add_nets(const WholeBuilder *builder, WholeDesign *whole) {
    const Def *def = builder->def;
    int32_t count = LENGTH(def->nets);
    CellPin *cell_pins = list_cell_pins(builder, &count);
    Nets nets = {.builder = builder,
                 .cell_pins = cell_pins,
                 .pins = GROUP(cell_pins, CellPin, count),
                 .ports = GROUP(def->ports, DefPort, count),
                 .wires = GROUP(def->wires, DefWire, count),
                 .vias = GROUP(def->vias, DefVia, count),
                 .patches = GROUP(def->patches, DefPatch, count),
                 .side_patches = GROUP(def->side_patches, DefPatch, count)};
    PinUse *uses = supplies_find(def, builder->lef);
    bool *lacks_pins = nets_of_unplaced_cells(def, builder->lef, count);
    for (int32_t net = 0; net < count; net++) {
        if (net < LENGTH(def->nets) && uses[net] >= USE_POWER) {
            SupplyNet supply = {def->nets[net].name, uses[net] == USE_GROUND,
                                add_items(&nets, net, true)};
            arrput(whole->design.supply_nets, supply);
        } else {
            Fragment signal = add_items(&nets, net, false);
            arrput(whole->design.fragments, signal);
            arrput(whole->lacks_pins, lacks_pins[net]);
        }
    }
    free(lacks_pins);
    free(uses);
    nets_free(&nets);
}

// Without a DIEAREA, the hull of the cells and ports.
static Rect die_of(const Def *def, const Design *design) {
    Rect die = def->has_die || !design->cells ? def->die : design->cells[0].box;
    if (!def->has_die) {
        foreach (cell, design->cells)
            die = rect_hull(die, cell->box);
        foreach (pin, design->pins)
            if (pin->shapes.count)
                die = rect_hull(die, pin->box);
    }
    return (Rect){die.x0, die.y0, MAX(die.x1, die.x0 + 1), MAX(die.y1, die.y0 + 1)};
}

void whole_design_build(WholeDesign *whole, const Def *def, const Lef *lef,
                        const Liberty *liberty) {
    *whole = (WholeDesign){
        .design = {.name = def->name,
                   .units = def->units,
                   .file_units = def->file_units,
                   .lef_units = lef->database_units ? lef->database_units : def->file_units,
                   .split = LENGTH(lef->routing) - 1}};
    WholeBuilder builder = {def, lef, liberty, &whole->design};
    whole_add_layers(&builder);
    whole_add_via_kinds(&builder);
    whole_add_cells(&builder);
    add_nets(&builder, whole);
    whole->design.die = die_of(def, &whole->design);
    whole->unplaced_cells = LENGTH(def->components) - LENGTH(whole->design.cells);
    arrfree(builder.components);
    arrfree(builder.terminal_pins);
    free(builder.via_kinds);
}

void whole_design_free(WholeDesign *whole) {
    design_free(&whole->design);
    arrfree(whole->lacks_pins);
}
