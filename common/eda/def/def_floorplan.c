// DEF's ROW, TRACKS, BLOCKAGES and FILLS. What lies on a layer that no LEF names is passed over: no
// cell, via or rule is there for it to meet.
#include "eda/def/def_parser.h"

static int32_t take_known_layer(DefParser *parser) {
    return names_find(&parser->lef->layer_names, lexer_name(parser->lexer));
}

void def_read_row(DefParser *parser) {
    Lexer *lexer = parser->lexer;
    DefRow row = {.name = def_keep(parser, lexer_name(lexer)), .sites = {1, 1}};
    row.site = def_keep(parser, lexer_name(lexer));
    row.origin = lexer_pair(lexer);
    lexer_accept_orientation(lexer, &row.orientation);
    if (lexer_accept(lexer, "DO")) {
        row.sites.columns = lexer_count(lexer, 0, COORDINATE_LIMIT);
        lexer_expect(lexer, "BY");
        row.sites.rows = lexer_count(lexer, 0, COORDINATE_LIMIT);
    }
    if (lexer_accept(lexer, "STEP"))
        row.sites.step = lexer_pair(lexer);
    arrput(parser->def->rows, row);
}

void def_read_tracks(DefParser *parser) {
    Lexer *lexer = parser->lexer;
    DefTracks tracks = {.horizontal = lexer_accept(lexer, "Y")};
    if (!tracks.horizontal)
        lexer_expect(lexer, "X");
    tracks.first = lexer_length(lexer);
    lexer_expect(lexer, "DO");
    tracks.count = lexer_count(lexer, 0, COORDINATE_LIMIT);
    lexer_expect(lexer, "STEP");
    tracks.step = lexer_length(lexer);
    while (!lexer_at(lexer, ";") && !lexer_accept(lexer, "LAYER"))
        lexer_take(lexer); // a mask
    while (!lexer_at(lexer, ";"))
        if ((tracks.layer = take_known_layer(parser)) != NOT_FOUND)
            arrput(parser->def->tracks, tracks);
}

static bool at_shapes(const Lexer *lexer) {
    return lexer_at(lexer, "RECT") || lexer_at(lexer, "POLYGON") || lexer_at(lexer, ";") ||
           *lexer->token.text == '(';
}

// Reads the rest of an entry into the scratch list.
static void read_shapes(DefParser *parser, int32_t layer) {
    Lexer *lexer = parser->lexer;
    while (!lexer_accept(lexer, ";")) {
        if (lexer_accept(lexer, "POLYGON"))
            def_take_polygon(parser, layer, &parser->scratch);
        else if (lexer_accept(lexer, "RECT"))
            arrput(parser->scratch, ((LefShape){def_take_rect(lexer), layer}));
        else if (lexer_at(lexer, "-") || lexer_at(lexer, "END") || *lexer->token.text == '(')
            lexer_fail(lexer, "RECT, POLYGON or ';'");
        else
            lexer_take(lexer); // an option out of its place
    }
}

static void read_blockage_options(Lexer *lexer, DefBlockage *blockage) {
    while (!at_shapes(lexer)) {
        if (lexer_accept(lexer, "SPACING"))
            blockage->spacing = lexer_size(lexer);
        else if (lexer_accept(lexer, "FILLS") || lexer_accept(lexer, "SLOTS"))
            blockage->kind = BLOCKS_FILL;
        else if (lexer_accept(lexer, "COMPONENT"))
            lexer_name(lexer);
        else
            lexer_take(lexer);
    }
}

void def_read_blockage(DefParser *parser) {
    DefBlockage blockage = {.kind = BLOCKS_PLACEMENT, .layer = NOT_FOUND, .spacing = NOT_FOUND};
    if (lexer_accept(parser->lexer, "LAYER")) {
        blockage.kind = BLOCKS_ROUTING;
        blockage.layer = take_known_layer(parser);
    }
    read_blockage_options(parser->lexer, &blockage);
    read_shapes(parser, blockage.layer);
    foreach (shape, parser->scratch) {
        blockage.rect = shape->rect;
        if (blockage.layer != NOT_FOUND || blockage.kind == BLOCKS_PLACEMENT)
            arrput(parser->def->blockages, blockage);
    }
    CLEAR(parser->scratch);
}

static void read_fill_vias(DefParser *parser) {
    Lexer *lexer = parser->lexer;
    int32_t kind = def_take_via(parser);
    const LefShape *shapes = parser->def->via_kinds[kind].shapes;
    while (!at_shapes(lexer))
        lexer_take(lexer);
    for (Point at = {0}; !lexer_accept(lexer, ";");) {
        at = def_take_point(lexer, at, NULL);
        expansion_count(lexer, &parser->shapes_made, arrlen(shapes));
        foreach (shape, shapes)
            arrput(parser->def->fills, ((LefShape){rect_moved(shape->rect, at), shape->layer}));
    }
}

void def_read_fill(DefParser *parser) {
    if (lexer_accept(parser->lexer, "VIA")) {
        read_fill_vias(parser);
        return;
    }
    lexer_expect(parser->lexer, "LAYER");
    read_shapes(parser, take_known_layer(parser));
    foreach (shape, parser->scratch)
        if (shape->layer != NOT_FOUND)
            arrput(parser->def->fills, *shape);
    CLEAR(parser->scratch);
}
