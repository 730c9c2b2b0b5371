// The phrases that DEF's statements have in common.
#include "eda/def/def_parser.h"
#include "geom/polygon.h"

const char *def_keep(DefParser *parser, Word name) {
    return arena_text(&parser->def->arena, name.text, name.length);
}

bool def_next_clause(Lexer *lexer) {
    if (lexer_accept_mark(lexer, '+'))
        return true;
    if (!lexer_accept_mark(lexer, ';'))
        lexer_fail(lexer, "'+' or ';'");
    return false;
}

bool def_at_clause_end(const Lexer *lexer) {
    return *lexer->token.text == ';' || (*lexer->token.text == '+' && !lexer_at_number(lexer));
}

void def_skip_clause(Lexer *lexer) {
    while (!def_at_clause_end(lexer)) {
        if (lexer_at(lexer, "-")) // the next entry
            lexer_fail(lexer, "'+' or ';'");
        lexer_take(lexer);
    }
}

void def_skip_mask(Lexer *lexer) {
    Lexer ahead = *lexer;
    lexer_accept_mark(&ahead, '+');
    if (lexer_accept(&ahead, "MASK") && lexer_name(&ahead).length)
        *lexer = ahead;
}

// Reads " *" or " 123" and returns its end; NULL for anything else.
static const char *scan_plain_coordinate(const char *c, int32_t scale, int32_t *coordinate) {
    if (c[0] != ' ')
        return NULL;
    if (c[1] == '*')
        return c + 2;
    const char *first = ++c;
    int64_t value = 0;
    for (; *c >= '0' && *c <= '9' && value <= COORDINATE_LIMIT; c++)
        value = value * 10 + (*c - '0');
    *coordinate = (int32_t)(value * scale);
    return c > first && value * scale <= COORDINATE_LIMIT ? c : NULL;
}

// Most of a DEF is points, and nearly all are written like this one: ( 120 * )
static bool accept_plain_point(Lexer *lexer, Point *point) {
    const char *c = lexer->token.text;
    Point read = *point;
    c = *c == '(' ? scan_plain_coordinate(c + 1, lexer->scale, &read.x) : NULL;
    c = c ? scan_plain_coordinate(c, lexer->scale, &read.y) : NULL;
    if (!c || c[0] != ' ' || c[1] != ')')
        return false;
    *point = read;
    lexer_seek(lexer, c + 2);
    return true;
}

Point def_take_point(Lexer *lexer, Point last, int32_t *reach) {
    if (accept_plain_point(lexer, &last))
        return last;
    lexer_expect_mark(lexer, '(');
    if (!lexer_accept_mark(lexer, '*'))
        last.x = lexer_length(lexer);
    if (!lexer_accept_mark(lexer, '*'))
        last.y = lexer_length(lexer);
    if (reach && lexer_at_number(lexer))
        *reach = lexer_size(lexer);
    lexer_expect_mark(lexer, ')');
    return last;
}

Rect def_take_rect(Lexer *lexer) {
    Point from = lexer_pair(lexer);
    return rect_between(from, def_take_point(lexer, from, NULL));
}

Point *def_take_corners(Lexer *lexer) {
    Point *corners = NULL, corner = {0};
    while (*lexer->token.text == '(') {
        corner = def_take_point(lexer, corner, NULL);
        arrput(corners, corner);
    }
    return corners;
}

void def_take_polygon(DefParser *parser, int32_t layer, LefShape **shapes) {
    Point *corners = def_take_corners(parser->lexer);
    int32_t before = LENGTH(*shapes);
    shapes_add_polygon(shapes, parser->lexer, layer, corners);
    if (polygon_is_slanted(corners, LENGTH(corners)))
        parser->def->inexact = "a polygon with a slanted edge";
    expansion_count(parser->lexer, &parser->shapes_made, LENGTH(*shapes) - before);
    arrfree(corners);
}

int32_t def_take_layer(DefParser *parser) {
    Word name = lexer_name(parser->lexer);
    int32_t layer = names_find(&parser->lef->layer_names, name);
    if (layer == NOT_FOUND || parser->lef->layers[layer].type == LEF_UNDEFINED)
        LEXER_FAIL(parser->lexer, "no LEF file defines layer '%.*s'; add its technology LEF",
                   SHOWN(name));
    return layer;
}

int32_t def_take_net(DefParser *parser) {
    Word name = lexer_name(parser->lexer);
    int32_t net = names_find(&parser->net_names, name);
    if (net != NOT_FOUND)
        return net;
    DefNet added = {def_keep(parser, name)};
    names_set(&parser->net_names, added.name, LENGTH(parser->def->nets));
    arrput(parser->def->nets, added);
    return LENGTH(parser->def->nets) - 1;
}

// A supply stays one whatever else is said of it.
void def_declare_use(DefParser *parser, int32_t net, PinUse use) {
    DefNet *declared = &parser->def->nets[net];
    declared->use = MAX(declared->use, use);
}
