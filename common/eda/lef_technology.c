// LEF's LAYER, VIA and NONDEFAULTRULE.
#include "eda/lef_parser.h"

typedef struct {
    LefLayer layer;
    Point pitch;
    bool has_direction;
} LayerDraft;

static LefLayerType take_layer_type(Lexer *lexer) {
    if (lexer_accept(lexer, "ROUTING"))
        return LEF_ROUTING;
    return lexer_accept(lexer, "CUT") ? LEF_CUT : LEF_OTHER;
}

static void read_pitch(Lexer *lexer, LayerDraft *draft) {
    draft->pitch.x = lexer_size(lexer);
    draft->pitch.y = lexer_at_number(lexer) ? lexer_size(lexer) : draft->pitch.x;
}

static void keep_least(int32_t *least, int32_t value) {
    *least = *least ? MIN(*least, value) : value;
}

// Other forms add conditions to the plain rule.
static void read_spacing(Lexer *lexer, LefLayer *layer) {
    int32_t spacing = lexer_size(lexer);
    if (lexer_at(lexer, ";"))
        keep_least(&layer->spacing, spacing);
}

static void read_spacing_table(Lexer *lexer, LefLayer *layer) {
    if (!lexer_accept(lexer, "PARALLELRUNLENGTH") && !lexer_accept(lexer, "TWOWIDTHS"))
        return;
    while (lexer_at_number(lexer))
        lexer_take(lexer);
    lexer_expect(lexer, "WIDTH");
    lexer_take(lexer);
    if (lexer_accept(lexer, "PRL"))
        lexer_take(lexer);
    keep_least(&layer->spacing, lexer_size(lexer));
}

// PROPERTY LEF58_WIDTH "WIDTH 0.2 WRONGDIRECTION ;"
static void read_width_property(Lexer *lexer, LefLayer *layer) {
    Word text = lexer->token;
    if (*text.text != '"' || !memmem(text.text, text.length, "WRONGDIRECTION", 14))
        return;
    Lexer inner = *lexer;
    lexer_seek(&inner, text.text + 1);
    if (lexer_accept(&inner, "WIDTH"))
        layer->wrong_way_width = lexer_size(&inner);
}

// A table of current densities is several statements, one of which is a WIDTH.
static void skip_current_density(Lexer *lexer) {
    lexer_take(lexer);
    if (!lexer_at_number(lexer))
        while (!lexer_accept(lexer, "TABLEENTRIES"))
            lexer_take(lexer);
}

static void read_layer_statement(Lexer *lexer, LayerDraft *draft) {
    LefLayer *layer = &draft->layer;
    if (lexer_accept(lexer, "TYPE")) {
        layer->type = take_layer_type(lexer);
    } else if (lexer_accept(lexer, "DIRECTION")) {
        layer->horizontal = lexer_at(lexer, "HORIZONTAL");
        draft->has_direction = true;
    } else if (lexer_accept(lexer, "WIDTH")) {
        layer->width = lexer_size(lexer);
    } else if (lexer_accept(lexer, "PITCH")) {
        read_pitch(lexer, draft);
    } else if (lexer_accept(lexer, "SPACING")) {
        read_spacing(lexer, layer);
    } else if (lexer_accept(lexer, "SPACINGTABLE")) {
        read_spacing_table(lexer, layer);
    } else if (lexer_accept(lexer, "PROPERTY") && lexer_accept(lexer, "LEF58_WIDTH")) {
        read_width_property(lexer, layer);
    } else if (lexer_accept(lexer, "ACCURRENTDENSITY") || lexer_accept(lexer, "DCCURRENTDENSITY")) {
        skip_current_density(lexer);
    }
    lexer_skip_statement(lexer);
}

static void define_layer(LefParser *parser, int32_t index, LayerDraft draft) {
    Lef *lef = parser->lef;
    LefLayer layer = draft.layer;
    if (layer.type == LEF_ROUTING) {
        if (LENGTH(lef->routing) == ROUTING_LAYER_LIMIT)
            LEXER_FAIL(parser->lexer, "there are more routing layers than the limit of %d",
                       ROUTING_LAYER_LIMIT);
        if (!draft.has_direction)
            layer.horizontal = !lef->routing || !lef->layers[arrlast(lef->routing)].horizontal;
        arrput(lef->routing, index);
    }
    if (layer.type != LEF_OTHER)
        layer.level = LENGTH(lef->routing) - 1;
    layer.pitch = layer.horizontal ? draft.pitch.y : draft.pitch.x;
    lef->layers[index] = layer;
}

void lef_read_layer(LefParser *parser) {
    int32_t index = lef_take_layer(parser);
    LefLayer known = parser->lef->layers[index];
    LayerDraft draft = {.layer = {known.name, LEF_OTHER, NOT_FOUND}};
    while (!lef_accept_end(parser->lexer, known.name))
        read_layer_statement(parser->lexer, &draft);
    if (known.type == LEF_UNDEFINED)
        define_layer(parser, index, draft);
    else if (known.type == LEF_ROUTING && draft.layer.width && draft.layer.width != known.width)
        LEXER_FAIL(parser->lexer,
                   "layer '%s' is defined again with another width; give one technology",
                   known.name);
}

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
    if (names_find(&lef->via_names, word_of(via.name)) != NOT_FOUND) {
        arrfree(via.shapes);
        return;
    }
    names_set(&lef->via_names, via.name, LENGTH(lef->vias));
    arrput(lef->vias, via);
}

static void read_rule_layer(LefParser *parser, LefRule *rule) {
    int32_t index = lef_take_layer(parser);
    const LefLayer *layer = &parser->lef->layers[index];
    while (!lef_accept_end(parser->lexer, layer->name)) {
        if (lexer_accept(parser->lexer, "WIDTH") && layer->type == LEF_ROUTING)
            rule->widths[layer->level] = lexer_size(parser->lexer);
        lexer_skip_statement(parser->lexer);
    }
}

void lef_read_rule(LefParser *parser) {
    Lef *lef = parser->lef;
    Lexer *lexer = parser->lexer;
    LefRule rule = {lef_take_name(parser)};
    while (!lef_accept_end(lexer, rule.name)) {
        if (lexer_accept(lexer, "LAYER"))
            read_rule_layer(parser, &rule);
        else if (lexer_accept(lexer, "VIA"))
            lef_read_via(parser);
        else if (lexer_at(lexer, "SPACING"))
            lexer_skip_block(lexer, lexer_take(lexer));
        else
            lexer_skip_statement(lexer);
    }
    if (names_find(&lef->rule_names, word_of(rule.name)) != NOT_FOUND)
        return;
    names_set(&lef->rule_names, rule.name, LENGTH(lef->rules));
    arrput(lef->rules, rule);
}
