// LEF's VIA and NONDEFAULTRULE.
#include "eda/lef/lef_parser.h"

static void read_via_statement(LefParser *parser, ViaRecipe *recipe, LefPen *pen) {
    Lexer *lexer = parser->lexer;
    if (lexer_accept(lexer, "LAYERS")) {
        for (size_t i = 0; i < COUNT_OF(recipe->layers); i++)
            recipe->layers[i] = lef_take_layer(parser);
        recipe->has_layers = true;
    } else if (!via_recipe_accept(lexer, recipe) && lef_accept_geometry(parser, pen)) {
        return;
    }
    lexer_skip_statement(lexer);
}

void lef_read_via(LefParser *parser) {
    Lef *lef = parser->lef;
    Lexer *lexer = parser->lexer;
    LefVia via = {lef_take_name(parser)};
    while (lexer_accept(lexer, "DEFAULT") || lexer_accept(lexer, "GENERATED") ||
           lexer_accept(lexer, "TOPOFSTACKONLY"))
        ;
    ViaRecipe recipe = {0};
    LefPen pen = {&via.shapes, NOT_FOUND};
    while (!lef_accept_end(lexer, via.name))
        read_via_statement(parser, &recipe, &pen);
    if (recipe.has_layers)
        shapes_add_via(&via.shapes, lexer, recipe);
    expansion_count(lexer, &parser->shapes_made, arrlen(via.shapes));
    int32_t known = names_find(&lef->via_names, word_of(via.name));
    if (known != NOT_FOUND) {
        lef->vias[known].is_ambiguous |= !lef_shapes_equal(lef->vias[known].shapes, via.shapes);
        arrfree(via.shapes);
        return;
    }
    names_set(&lef->via_names, via.name, LENGTH(lef->vias));
    arrput(lef->vias, via);
}

bool lef_accept_wire_rule(Lexer *lexer, WireRule *rule) {
    if (lexer_accept(lexer, "WIDTH")) {
        rule->width = lexer_size(lexer);
    } else if (lexer_accept(lexer, "DIAGWIDTH")) {
        rule->diagonal_width = lexer_size(lexer);
    } else if (lexer_accept(lexer, "WIREEXTENSION") || lexer_accept(lexer, "WIREEXT")) {
        rule->extension = lexer_size(lexer);
        rule->has_extension = true;
    } else {
        return false;
    }
    return true;
}

static void read_rule_layer(LefParser *parser, LefRule *rule) {
    int32_t index = lef_take_layer(parser);
    const LefLayer *layer = &parser->lef->layers[index];
    WireRule wires = {0};
    while (!lef_accept_end(parser->lexer, layer->name)) {
        if (lexer_accept(parser->lexer, "SPACING"))
            wires.spacing = lexer_size(parser->lexer);
        else
            lef_accept_wire_rule(parser->lexer, &wires);
        lexer_skip_statement(parser->lexer);
    }
    if (layer->type == LEF_ROUTING)
        rule->wires[layer->level] = wires;
}

static bool rules_agree(const LefRule *a, const LefRule *b) {
    for (const WireRule *x = a->wires, *y = b->wires; x < a->wires + ROUTING_LAYER_LIMIT; x++, y++)
        if (x->width != y->width || x->spacing != y->spacing ||
            x->diagonal_width != y->diagonal_width || x->extension != y->extension ||
            x->has_extension != y->has_extension)
            return false;
    return true;
}

void lef_read_rule(LefParser *parser) {
    Lef *lef = parser->lef;
    Lexer *lexer = parser->lexer;
    LefRule rule = {lef_take_name(parser)};
    while (!lef_accept_end(lexer, rule.name)) {
        rule.has_vias |= lexer_at(lexer, "VIA") || lexer_at(lexer, "USEVIA") ||
                         lexer_at(lexer, "USEVIARULE") || lexer_at(lexer, "MINCUTS");
        if (lexer_accept(lexer, "LAYER"))
            read_rule_layer(parser, &rule);
        else if (lexer_accept(lexer, "VIA"))
            lef_read_via(parser);
        else if (lexer_at(lexer, "SPACING"))
            lexer_skip_block(lexer, lexer_take(lexer));
        else
            lexer_skip_statement(lexer);
    }
    int32_t known = names_find(&lef->rule_names, word_of(rule.name));
    if (known != NOT_FOUND) {
        lef->rules[known].is_ambiguous |= !rules_agree(&lef->rules[known], &rule);
        return;
    }
    names_set(&lef->rule_names, rule.name, LENGTH(lef->rules));
    arrput(lef->rules, rule);
}
