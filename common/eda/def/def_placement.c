// DEF's COMPONENTS and PINS.
#include "eda/def/def_parser.h"
#include "eda/lef/lef_parser.h"

static bool accept_place(Lexer *lexer, Point *at, Orientation *orientation) {
    if (!lexer_accept(lexer, "PLACED") && !lexer_accept(lexer, "FIXED") &&
        !lexer_accept(lexer, "COVER"))
        return false;
    *at = lexer_pair(lexer);
    if (!lexer_accept_orientation(lexer, orientation))
        lexer_fail(lexer, "an orientation such as N or FS");
    return true;
}

static Rect hull_with(Rect hull, const LefShape *shapes) {
    foreach (shape, shapes)
        hull = rect_hull(hull, shape->rect);
    return hull;
}

// Only a macro in coarser units than the Def's can outgrow them.
static void check_reach(const DefParser *parser, const LefMacro *macro) {
    if (macro->units >= parser->def->units)
        return;
    Rect hull = rect_hull(rect_between(macro->origin, macro->size), (Rect){0});
    hull = hull_with(hull, macro->obstructions);
    foreach (pin, macro->pins)
        hull = hull_with(hull, pin->shapes);
    int32_t limit = COORDINATE_LIMIT / parser->def->units;
    if (MAX(-MIN(hull.x0, hull.y0), MAX(hull.x1, hull.y1)) > limit * macro->units)
        LEXER_FAIL(parser->lexer,
                   "cell '%s' reaches beyond the limit of %d microns for these UNITS", macro->name,
                   limit);
}

static int32_t take_macro(DefParser *parser) {
    Word name = lexer_name(parser->lexer);
    int32_t macro = names_find(&parser->lef->macro_names, name);
    if (macro == NOT_FOUND)
        LEXER_FAIL(parser->lexer, "no LEF file defines cell '%.*s'; add the LEF that does",
                   SHOWN(name));
    if (parser->lef->macros[macro].is_ambiguous)
        LEXER_FAIL(parser->lexer, "the LEF files define cell '%.*s' in two ways; give only one",
                   SHOWN(name));
    check_reach(parser, &parser->lef->macros[macro]);
    return macro;
}

void def_read_component(DefParser *parser) {
    Def *def = parser->def;
    Lexer *lexer = parser->lexer;
    Word name = lexer_name(lexer);
    if (names_find(&parser->component_names, name) != NOT_FOUND)
        LEXER_FAIL(lexer, "component '%.*s' is listed twice; remove or rename one", SHOWN(name));
    DefComponent component = {def_keep(parser, name), .first_pin = LENGTH(def->pin_nets)};
    component.macro_begin = lexer_offset(lexer, lexer->token.text);
    component.macro = take_macro(parser);
    component.macro_end = lexer_offset(lexer, lexer->previous);
    def_skip_clause(lexer); // old versions list nets here
    while (def_next_clause(lexer)) {
        if (accept_place(lexer, &component.corner, &component.orientation))
            component.is_placed = true;
        else
            def_skip_clause(lexer);
    }
    int32_t pins = LENGTH(parser->lef->macros[component.macro].pins);
    expansion_count(lexer, &parser->shapes_made, pins);
    for (int32_t i = 0; i < pins; i++)
        arrput(def->pin_nets, NOT_FOUND);
    names_set(&parser->component_names, component.name, LENGTH(def->components));
    arrput(def->components, component);
}

// "A.extra2[3]" is a further part of "A[3]".
static const char *port_name_of(DefParser *parser, const char *name) {
    const char *extra = strstr(name, ".extra");
    const char *digits = extra ? extra + strlen(".extra") : "";
    const char *rest = digits + strspn(digits, "0123456789");
    if (rest == digits || (*rest && *rest != '[' && *rest != '<'))
        return name;
    return arena_format(&parser->def->arena, "%.*s%s", (int)(extra - name), name, rest);
}

static DefPort *take_port(DefParser *parser) {
    const char *written = def_keep(parser, lexer_name(parser->lexer));
    const char *name = port_name_of(parser, written);
    int32_t port = names_find(&parser->port_names, word_of(name));
    if (port == NOT_FOUND) {
        port = LENGTH(parser->def->ports);
        arrput(parser->def->ports, ((DefPort){name, NOT_FOUND}));
        names_set(&parser->port_names, name, port);
    }
    names_set(&parser->port_names, written, port);
    return &parser->def->ports[port];
}

// One PORT. Its shapes wait in the parser's scratch list, as the place may come before or after.
typedef struct {
    Placement placement;
    bool is_placed;
} PortPart;

static void finish_part(DefParser *parser, DefPort *port, PortPart *part) {
    if (part->is_placed) {
        foreach (shape, parser->scratch)
            arrput(port->shapes,
                   ((LefShape){rect_placed(shape->rect, part->placement), shape->layer}));
        port->at = part->placement.offset;
        port->is_placed = true;
    }
    CLEAR(parser->scratch);
    *part = (PortPart){0};
}

static int32_t take_port_layer(DefParser *parser) {
    Lexer *lexer = parser->lexer;
    int32_t layer = def_take_layer(parser);
    while (lexer_accept(lexer, "MASK") || lexer_accept(lexer, "SPACING") ||
           lexer_accept(lexer, "DESIGNRULEWIDTH"))
        lexer_name(lexer);
    return layer;
}

static void read_port_via(DefParser *parser) {
    int32_t kind = def_take_via(parser);
    def_skip_mask(parser->lexer);
    Point at = lexer_pair(parser->lexer);
    const LefShape *shapes = parser->def->via_kinds[kind].shapes;
    expansion_count(parser->lexer, &parser->shapes_made, arrlen(shapes));
    foreach (shape, shapes)
        arrput(parser->scratch, ((LefShape){rect_moved(shape->rect, at), shape->layer}));
}

static void read_port_shape(DefParser *parser) {
    Lexer *lexer = parser->lexer;
    if (lexer_accept(lexer, "LAYER")) {
        LefShape shape = {.layer = take_port_layer(parser)};
        shape.rect = def_take_rect(lexer);
        arrput(parser->scratch, shape);
    } else if (lexer_accept(lexer, "POLYGON")) {
        def_take_polygon(parser, take_port_layer(parser), &parser->scratch);
    } else if (lexer_accept(lexer, "VIA")) {
        read_port_via(parser);
    }
}

void def_read_port(DefParser *parser) {
    Lexer *lexer = parser->lexer;
    DefPort *port = take_port(parser);
    PortPart part = {0};
    PinUse use = USE_SIGNAL;
    while (def_next_clause(lexer)) {
        if (lexer_accept(lexer, "NET"))
            port->net = def_take_net(parser);
        else if (lexer_accept(lexer, "DIRECTION"))
            port->direction = lef_take_direction(lexer);
        else if (lexer_accept(lexer, "USE"))
            use = lef_take_use(lexer);
        else if (lexer_accept(lexer, "PORT"))
            finish_part(parser, port, &part);
        else if (accept_place(lexer, &part.placement.offset, &part.placement.orientation))
            part.is_placed = true;
        else
            read_port_shape(parser);
        def_skip_clause(lexer);
    }
    finish_part(parser, port, &part);
    if (port->net == NOT_FOUND)
        LEXER_FAIL(lexer, "pin '%s' names no net; add '+ NET name'", port->name);
    def_declare_use(parser, port->net, use);
    port->use = MAX(port->use, use);
}
