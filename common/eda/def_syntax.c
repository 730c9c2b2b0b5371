// The phrases that DEF's statements have in common.
#include "eda/def_parser.h"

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

Point def_take_point(Lexer *lexer, Point last, int32_t *reach) {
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

void def_take_polygon(DefParser *parser, int32_t layer, LefShape **shapes) {
    Point *corners = NULL, corner = {0};
    while (*parser->lexer->token.text == '(') {
        corner = def_take_point(parser->lexer, corner, NULL);
        arrput(corners, corner);
    }
    int32_t before = LENGTH(*shapes);
    shapes_add_polygon(shapes, parser->lexer, layer, corners);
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
