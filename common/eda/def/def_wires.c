// The widths and extensions that LEF's layers and the non-default rules give to DEF's wires.
#include "eda/def/def_parser.h"

// A routing level at the point of a via.
typedef struct {
    Point at;
    int32_t level;
} Landing;

typedef struct {
    const DefParser *parser;
    Span vias;
    Landing *landings; // sorted; listed only once a rule asks for them
} NetVias;

WireRule def_wire_rule_in(WireRule rule, int32_t units) {
    return (WireRule){lef_length_in(rule.width, units), lef_length_in(rule.diagonal_width, units),
                      lef_length_in(rule.extension, units), rule.has_extension,
                      lef_length_in(rule.spacing, units)};
}

static int compare_landings(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Landing));
}

static bool has_via_at(NetVias *net, Landing landing) {
    const Def *def = net->parser->def;
    if (!net->landings) {
        foreach (via, def->vias, net->vias) {
            const DefViaKind *kind = &def->via_kinds[via->kind];
            for (int32_t level = kind->bottom; level <= kind->top; level++)
                arrput(net->landings, ((Landing){via->at, level}));
        }
        SORT(net->landings, compare_landings);
    }
    return net->landings && bsearch(&landing, net->landings, arrlenu(net->landings), sizeof landing,
                                    compare_landings);
}

// The least that the layer allows and that is no less than `width`; past the last, `width` itself.
static int32_t wrong_way_width(const LefLayer *layer, int32_t width, int32_t units) {
    int32_t least = INT32_MAX;
    foreach (listed, layer->wrong_way_widths)
        if (lef_length_in(*listed, units) >= width)
            least = MIN(least, lef_length_in(*listed, units));
    return least == INT32_MAX ? width : least;
}

// A wire that is widened for going the wrong way keeps the extension of its rule.
static void settle_wire(NetVias *net, DefWire *wire, int32_t rule_index) {
    const DefParser *parser = net->parser;
    const LefLayer *layer = &parser->lef->layers[parser->lef->routing[wire->level]];
    int32_t units = parser->def->units;
    bool has_rule =
        rule_index != NOT_FOUND && parser->def->rules[rule_index].wires[wire->level].width;
    WireRule rule = has_rule ? parser->def->rules[rule_index].wires[wire->level]
                             : def_wire_rule_in(layer->wires, units);
    bool along_x = wire->from.x != wire->to.x, along_y = wire->from.y != wire->to.y;
    wire->width =
        MAX(along_x && along_y && rule.diagonal_width ? rule.diagonal_width : rule.width, 1);
    if (along_x != along_y && along_y == layer->horizontal)
        wire->width = wrong_way_width(layer, wire->width, units);
    for (int end = 0; end < 2; end++) {
        if (wire->reach[end] != REACH_UNSTATED)
            continue;
        Landing landing = {end ? wire->to : wire->from, wire->level};
        wire->reach[end] =
            rule.has_extension && has_via_at(net, landing) ? rule.extension : rule.width / 2;
    }
}

void def_finish_wires(DefParser *parser, int32_t first_wire, int32_t first_via, int32_t rule) {
    Def *def = parser->def;
    NetVias net = {parser, SPAN_SINCE(def->vias, first_via)};
    int32_t kept = first_wire;
    foreach (wire, def->wires, SPAN_SINCE(def->wires, first_wire)) {
        if (wire->width == WIDTH_OF_RULE)
            settle_wire(&net, wire, wire->rule == RULE_OF_NET ? rule : wire->rule);
        if ((wire->from.x == wire->to.x) != (wire->from.y == wire->to.y)) {
            def->wires[kept++] = *wire;
            continue;
        }
        if (wire->from.x != wire->to.x)
            def->inexact = "a slanted wire";
        shapes_add_stroke(&parser->scratch, parser->lef->routing[wire->level], wire->from, wire->to,
                          wire->width);
        expansion_count(parser->lexer, &parser->shapes_made, arrlen(parser->scratch));
        def_add_patches(parser, wire->net);
    }
    arrsetlen(def->wires, (size_t)kept);
    arrfree(net.landings);
}
