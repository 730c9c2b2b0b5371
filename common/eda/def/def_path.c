// The paths of DEF's regular and special wiring.
#include "eda/def/def_parser.h"

typedef struct {
    int32_t net;
    bool is_special;
    int32_t layer;
    int32_t level; // NOT_FOUND unless that is a routing layer
    int32_t width, rule;
    const Point *style; // what draws the wire instead of its width, if anything
    Point at;
    int32_t reach;
    bool follows_wire; // the last wire ends here, on this layer
} Pen;

static int32_t routing_level(const DefParser *parser, int32_t layer) {
    const LefLayer *found = &parser->lef->layers[layer];
    return found->type == LEF_ROUTING ? found->level : NOT_FOUND;
}

static void move_to_layer(const DefParser *parser, Pen *pen, int32_t layer) {
    pen->layer = layer;
    pen->level = routing_level(parser, layer);
}

static void add_patch(DefParser *parser, int32_t net, LefShape shape) {
    const LefLayer *layer = &parser->lef->layers[shape.layer];
    if (layer->type != LEF_ROUTING)
        parser->def->inexact = "wiring on a layer that is no routing layer";
    if (layer->type == LEF_ROUTING)
        arrput(parser->def->patches, ((DefPatch){net, layer->level, shape.rect}));
    else if (layer->type == LEF_OTHER)
        arrput(parser->def->side_patches, ((DefPatch){net, layer->landing, shape.rect}));
}

static void read_regular_options(DefParser *parser, Pen *pen) {
    Lexer *lexer = parser->lexer;
    pen->width = WIDTH_OF_RULE;
    pen->rule = RULE_OF_NET;
    while (*lexer->token.text != '(') {
        if (lexer_accept(lexer, "TAPER"))
            pen->rule = NOT_FOUND;
        else if (lexer_accept(lexer, "TAPERRULE"))
            pen->rule = def_take_rule(parser);
        else if (lexer_accept(lexer, "STYLE"))
            pen->style = def_take_style(parser);
        else if (lexer_accept(lexer, "MASK"))
            lexer_name(lexer);
        else
            lexer_fail(lexer, "a point in brackets");
    }
}

static void read_special_options(DefParser *parser, Pen *pen) {
    Lexer *lexer = parser->lexer;
    pen->width = lexer_size(lexer);
    while (lexer_accept_mark(lexer, '+')) {
        if (lexer_accept(lexer, "STYLE"))
            pen->style = def_take_style(parser);
        else if (lexer_name(lexer).length) // SHAPE or MASK
            lexer_name(lexer);
    }
    def_skip_mask(lexer);
}

// Special wires end flush, but fill their corners.
static void settle_special_reach(DefWire *wire, DefWire *previous) {
    bool is_corner =
        previous && (previous->from.x == previous->to.x) != (wire->from.x == wire->to.x);
    if (is_corner && wire->reach[0] == REACH_UNSTATED)
        wire->reach[0] = previous->reach[1] = wire->width / 2;
    for (int end = 0; end < 2; end++)
        wire->reach[end] = MAX(wire->reach[end], 0);
}

static void draw_side_wire(DefParser *parser, const Pen *pen, Point from) {
    int32_t usual = lef_length_in(parser->lef->layers[pen->layer].width, parser->def->units);
    shapes_add_stroke(&parser->scratch, pen->layer, from, pen->at,
                      pen->is_special ? pen->width : usual);
    expansion_count(parser->lexer, &parser->shapes_made, arrlen(parser->scratch));
    def_add_patches(parser, pen->net);
}

static void draw_to_point(DefParser *parser, Pen *pen) {
    DefWire wire = {pen->net, pen->level, pen->at,
                    pen->at,  pen->width, {pen->reach, REACH_UNSTATED},
                    pen->rule};
    pen->at = wire.to = def_take_point(parser->lexer, pen->at, &wire.reach[1]);
    pen->reach = wire.reach[1];
    bool stays = points_equal(wire.from, wire.to);
    bool is_dot = stays && !pen->is_special && pen->reach == REACH_UNSTATED && !pen->follows_wire;
    if (pen->level == NOT_FOUND)
        draw_side_wire(parser, pen, wire.from);
    if (pen->level == NOT_FOUND || pen->width == 0 || (stays && !is_dot))
        return;
    if (pen->is_special)
        settle_special_reach(&wire, pen->follows_wire ? &arrlast(parser->def->wires) : NULL);
    arrput(parser->def->wires, wire);
    pen->follows_wire = true;
}

