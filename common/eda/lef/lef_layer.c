// LEF's LAYER. Several files may define one layer, some with a mere stub: what they say adds up.
#include "eda/lef/lef_parser.h"

static void read_type(Lexer *lexer, LefLayer *layer, LayerStatements *stated) {
    layer->type = lexer_at(lexer, "ROUTING") ? LEF_ROUTING
                  : lexer_at(lexer, "CUT")   ? LEF_CUT
                                             : LEF_OTHER;
    stated->has_type = true;
}

static void read_direction(const Lexer *lexer, LefLayer *layer, LayerStatements *stated) {
    layer->horizontal = lexer_at(lexer, "HORIZONTAL");
    stated->is_diagonal = lexer_at(lexer, "DIAG45") || lexer_at(lexer, "DIAG135");
    stated->has_direction = true;
}

static void read_pitch(Lexer *lexer, LayerStatements *stated) {
    stated->pitch.x = lexer_size(lexer);
    stated->pitch.y = lexer_at_number(lexer) ? lexer_size(lexer) : stated->pitch.x;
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

// "WIDTHTABLE 0.1 0.3 ; WIDTHTABLE 0.2 0.4 WRONGDIRECTION ;"
static void read_width_rules(Lexer text, LefLayer *layer) {
    while (!lexer_at_end(&text)) {
        size_t before = arrlenu(layer->wrong_way_widths);
        bool is_wrong_way = false;
        lexer_take(&text);
        while (lexer_at_number(&text))
            arrput(layer->wrong_way_widths, lexer_size(&text));
        for (; !lexer_at_end(&text) && !lexer_accept(&text, ";"); lexer_take(&text))
            is_wrong_way |= lexer_at(&text, "WRONGDIRECTION");
        if (!is_wrong_way)
            arrsetlen(layer->wrong_way_widths, before);
    }
}

// One statement may hold several properties.
static void read_properties(Lexer *lexer, LefLayer *layer, LayerStatements *stated) {
    while (!lexer_at(lexer, ";")) {
        if (lexer_accept(lexer, "LEF58_WIDTH") || lexer_accept(lexer, "LEF58_WIDTHTABLE") ||
            lexer_accept(lexer, "LEF58_SPANLENGTHTABLE")) {
            read_width_rules(lexer_take_string(lexer), layer);
        } else if (lexer_accept(lexer, "LEF58_TYPE") || lexer_accept(lexer, "LEF58_BACKSIDE")) {
            Lexer text = lexer_take_string(lexer);
            stated->is_set_aside |= lexer_at(&text, "TYPE") || lexer_at(&text, "BACKSIDE");
        } else {
            lexer_take(lexer);
        }
    }
}

// A table of current densities is several statements, one of which is a WIDTH.
static void skip_current_density(Lexer *lexer) {
    lexer_take(lexer);
    if (!lexer_at_number(lexer))
        while (!lexer_accept(lexer, "TABLEENTRIES"))
            lexer_take(lexer);
}

static void read_statement(Lexer *lexer, LefLayer *layer, LayerStatements *stated) {
    if (lexer_accept(lexer, "TYPE"))
        read_type(lexer, layer, stated);
    else if (lexer_accept(lexer, "DIRECTION"))
        read_direction(lexer, layer, stated);
    else if (lexer_accept(lexer, "PITCH"))
        read_pitch(lexer, stated);
    else if (lexer_accept(lexer, "SPACING"))
        read_spacing(lexer, layer);
    else if (lexer_accept(lexer, "SPACINGTABLE"))
        read_spacing_table(lexer, layer);
    else if (lexer_accept(lexer, "PROPERTY"))
        read_properties(lexer, layer, stated);
    else if (lexer_accept(lexer, "ACCURRENTDENSITY") || lexer_accept(lexer, "DCCURRENTDENSITY"))
        skip_current_density(lexer);
    else
        lef_accept_wire_rule(lexer, &layer->wires);
    lexer_skip_statement(lexer);
}

// What a further definition has changed, so that the order of the files would matter; or NULL.
static const char *conflict(const LefLayer *was, LayerStatements said, const LefLayer *now,
                            LayerStatements says) {
    if (said.has_type && was->type != now->type)
        return "type";
    if (was->width && was->width != now->width)
        return "width";
    if (said.has_direction && was->horizontal != now->horizontal)
        return "direction";
    if (said.pitch.x && (said.pitch.x != says.pitch.x || said.pitch.y != says.pitch.y))
        return "pitch";
    if (was->wires.has_extension && was->wires.extension != now->wires.extension)
        return "wire extension";
    if (was->wires.diagonal_width && was->wires.diagonal_width != now->wires.diagonal_width)
        return "diagonal width";
    return NULL;
}

void lef_read_layer(LefParser *parser) {
    int32_t index = lef_take_layer(parser);
    LefLayer *layer = &parser->lef->layers[index], was = *layer;
    LayerStatements *stated = &parser->drafts[index], said = *stated;
    if (layer->type == LEF_UNDEFINED)
        layer->type = LEF_OTHER;
    LayerOrder *order = &arrlast(parser->orders);
    while (!lef_accept_end(parser->lexer, layer->name)) {
        order->widths += lexer_at(parser->lexer, "WIDTH") && order->widths < LEF_LAYER_LIMIT;
        lef_rules_note(&layer->rules, *parser->lexer, &parser->lef->arena);
        read_statement(parser->lexer, layer, stated);
    }
    layer->width = layer->wires.width;
    const char *changed = conflict(&was, said, layer, *stated);
    if (changed)
        LEXER_FAIL(parser->lexer,
                   "layer '%s' is defined again with another %s; give one technology", layer->name,
                   changed);
    foreach (listed, order->layers)
        if (*listed == index)
            return;
    arrput(order->layers, index);
}
