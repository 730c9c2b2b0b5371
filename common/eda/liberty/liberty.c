#include "eda/liberty/liberty.h"

#include <math.h>

#include "eda/liberty/liberty_timing.h"

typedef struct {
    Liberty *liberty;
    LibertyScope scope;
    double input_capacitance, max_load; // the library's defaults
} Builder;

static const char *take_item(Builder *builder, Word *list) {
    Word item = liberty_next_item(list);
    return arena_text(&builder->liberty->arena, item.text, item.length);
}

static const char *text_of(Builder *builder, const LibertyNode *group, const char *name,
                           const char *otherwise) {
    const LibertyNode *node = liberty_node(group->children, name);
    return node ? arena_text(&builder->liberty->arena, node->value.text, node->value.length)
                : otherwise;
}

// `pin` holds what the group inherits from its bus or bundle.
static LibertyPin read_pin(Builder *builder, const LibertyNode *group, LibertyPin pin) {
    static const char *const DIRECTIONS[] = {"internal", "input", "output", "inout"};
    const LibertyScope *scope = &builder->scope;
    for (PinDirection direction = 0; direction < COUNT_OF(DIRECTIONS); direction++)
        if (liberty_has_value(group, "direction", DIRECTIONS[direction]))
            pin.direction = direction;
    pin.function = text_of(builder, group, "function", pin.function);
    pin.three_state = text_of(builder, group, "three_state", pin.three_state);
    pin.is_clock |= liberty_has_value(group, "clock", "true");
    double by_edge = fmax(liberty_capacitance(scope, group, "rise_capacitance", NAN),
                          liberty_capacitance(scope, group, "fall_capacitance", NAN));
    pin.capacitance = (float)liberty_capacitance(scope, group, "capacitance",
                                                 isnan(by_edge) ? pin.capacitance : by_edge);
    pin.max_load = (float)liberty_capacitance(scope, group, "max_capacitance", pin.max_load);
    LibertyArc arc = liberty_slowest_arc(scope, group);
    if (!isnan(arc.delay)) {
        pin.delay = (float)arc.delay;
        pin.resistance = (float)arc.resistance;
    }
    return pin;
}

static bool has_pin(const LibertyCell *cell, Span pins, const char *name) {
    foreach (pin, cell->pins, pins)
        if (strcmp(pin->name, name) == 0)
            return true;
    return false;
}

// The pins of a bus or bundle come before it, so that they are found first.
static void read_pins(Builder *builder, LibertyCell *cell, const LibertyNode *parent,
                      LibertyPin inherited) {
    for (const LibertyNode *node = parent->children; node; node = node->next) {
        if (!liberty_is_pin_group(node))
            continue;
        LibertyPin pin = read_pin(builder, node, inherited);
        int32_t first = LENGTH(cell->pins);
        read_pins(builder, cell, node, pin);
        Span inner = SPAN_SINCE(cell->pins, first);
        const LibertyNode *members = liberty_node(node->children, "members");
        for (Word names = (members ? members : node)->value;
             *(pin.name = take_item(builder, &names));)
            if (!has_pin(cell, inner, pin.name))
                arrput(cell->pins, pin);
    }
}

static bool is_store(const LibertyNode *node) {
    return liberty_is(node, "ff") || liberty_is(node, "latch") || liberty_is(node, "ff_bank") ||
           liberty_is(node, "latch_bank");
}

// A dash keeps the place of a name that is missing.
static void append_name(Builder *builder, const char **list, const char *name) {
    *list = arena_format(&builder->liberty->arena, "%s%s%s", *list, **list ? " " : "",
                         *name ? name : "-");
}

static void read_state(Builder *builder, LibertyCell *cell, const LibertyNode *group) {
    cell->state = cell->inverse_state = "";
    for (const LibertyNode *node = group->children; node; node = node->next) {
        if (!is_store(node))
            continue;
        Word names = node->value;
        cell->is_sequential = true;
        append_name(builder, &cell->state, take_item(builder, &names));
        append_name(builder, &cell->inverse_state, take_item(builder, &names));
    }
    cell->is_sequential |=
        liberty_node(group->children, "statetable") || liberty_node(group->children, "memory");
}

static void read_supplies(Builder *builder, LibertyCell *cell, const LibertyNode *group) {
    static const char *const GROUNDS[] = {"primary_ground", "backup_ground", "internal_ground",
                                          "pwell", "deeppwell"};
    for (const LibertyNode *pin = group->children; (pin = liberty_node(pin, "pg_pin"));
         pin = pin->next) {
        LibertySupply supply = {0};
        for (size_t i = 0; i < COUNT_OF(GROUNDS); i++)
            supply.is_ground |= liberty_has_value(pin, "pg_type", GROUNDS[i]);
        for (Word names = pin->value; *(supply.name = take_item(builder, &names));)
            arrput(cell->supplies, supply);
    }
}