static void sweep_to_point(DefParser *parser, Pen *pen) {
    Point from = pen->at;
    pen->at = def_take_point(parser->lexer, from, &pen->reach);
    parser->def->inexact = "a wire with a STYLE";
    shapes_add_sweep(&parser->scratch, pen->layer, pen->style, from, pen->at);
    expansion_count(parser->lexer, &parser->shapes_made, arrlen(parser->scratch));
    def_add_patches(parser, pen->net);
}

static void draw_rect(DefParser *parser, const Pen *pen) {
    Lexer *lexer = parser->lexer;
    lexer_expect_mark(lexer, '(');
    Point from = lexer_pair(lexer), to = lexer_pair(lexer);
    lexer_expect_mark(lexer, ')');
    add_patch(parser, pen->net,
              (LefShape){rect_moved(rect_between(from, to), pen->at), pen->layer});
}

static void lift_pen(Pen *pen) {
    pen->reach = REACH_UNSTATED;
    pen->follows_wire = false;
}

static void draw_via(DefParser *parser, Pen *pen) {
    Lexer *lexer = parser->lexer;
    int32_t kind = def_take_via(parser);
    Orientation orientation = ORIENT_N;
    if (lexer_accept_orientation(lexer, &orientation))
        kind = def_turned_via(parser, kind, orientation);
    Repeat repeat = repeat_read(lexer);
    expansion_count(lexer, &parser->shapes_made, repeat.columns * repeat.rows - 1);
    for (int32_t copy = 0; copy < repeat.columns * repeat.rows; copy++) {
        Point offset = repeat_offset(repeat, copy);
        DefVia via = {pen->net, kind, {pen->at.x + offset.x, pen->at.y + offset.y}};
        arrput(parser->def->vias, via);
    }
    const DefViaKind *via = &parser->def->via_kinds[kind];
    if (via->side_layer != NOT_FOUND && pen->level == via->top)
        move_to_layer(parser, pen, via->side_layer);
    else if (via->top != NOT_FOUND)
        move_to_layer(parser, pen,
                      parser->lef->routing[pen->level == via->bottom ? via->top : via->bottom]);
    pen->rule = RULE_OF_NET; // a taper ends with its layer
    lift_pen(pen);
}

static bool at_path_end(const Lexer *lexer) {
    return def_at_clause_end(lexer) || lexer_at(lexer, "NEW") || lexer_at(lexer, "ROUTED") ||
           lexer_at(lexer, "FIXED") || lexer_at(lexer, "COVER") || lexer_at(lexer, "NOSHIELD");
}

static void read_steps(DefParser *parser, Pen *pen) {
    Lexer *lexer = parser->lexer;
    for (;;) {
        if (*lexer->token.text == '(') {
            (pen->style ? sweep_to_point : draw_to_point)(parser, pen);
        } else if (at_path_end(lexer)) {
            return;
        } else if (lexer_accept(lexer, "MASK")) {
            lexer_name(lexer);
        } else if (lexer_accept(lexer, "RECT")) {
            draw_rect(parser, pen);
        } else if (lexer_accept(lexer, "VIRTUAL")) {
            pen->at = def_take_point(lexer, pen->at, NULL);
            lift_pen(pen);
        } else if (lexer_at_end(lexer) || lexer_at(lexer, "-") || lexer_at(lexer, "END")) {
            lexer_fail(lexer, "';'");
        } else {
            draw_via(parser, pen);
        }
    }
}

void def_read_paths(DefParser *parser, int32_t net, bool is_special) {
    Lexer *lexer = parser->lexer;
    Pen pen = {net, is_special};
    do {
        move_to_layer(parser, &pen, def_take_layer(parser));
        pen.style = NULL;
        if (is_special)
            read_special_options(parser, &pen);
        else
            read_regular_options(parser, &pen);
        lift_pen(&pen);
        pen.at = def_take_point(lexer, pen.at, &pen.reach);
        read_steps(parser, &pen);
    } while (lexer_accept(lexer, "NEW"));
}

void def_add_patches(DefParser *parser, int32_t net) {
    foreach (shape, parser->scratch)
        add_patch(parser, net, *shape);
    CLEAR(parser->scratch);
}
