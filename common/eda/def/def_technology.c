// DEF's VIAS, NONDEFAULTRULES and STYLES, and the LEF's as the design comes to use them.
#include "eda/def/def_parser.h"
#include "eda/lef/lef_parser.h"

// Takes over `shapes`.
static int32_t add_via_kind(Def *def, const Lef *lef, const char *name, LefShape *shapes) {
    DefViaKind kind = {shapes, NOT_FOUND, NOT_FOUND, NOT_FOUND, .name = name};
    foreach (shape, shapes) {
        const LefLayer *layer = &lef->layers[shape->layer];
        if (layer->type == LEF_OTHER &&
            (kind.side_layer == NOT_FOUND || layer->width > lef->layers[kind.side_layer].width))
            kind.side_layer = shape->layer; // the conductor, which is wider than its cut
        if (layer->type != LEF_ROUTING)
            continue;
        kind.bottom = kind.top == NOT_FOUND ? layer->level : MIN(kind.bottom, layer->level);
        kind.top = MAX(kind.top, layer->level);
    }
    if (kind.bottom != kind.top)
        kind.side_layer = NOT_FOUND;
    arrput(def->via_kinds, kind);
    return LENGTH(def->via_kinds) - 1;
}

static int32_t add_lef_via(Def *def, const Lef *lef, const LefVia *via) {
    LefShape *shapes = NULL;
    foreach (shape, via->shapes)
        arrput(shapes, ((LefShape){lef_rect_in(shape->rect, def->units), shape->layer}));
    return add_via_kind(def, lef, via->name, shapes);
}

int32_t def_via_kind(Def *def, const Lef *lef, const LefVia *via) {
    for (int32_t kind = LENGTH(def->via_kinds) - 1; kind >= 0; kind--)
        if (def->via_kinds[kind].orientation == ORIENT_N &&
            strcmp(def->via_kinds[kind].name, via->name) == 0)
            return kind;
    return add_lef_via(def, lef, via);
}

// Returns `kind`, which is new.
static int32_t checked_via_kind(DefParser *parser, int32_t kind) {
    const LefShape *shapes = parser->def->via_kinds[kind].shapes;
    foreach (shape, shapes)
        if (parser->lef->layers[shape->layer].type == LEF_UNDEFINED)
            LEXER_FAIL(parser->lexer,
                       "no LEF file defines layer '%s' of this via; add its technology LEF",
                       parser->lef->layers[shape->layer].name);
    expansion_count(parser->lexer, &parser->shapes_made, arrlen(shapes));
    return kind;
}

static void read_via_clause(DefParser *parser, ViaRecipe *recipe, LefShape **shapes) {
    Lexer *lexer = parser->lexer;
    bool is_rect = lexer_accept(lexer, "RECT");
    if (is_rect || lexer_accept(lexer, "POLYGON")) {
        int32_t layer = def_take_layer(parser);
        def_skip_mask(lexer);
        if (is_rect)
            arrput(*shapes, ((LefShape){def_take_rect(lexer), layer}));
        else
            def_take_polygon(parser, layer, shapes);
    } else if (lexer_accept(lexer, "LAYERS")) {
        for (size_t i = 0; i < COUNT_OF(recipe->layers); i++)
            recipe->layers[i] = def_take_layer(parser);
        recipe->has_layers = true;
    } else if (!via_recipe_accept(lexer, recipe)) {
        def_skip_clause(lexer);
    }
}

void def_read_via(DefParser *parser) {
    const char *name = def_keep(parser, lexer_name(parser->lexer));
    ViaRecipe recipe = {0};
    LefShape *shapes = NULL;
    while (def_next_clause(parser->lexer))
        read_via_clause(parser, &recipe, &shapes);
    if (recipe.has_layers)
        shapes_add_via(&shapes, parser->lexer, recipe);
    names_set(&parser->via_names, name,
              checked_via_kind(parser, add_via_kind(parser->def, parser->lef, name, shapes)));
}

int32_t def_take_via(DefParser *parser) {
    Word name = lexer_name(parser->lexer);
    int32_t kind = names_find(&parser->via_names, name);
    if (kind != NOT_FOUND)
        return kind;
    int32_t found = names_find(&parser->lef->via_names, name);
    if (found == NOT_FOUND)
        LEXER_FAIL(parser->lexer,
                   "via '%.*s' is in no LEF file and no VIAS section above; add its technology LEF",
                   SHOWN(name));
    const LefVia *via = &parser->lef->vias[found];
    if (via->is_ambiguous)
        LEXER_FAIL(parser->lexer, "the LEF files define via '%.*s' in two ways; give only one",
                   SHOWN(name));
    kind = checked_via_kind(parser, add_lef_via(parser->def, parser->lef, via));
    names_set(&parser->via_names, via->name, kind);
    return kind;
}

