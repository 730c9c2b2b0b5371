#include "layout/streamout/metal_check.h"

enum { FAULTS_SHOWN = 10 };

// What is joined are nodes: wires, vias, patches, fill, ports, the owners of each component's
// DrawnMacro, and last the nets, power and ground, which no metal touches.
typedef struct {
    const Chip *chip;
    int32_t first_via, first_patch, first_fill, first_port, first_net, nodes;
    int32_t *first_of_component; // an stb_ds array, with first_net at its end
    int32_t *nets;               // for each node before first_net: its net's node, or NOT_FOUND
    IndexedRect *top_metal[ROUTING_LAYER_LIMIT]; // by level, with nodes for ids
    int32_t *by_lef, *by_gds;                    // sets of nodes
    int32_t shorts, opens;
    const char **faults; // the first few, as an stb_ds array
    Arena arena;
} Check;

static int32_t node_of(const Check *check, const LayoutShape *shape) {
    switch (shape->kind) {
    case SHAPE_VIA:
        return check->first_via + shape->owner;
    case SHAPE_PATCH:
        return check->first_patch + shape->owner;
    case SHAPE_FILL:
        return check->first_fill + shape->owner;
    case SHAPE_PORT:
        return check->first_port + shape->owner;
    default:
        return shape->owner;
    }
}

static void take_top_shape(void *context, const LayoutShape *shape) {
    Check *check = context;
    const LefLayer *layer = &check->chip->lef->layers[shape->layer];
    if (layer->type != LEF_ROUTING)
        return;
    int32_t node = node_of(check, shape);
    check->nets[node] = shape->net == NO_NET ? NOT_FOUND : check->first_net + shape->net;
    arrput(check->top_metal[layer->level],
           ((IndexedRect){rect_on_grid(check->chip->scale, shape->rect), node}));
}

static void number_nodes(Check *check) {
    const Def *def = check->chip->def;
    check->first_via = LENGTH(def->wires);
    check->first_patch = check->first_via + LENGTH(def->vias);
    check->first_fill = check->first_patch + LENGTH(def->patches);
    check->first_port = check->first_fill + LENGTH(def->fills);
    int64_t next = check->first_port + LENGTH(def->ports);
    foreach (component, def->components) {
        arrput(check->first_of_component, (int32_t)next);
        next += check->chip->macros[component->macro].owners;
    }
    if (next + LENGTH(def->nets) + 2 > INT32_MAX)
        fail("%s: this chip has too much metal to trace; give --unchecked", check->chip->source);
    arrput(check->first_of_component, check->first_net = (int32_t)next);
    check->nodes = check->first_net + LENGTH(def->nets) + 2;
}

// A supply pin that the DEF leaves on no net is taken to be joined to all others like it.
static void find_pin_nets(Check *check) {
    const Def *def = check->chip->def;
    for (int32_t i = 0; i < LENGTH(def->components); i++) {
        const LefPin *pins = check->chip->lef->macros[def->components[i].macro].pins;
        for (int32_t pin = 0; pin < LENGTH(pins); pin++) {
            int32_t net = def->pin_nets[def->components[i].first_pin + pin];
            if (net == NOT_FOUND && pins[pin].use >= USE_POWER)
                net = LENGTH(def->nets) + (pins[pin].use == USE_GROUND);
            if (net != NOT_FOUND)
                check->nets[check->first_of_component[i] + pin] = check->first_net + net;
        }
    }
}

static Check check_new(const Chip *chip) {
    Check check = {.chip = chip};
    number_nodes(&check);
    check.nets = NEW(int32_t, (size_t)check.first_net);
    for (int32_t node = 0; node < check.first_net; node++)
        check.nets[node] = NOT_FOUND;
    find_pin_nets(&check);
    shapes_of_design(chip->def, chip->lef,
                     &(ShapeSink){take_top_shape, &check, SHAPES_OF_TOP, ALL_LAYERS});
    return check;
}

static void check_free(Check *check) {
    for (int32_t level = 0; level < ROUTING_LAYER_LIMIT; level++)
        arrfree(check->top_metal[level]);
    arrfree(check->first_of_component);
    arrfree(check->faults);
    free(check->nets);
    free(check->by_lef);
    free(check->by_gds);
    arena_free(&check->arena);
}

