#include "eda/liberty/liberty_timing.h"

#include <math.h>
#include <strings.h>

#define NODE_FAIL(scope, node, ...) \
    text_fail(&(scope)->tree->files[(node)->file], (node)->name.text, __VA_ARGS__)

// Takes a number off the front of `item`.
static double take_number(const LibertyScope *scope, const LibertyNode *node, Word *item) {
    char *end = NULL;
    double number = strtod(item->text, &end);
    size_t length = (size_t)(end - item->text);
    if (length == 0 || length > item->length || !isfinite(number))
        NODE_FAIL(scope, node, "found '%.*s' where a number for '%.*s' should be", SHOWN(*item),
                  SHOWN(node->name));
    *item = (Word){end, item->length - length};
    return number;
}

static double number_at(const LibertyScope *scope, const LibertyNode *node, size_t index) {
    Word list = node->value, item = liberty_next_item(&list);
    for (; index > 0; index--)
        item = liberty_next_item(&list);
    return take_number(scope, node, &item);
}

static size_t item_count(const LibertyNode *node) {
    size_t count = 0;
    for (Word list = node ? node->value : word_of(""); liberty_next_item(&list).length;)
        count++;
    return count;
}

// Reads "1ns" or "1, pf" as a multiple of 10 to the `exponent` of the unit that ends in `symbol`.
static double read_unit(const LibertyScope *scope, const char *name, const char *symbol,
                        int exponent) {
    static const char PREFIXES[] = "fFpPnNuUmM";
    const LibertyNode *node = liberty_node(scope->library->children, name);
    if (!node)
        return 1000; // pF and ns
    Word list = node->value, unit = liberty_next_item(&list);
    double size = take_number(scope, node, &unit);
    if (!unit.length)
        unit = liberty_next_item(&list);
    const char *prefix = unit.length == 2 ? strchr(PREFIXES, unit.text[0]) : NULL;
    if (!prefix || strncasecmp(unit.text + 1, symbol, 1) != 0)
        NODE_FAIL(scope, node, "found '%.*s' where a unit such as p%s should be", SHOWN(unit),
                  symbol);
    int step = (int)(prefix - PREFIXES) / 2;
    return size * pow(10, 3 * step - 15 - exponent);
}

LibertyScope liberty_scope_open(const LibertyTree *tree, const LibertyNode *library) {
    LibertyScope scope = {tree, library};
    scope.femtofarads = read_unit(&scope, "capacitive_load_unit", "f", -15);
    scope.picoseconds = read_unit(&scope, "time_unit", "s", -12);
    for (const LibertyNode *node = library->children;
         (node = liberty_node(node, "lu_table_template")); node = node->next) {
        Word list = node->value, name = liberty_next_item(&list);
        names_set(&scope.template_names, arena_text(&scope.arena, name.text, name.length),
                  LENGTH(scope.templates));
        arrput(scope.templates, node);
    }
    return scope;
}

void liberty_scope_close(LibertyScope *scope) {
    arrfree(scope->templates);
    names_free(&scope->template_names);
    arena_free(&scope->arena);
}

static double number_of(const LibertyScope *scope, const LibertyNode *group, const char *name) {
    const LibertyNode *node = liberty_node(group->children, name);
    if (!node)
        return NAN;
    Word list = node->value, item = liberty_next_item(&list);
    double number = take_number(scope, node, &item);
    if (item.length || liberty_next_item(&list).length) // as in "1,5", "2pf" or "2 * k"
        NODE_FAIL(scope, node, "found '%.*s' where a plain number for '%s' should be",
                  SHOWN(node->value), name);
    return number;
}

double liberty_capacitance(const LibertyScope *scope, const LibertyNode *group, const char *name,
                           double otherwise) {
    double value = number_of(scope, group, name);
    return isnan(value) ? otherwise : value * scope->femtofarads;
}

// The table's loads, and how many values lie between those for one load and the next.
static const LibertyNode *load_axis(const LibertyScope *scope, const LibertyNode *table,
                                    size_t *stride) {
    static const char *const AXES[][2] = {
        {"variable_3", "index_3"}, {"variable_2", "index_2"}, {"variable_1", "index_1"}};
    Word list = table->value;
    int32_t found = names_find(&scope->template_names, liberty_next_item(&list));
    *stride = 1;
    for (size_t i = 0; found != NOT_FOUND && i < COUNT_OF(AXES); i++) {
        const LibertyNode *defaults = scope->templates[found]->children;
        const LibertyNode *variable = liberty_node(defaults, AXES[i][0]);
        const LibertyNode *index = liberty_node(table->children, AXES[i][1]);
        index = index ? index : liberty_node(defaults, AXES[i][1]);
        if (variable && words_equal(variable->value, word_of("total_output_net_capacitance")))
            return index;
        *stride *= variable && item_count(index) ? item_count(index) : 1;
    }
    return NULL;
}

// The line through the delays at the least and the greatest load.
static LibertyArc table_arc(const LibertyScope *scope, const LibertyNode *table) {
    const LibertyNode *values = table ? liberty_node(table->children, "values") : NULL;
    if (!values)
        return (LibertyArc){NAN, NAN};
    size_t stride = 0;
    const LibertyNode *loads = load_axis(scope, table, &stride);
    size_t count = item_count(loads);
    double delay = number_at(scope, values, 0) * scope->picoseconds;
    if (count < 2)
        return (LibertyArc){delay, 0};
    double least = number_at(scope, loads, 0) * scope->femtofarads;
    double most = number_at(scope, loads, count - 1) * scope->femtofarads;
    double loaded = number_at(scope, values, (count - 1) * stride) * scope->picoseconds;
    double resistance = most > least ? (loaded - delay) / (most - least) : 0;
    return (LibertyArc){delay - resistance * least, resistance};
}

// The model that came before tables.
static LibertyArc linear_arc(const LibertyScope *scope, const LibertyNode *timing,
                             const char *delay, const char *resistance) {
    return (LibertyArc){number_of(scope, timing, delay) * scope->picoseconds,
                        number_of(scope, timing, resistance) * scope->picoseconds /
                            scope->femtofarads};
}

LibertyArc liberty_slowest_arc(const LibertyScope *scope, const LibertyNode *pin) {
    LibertyArc slowest = {NAN, NAN};
    for (const LibertyNode *timing = pin->children; (timing = liberty_node(timing, "timing"));
         timing = timing->next) {
        LibertyArc arcs[] = {table_arc(scope, liberty_node(timing->children, "cell_rise")),
                             table_arc(scope, liberty_node(timing->children, "cell_fall")),
                             linear_arc(scope, timing, "intrinsic_rise", "rise_resistance"),
                             linear_arc(scope, timing, "intrinsic_fall", "fall_resistance")};
        for (size_t i = 0; i < COUNT_OF(arcs); i++)
            if (isfinite(arcs[i].delay) && !(arcs[i].delay <= slowest.delay))
                slowest = arcs[i];
    }
    return slowest;
}
