#include "eda/lef/lef_parser.h"

// Each needs the layers and what comes before it here, whichever file holds them.
typedef enum { STAGE_VIAS, STAGE_RULES, STAGE_MACROS, STAGES } Stage;

typedef struct {
    Lexer lexer;
    void (*read)(LefParser *parser);
} Deferred;

const char *lef_take_name(LefParser *parser) {
    Word name = lexer_name(parser->lexer);
    return arena_text(&parser->lef->arena, name.text, name.length);
}

int32_t lef_take_layer(LefParser *parser) {
    Lef *lef = parser->lef;
    int32_t layer = names_find(&lef->layer_names, parser->lexer->token);
    if (layer != NOT_FOUND) {
        lexer_take(parser->lexer);
        return layer;
    }
    if (LENGTH(lef->layers) == LEF_LAYER_LIMIT)
        LEXER_FAIL(parser->lexer, "there are more layers than the limit of %d", LEF_LAYER_LIMIT);
    LefLayer added = {lef_take_name(parser), .level = NOT_FOUND};
    names_set(&lef->layer_names, added.name, LENGTH(lef->layers));
    arrput(lef->layers, added);
    arrput(parser->drafts, (LayerStatements){0});
    return LENGTH(lef->layers) - 1;
}

// Old files leave out the name after END.
static bool starts_definition(const Lexer *lexer) {
    return lexer_at(lexer, "NONDEFAULTRULE") || lexer_at(lexer, "MACRO");
}

bool lef_accept_end(Lexer *lexer, const char *name) {
    if (!lexer_accept(lexer, "END"))
        return false;
    if (starts_definition(lexer) && !words_equal(lexer->token, word_of(name)))
        return true;
    Word found = lexer_name(lexer);
    if (found.length != strlen(name) || strncasecmp(found.text, name, found.length) != 0)
        LEXER_FAIL(lexer, "found 'END %.*s' where 'END %s' should be", SHOWN(found), name);
    return true;
}

// A macro's pin may have the macro's own name.
static void skip_named_block(Lexer *lexer) {
    Word name = lexer_name(lexer);
    const char *start = lexer->previous;
    for (int depth = 1; depth > 0;) {
        if (*lexer->token.text <= '9' && *lexer->token.text >= '0')
            lexer_skip_numbers(lexer);
        if (lexer_at_end(lexer))
            text_fail(lexer->input, start, "'%.*s' has no 'END %.*s'; the file may be cut short",
                      SHOWN(name), SHOWN(name));
        int step = lexer_at(lexer, "PIN") - lexer_at(lexer, "END");
        lexer_take(lexer);
        if (step && words_equal(lexer->token, name) && lexer_take(lexer).length)
            depth += step;
        else if (step < 0 && starts_definition(lexer))
            depth = 0;
    }
}

static void defer(Lexer *lexer, Deferred **stage, void (*read)(LefParser *)) {
    arrput(*stage, ((Deferred){*lexer, read}));
    skip_named_block(lexer);
}

static void skip_other_statement(Lexer *lexer) {
    static const char *const BLOCKS[] = {"PROPERTYDEFINITIONS", "SPACING",         "IRDROP",
                                         "NOISETABLE",          "CORRECTIONTABLE", NULL};
    static const char *const NAMED_BLOCKS[] = {"SITE", "VIARULE", "ARRAY", NULL};
    static const char *const DEF_STATEMENTS[] = {"DESIGN", "DIEAREA", "COMPONENTS", "NETS", NULL};
    if (lexer_at_any(lexer, BLOCKS))
        lexer_skip_block(lexer, lexer_take(lexer));
    else if (lexer_at_any(lexer, NAMED_BLOCKS) && lexer_take(lexer).length)
        skip_named_block(lexer);
    else if (lexer_at_any(lexer, DEF_STATEMENTS))
        text_fail(lexer->input, lexer->token.text, "this file is DEF; give a LEF file here");
    else if (lexer_accept(lexer, "BEGINEXT"))
        lexer_skip_extension(lexer);
    else if (lexer_accept(lexer, "END"))
        lexer_expect(lexer, "LIBRARY"); // files may have been joined, so it is not the end
    else
        lexer_skip_statement(lexer);
}

static void read_units(Lef *lef, Lexer *lexer) {
    while (!lef_accept_end(lexer, "UNITS")) {
        if (lexer_accept(lexer, "DATABASE") && lexer_accept(lexer, "MICRONS")) {
            int32_t units = lexer_count(lexer, 1, COORDINATE_LIMIT);
            lef->database_units = MAX(lef->database_units, units);
        }
        lexer_skip_statement(lexer);
    }
}

static void read_grid(Lef *lef, Lexer *lexer) {
    int32_t grid = lexer_at_number(lexer) ? lexer_size(lexer) : 0;
    lef->grid = MAX(lef->grid, grid);
    lexer_skip_statement(lexer);
}

static void read_top_level(LefParser *parser, const Input *file, Deferred **stages) {
    Lexer lexer = lexer_open(file, false, LEF_UNITS);
    parser->lexer = &lexer;
    arrput(parser->orders, (LayerOrder){0});
    while (!lexer_at_end(&lexer)) {
        size_t begin = (size_t)(lexer.token.text - file->bytes);
        if (lexer_accept(&lexer, "LAYER"))
            lef_read_layer(parser);
        else if (lexer_accept(&lexer, "UNITS"))
            read_units(parser->lef, &lexer);
        else if (lexer_accept(&lexer, "MANUFACTURINGGRID"))
            read_grid(parser->lef, &lexer);
        else if (lexer_accept(&lexer, "VIA"))
            defer(&lexer, &stages[STAGE_VIAS], lef_read_via);
        else if (lexer_accept(&lexer, "NONDEFAULTRULE"))
            defer(&lexer, &stages[STAGE_RULES], lef_read_rule);
        else if (lexer_accept(&lexer, "MACRO"))
            defer(&lexer, &stages[STAGE_MACROS], lef_read_macro);
        else
            skip_other_statement(&lexer);
        arrput(parser->lef->statements, ((TextRange){(int)(file - parser->lef->files), begin,
                                                     (size_t)(lexer.previous - file->bytes)}));
    }
    parser->lexer = NULL;
}

static void read_stage(LefParser *parser, Deferred *stage) {
    foreach (deferred, stage) {
        parser->lexer = &deferred->lexer;
        deferred->read(parser);
    }
    arrfree(stage);
}

void lef_read(Lef *lef, const char *const *paths, size_t count) {
    Input *files = NULL;
    for (size_t i = 0; i < count; i++)
        arrput(files, input_read(paths[i], "lef"));
    lef_parse(lef, files);
}

void lef_parse(Lef *lef, Input *files) {
    *lef = (Lef){.files = files};
    Deferred *stages[STAGES] = {0};
    LefParser parser = {lef};
    foreach (file, lef->files)
        read_top_level(&parser, file, stages);
    read_stage(&parser, stages[STAGE_VIAS]);
    lef_stack_layers(&parser);
    read_stage(&parser, stages[STAGE_RULES]);
    read_stage(&parser, stages[STAGE_MACROS]);
    arrfree(parser.orders);
    arrfree(parser.drafts);
}