// A new stb_ds array of all the metal on a level, with the cells' as the GDSII or the LEF has it.
static IndexedRect *metal_on(const Check *check, int32_t level, bool is_real) {
    const Chip *chip = check->chip;
    IndexedRect *metal = NULL;
    APPEND_ALL(metal, check->top_metal[level]);
    for (int32_t i = 0; i < LENGTH(chip->def->components); i++) {
        const DrawnMacro *drawn = &chip->macros[chip->def->components[i].macro];
        const OwnedRect *shapes = is_real ? drawn->real_metal : drawn->pin_metal;
        Placement placement = chip_placement(chip, &chip->def->components[i]);
        foreach (shape, shapes)
            if (shape->layer == level)
                arrput(metal, ((IndexedRect){rect_placed(shape->rect, placement),
                                             check->first_of_component[i] + shape->owner}));
    }
    return metal;
}

// A bit for each level on which a cell has metal.
static uint64_t levels_of_cells(const Chip *chip) {
    uint64_t levels = 0;
    for (int32_t i = 0; i < LENGTH(chip->lef->macros); i++) {
        foreach (shape, chip->macros[i].pin_metal)
            levels |= 1ULL << shape->layer;
        foreach (shape, chip->macros[i].real_metal)
            levels |= 1ULL << shape->layer;
    }
    return levels;
}

static int32_t *traced_with_cells(const Check *check, uint64_t levels, bool is_real) {
    int32_t *sets = sets_new(check->nodes);
    for (int32_t level = 0; level < ROUTING_LAYER_LIMIT; level++)
        if (levels >> level & 1) {
            IndexedRect *metal = metal_on(check, level, is_real);
            join_touching_on_layer(metal, LENGTH(metal), sets);
            arrfree(metal);
        }
    return sets;
}

static bool are_traced_alike(Check *check) {
    for (int32_t node = 0; node < check->first_net; node++)
        if (set_of(check->by_lef, node) != set_of(check->by_gds, node))
            return false;
    return true;
}

// The other levels are the same in both, and matter only once the cells' levels differ.
static void trace_other_levels(Check *check, uint64_t done) {
    int32_t *sets = sets_new(check->nodes);
    for (int32_t level = 0; level < ROUTING_LAYER_LIMIT; level++)
        if (!(done >> level & 1))
            join_touching_on_layer(check->top_metal[level], LENGTH(check->top_metal[level]), sets);
    for (int32_t node = 0; node < check->first_of_component[0]; node++) {
        sets_join(check->by_lef, node, set_of(sets, node));
        sets_join(check->by_gds, node, set_of(sets, node));
    }
    free(sets);
}

static const char *net_name(const Check *check, int32_t node) {
    const Def *def = check->chip->def;
    int32_t net = check->nets[node] - check->first_net;
    if (net >= LENGTH(def->nets))
        return net == LENGTH(def->nets) ? "power" : "ground";
    return def->nets[net].name;
}

static const char *described(Check *check, int32_t node) {
    const Def *def = check->chip->def;
    Arena *arena = &check->arena;
    if (node < check->first_port)
        return node < check->first_fill ? arena_format(arena, "net %s", net_name(check, node))
                                        : "fill";
    if (node < check->first_of_component[0])
        return arena_format(arena, "port %s", def->ports[node - check->first_port].name);
    int32_t i = 0;
    while (check->first_of_component[i + 1] <= node)
        i++;
    const LefMacro *macro = &check->chip->lef->macros[def->components[i].macro];
    int32_t pin = node - check->first_of_component[i];
    const char *part = pin < LENGTH(macro->pins)
                           ? arena_format(arena, "pin %s", macro->pins[pin].name)
                           : "inner metal";
    return arena_format(arena, "%s of %s (%s)", part, def->components[i].name, macro->name);
}

static void add_open(Check *check, int32_t node, int32_t other) {
    if (check->shorts + check->opens++ < FAULTS_SHOWN)
        arrput(check->faults, arena_format(&check->arena, "open in net %s: %s is cut off from %s",
                                           net_name(check, node), described(check, node),
                                           described(check, other)));
}