static void read_cell(Builder *builder, const LibertyNode *library, const LibertyNode *group) {
    Liberty *liberty = builder->liberty;
    Word list = group->value;
    LibertyCell cell = {take_item(builder, &list)};
    if (liberty_cell(liberty, cell.name))
        return;
    const char *text = builder->scope.tree->files[group->file].bytes;
    cell.range = (TextRange){LENGTH(liberty->files) + group->file,
                             (size_t)(group->name.text - text), (size_t)(group->end - text)};
    read_state(builder, &cell, group);
    cell.vectors = liberty_vectors_read(library, group, &liberty->arena);
    read_pins(builder, &cell, group,
              (LibertyPin){"", "", "", PIN_UNSPECIFIED, false, (float)builder->input_capacitance,
                           (float)builder->max_load, NAN, NAN});
    read_supplies(builder, &cell, group);
    names_set(&liberty->cell_names, cell.name, LENGTH(liberty->cells));
    arrput(liberty->cells, cell);
}

static void read_library(Liberty *liberty, const LibertyTree *tree, const LibertyNode *library) {
    Builder builder = {liberty, liberty_scope_open(tree, library)};
    builder.input_capacitance =
        liberty_capacitance(&builder.scope, library, "default_input_pin_cap", NAN);
    builder.max_load = liberty_capacitance(&builder.scope, library, "default_max_capacitance", NAN);
    for (const LibertyNode *cell = library->children; (cell = liberty_node(cell, "cell"));
         cell = cell->next)
        read_cell(&builder, library, cell);
    liberty_scope_close(&builder.scope);
}

static void adopt_tree(Liberty *liberty, LibertyTree *tree) {
    const LibertyNode *library = liberty_node(tree->root, "library");
    if (!library)
        fail_at(tree->files[0].name, 1, "found no library group; give a Liberty file here");
    for (; library; library = liberty_node(library->next, "library"))
        read_library(liberty, tree, library);
    foreach (file, tree->files) {
        file->name = arena_copy(&liberty->arena, file->name);
        arrput(liberty->files, *file);
    }
    liberty_tree_free(tree);
}

void liberty_read(Liberty *liberty, const char *const *paths, size_t count) {
    *liberty = (Liberty){0};
    LibertyTree *trees = NEW(LibertyTree, count);
#pragma omp taskloop grainsize(1)
    for (size_t i = 0; i < count; i++)
        trees[i] = liberty_tree_read(paths[i]);
    for (size_t i = 0; i < count; i++)
        adopt_tree(liberty, &trees[i]);
    free(trees);
}

void liberty_free(Liberty *liberty) {
    foreach (file, liberty->files)
        input_free(file);
    foreach (cell, liberty->cells) {
        arrfree(cell->pins);
        arrfree(cell->vectors);
        arrfree(cell->supplies);
    }
    arrfree(liberty->files);
    arrfree(liberty->cells);
    names_free(&liberty->cell_names);
    arena_free(&liberty->arena);
}

const LibertyCell *liberty_cell(const Liberty *liberty, const char *name) {
    int32_t index = names_find(&liberty->cell_names, word_of(name));
    return index == NOT_FOUND ? NULL : &liberty->cells[index];
}

// Whether `name` is "BUS[bit]" and `pin` that bit, a range that holds it, or the bus.
static bool covers_bit(const char *pin, const char *name) {
    size_t base = strcspn(name, "[<");
    if (!name[base] || strncmp(pin, name, base) != 0)
        return false;
    if (pin[base] != '[' && pin[base] != '<')
        return !pin[base];
    char *end = NULL;
    long bit = strtol(name + base + 1, NULL, 10), from = strtol(pin + base + 1, &end, 10);
    long to = *end == ':' ? strtol(end + 1, NULL, 10) : from;
    return (from <= bit && bit <= to) || (to <= bit && bit <= from);
}

bool liberty_names_pin(const char *declared, const char *pin) {
    return strcmp(declared, pin) == 0 || covers_bit(declared, pin);
}

const LibertyPin *liberty_pin(const LibertyCell *cell, const char *name) {
    foreach (pin, cell->pins)
        if (liberty_names_pin(pin->name, name))
            return pin;
    return NULL;
}