int32_t def_turned_via(DefParser *parser, int32_t kind, Orientation orientation) {
    if (orientation == ORIENT_N)
        return kind;
    if (!parser->def->via_kinds[kind].turned[orientation]) {
        LefShape *shapes = NULL;
        foreach (shape, parser->def->via_kinds[kind].shapes)
            arrput(shapes, ((LefShape){rect_oriented(shape->rect, orientation), shape->layer}));
        const char *name = parser->def->via_kinds[kind].name;
        int32_t turned =
            checked_via_kind(parser, add_via_kind(parser->def, parser->lef, name, shapes));
        parser->def->via_kinds[turned].orientation = orientation;
        parser->def->via_kinds[kind].turned[orientation] = turned + 1;
    }
    return parser->def->via_kinds[kind].turned[orientation] - 1;
}

static int32_t add_rule(DefParser *parser, const LefRule *rule) {
    names_set(&parser->rule_names, rule->name, LENGTH(parser->def->rules));
    arrput(parser->def->rules, *rule);
    return LENGTH(parser->def->rules) - 1;
}

static void read_rule_layer(DefParser *parser, LefRule *rule) {
    const LefLayer *layer = &parser->lef->layers[def_take_layer(parser)];
    Lexer *lexer = parser->lexer;
    WireRule wires = {0};
    do
        if (lexer_accept(lexer, "SPACING"))
            wires.spacing = lexer_size(lexer);
    while (lef_accept_wire_rule(lexer, &wires));
    if (layer->type == LEF_ROUTING)
        rule->wires[layer->level] = wires;
}

void def_read_rule(DefParser *parser) {
    Lexer *lexer = parser->lexer;
    LefRule rule = {def_keep(parser, lexer_name(lexer))};
    while (def_next_clause(lexer)) {
        rule.has_vias |=
            lexer_at(lexer, "VIA") || lexer_at(lexer, "VIARULE") || lexer_at(lexer, "MINCUTS");
        if (lexer_accept(lexer, "LAYER"))
            read_rule_layer(parser, &rule);
        def_skip_clause(lexer);
    }
    add_rule(parser, &rule);
}

int32_t def_take_rule(DefParser *parser) {
    bool is_default = lexer_at(parser->lexer, "DEFAULT");
    Word name = lexer_name(parser->lexer);
    int32_t index = names_find(&parser->rule_names, name);
    if (index != NOT_FOUND || is_default)
        return index;
    int32_t found = names_find(&parser->lef->rule_names, name);
    if (found == NOT_FOUND)
        LEXER_FAIL(parser->lexer,
                   "rule '%.*s' is in no LEF file and no NONDEFAULTRULES section above; add the "
                   "LEF that defines it",
                   SHOWN(name));
    LefRule rule = parser->lef->rules[found];
    if (rule.is_ambiguous)
        LEXER_FAIL(parser->lexer, "the LEF files define rule '%.*s' in two ways; give only one",
                   SHOWN(name));
    for (size_t level = 0; level < COUNT_OF(rule.wires); level++)
        rule.wires[level] = def_wire_rule_in(rule.wires[level], parser->def->units);
    return add_rule(parser, &rule);
}

void def_read_style(DefParser *parser) {
    Lexer *lexer = parser->lexer;
    lexer_expect(lexer, "STYLE");
    names_set(&parser->style_names, def_keep(parser, lexer_name(lexer)), LENGTH(parser->styles));
    Point *corners = def_take_corners(lexer);
    if (LENGTH(corners) < 3 || LENGTH(corners) > STYLE_CORNER_LIMIT)
        LEXER_FAIL(lexer, "this style has %d corners; the limits are 3 and %d", LENGTH(corners),
                   STYLE_CORNER_LIMIT);
    arrput(parser->styles, corners);
    lexer_expect(lexer, ";");
}

const Point *def_take_style(DefParser *parser) {
    Word name = lexer_name(parser->lexer);
    int32_t style = names_find(&parser->style_names, name);
    if (style == NOT_FOUND)
        LEXER_FAIL(parser->lexer, "no STYLES section above has style %.*s", SHOWN(name));
    return parser->styles[style];
}