// Pins and ports of one net that the LEF joins must be joined in fact.
static void find_opens(Check *check) {
    struct {
        Point key; // a net, and a set by the LEF
        int32_t value;
    } *firsts = NULL;
    int32_t *parts = sets_new(check->nodes); // sets by the GDSII, joined as they are reported
    for (int32_t node = check->first_port; node < check->first_net; node++) {
        if (check->nets[node] == NOT_FOUND)
            continue;
        Point key = {check->nets[node], set_of(check->by_lef, node)};
        ptrdiff_t known = hmgeti(firsts, key);
        if (known < 0) {
            hmput(firsts, key, node);
            continue;
        }
        int32_t first = firsts[known].value;
        int32_t a = set_of(check->by_gds, node), b = set_of(check->by_gds, first);
        if (set_of(parts, a) != set_of(parts, b))
            add_open(check, node, first);
        sets_join(parts, a, b);
    }
    hmfree(firsts);
    free(parts);
}

static void add_short(Check *check, int32_t level, IndexedRect a, IndexedRect b) {
    const Chip *chip = check->chip;
    Point at = rect_centre(rect_within(a.rect, b.rect));
    double micron = chip->gds->metres_per_unit * 1e6;
    if (check->shorts++ + check->opens < FAULTS_SHOWN)
        arrput(check->faults,
               arena_format(&check->arena, "short on %s at (%.3f, %.3f): %s touches %s",
                            chip->lef->layers[chip->lef->routing[level]].name, at.x * micron,
                            at.y * micron, described(check, a.id), described(check, b.id)));
}

// Looks among the sets by the GDSII that are marked as faulty. Each short is then taken as meant,
// so that it is reported once.
static void locate_shorts(Check *check, int32_t level, const bool *is_faulty) {
    int32_t *meant = check->by_lef;
    IndexedRect *metal = metal_on(check, level, true), *suspects = NULL, *near = NULL;
    foreach (item, metal)
        if (is_faulty[set_of(check->by_gds, item->id)])
            arrput(suspects, *item);
    RectIndex index = rect_index_new(suspects, LENGTH(suspects));
    foreach (item, suspects) {
        CLEAR(near);
        rect_index_find(&index, item->rect, &near);
        foreach (other, near)
            if (set_of(meant, item->id) != set_of(meant, other->id)) {
                add_short(check, level, *item, *other);
                sets_join(meant, item->id, other->id);
            }
    }
    rect_index_free(&index);
    arrfree(near);
    arrfree(suspects);
    arrfree(metal);
}

// What is joined in fact must be of one net, or be joined by the LEF too. Uses up `by_lef`.
static void find_shorts(Check *check, uint64_t levels) {
    int32_t *meant = check->by_lef;
    for (int32_t node = 0; node < check->first_net; node++)
        if (check->nets[node] != NOT_FOUND)
            sets_join(meant, node, check->nets[node]);
    bool *is_faulty = NEW(bool, (size_t)check->nodes), has_fault = false;
    for (int32_t node = 0; node < check->first_net; node++) {
        int32_t first = set_of(check->by_gds, node);
        if (set_of(meant, node) != set_of(meant, first))
            has_fault = is_faulty[first] = true;
    }
    for (int32_t level = 0; has_fault && level < ROUTING_LAYER_LIMIT; level++)
        if (levels >> level & 1)
            locate_shorts(check, level, is_faulty);
    free(is_faulty);
}

static _Noreturn void refuse(const Check *check) {
    for (int32_t i = 1; i < LENGTH(check->faults); i++)
        note("%s: %s", check->chip->source, check->faults[i]);
    fail("%s: %s; in all, the cells' metal makes %d short%s and %d open%s that their LEF does not "
         "show; route with the LEF of these very cells, or let swapcells place hardened ones",
         check->chip->source, check->faults[0], check->shorts, check->shorts == 1 ? "" : "s",
         check->opens, check->opens == 1 ? "" : "s");
}

void chip_check_metal(Chip *chip) {
    for (int32_t i = 0; i < LENGTH(chip->lef->macros); i++)
        if (chip->macros[i].parts)
            drawn_macro_trace(&chip->macros[i], chip->gds, chip->map);
    Check check = check_new(chip);
    uint64_t levels = levels_of_cells(chip);
#pragma omp parallel sections
    {
#pragma omp section
        check.by_gds = traced_with_cells(&check, levels, true);
#pragma omp section
        check.by_lef = traced_with_cells(&check, levels, false);
    }
    if (!are_traced_alike(&check)) {
        trace_other_levels(&check, levels);
        find_opens(&check);
        find_shorts(&check, levels);
    }
    if (check.faults)
        refuse(&check);
    check_free(&check);
}
