#include "eda/def/def_parser.h"

// Half a nanometre: half of any wire's width is then whole, and cells' pins need no rounding.
enum { LEAST_UNITS = 2000, DEFAULT_FILE_UNITS = 100 };

static const struct {
    const char *name;
    void (*read_entry)(DefParser *parser);
} SECTIONS[] = {
    {"VIAS", def_read_via},     {"NONDEFAULTRULES", def_read_rule},
    {"STYLES", def_read_style}, {"COMPONENTS", def_read_component},
    {"PINS", def_read_port},    {"SPECIALNETS", def_read_special_net},
    {"NETS", def_read_net},     {"BLOCKAGES", def_read_blockage},
    {"FILLS", def_read_fill},
};

static void set_units(DefParser *parser, int32_t file_units) {
    int32_t units = file_units;
    while (units % LEAST_UNITS && units <= LEF_UNITS)
        units += file_units;
    if (units > LEF_UNITS)
        LEXER_FAIL(parser->lexer, "DEF allows no unit of 1/%d micron", file_units);
    parser->def->file_units = file_units;
    parser->def->units = units;
    parser->lexer->scale = units / file_units;
}

static void read_units(DefParser *parser) {
    lexer_expect(parser->lexer, "DISTANCE");
    lexer_expect(parser->lexer, "MICRONS");
    int32_t file_units = lexer_count(parser->lexer, 1, LEF_UNITS);
    if (parser->units_are_fixed && file_units != parser->def->file_units)
        LEXER_FAIL(parser->lexer, "UNITS comes after the lengths that it governs; move it up");
    set_units(parser, file_units);
    lexer_expect(parser->lexer, ";");
}

static void read_die(Def *def, Lexer *lexer) {
    Point corner = def_take_point(lexer, (Point){0}, NULL);
    def->die = rect_at(corner);
    while (!lexer_accept(lexer, ";")) {
        corner = def_take_point(lexer, corner, NULL);
        def->die = rect_hull(def->die, rect_at(corner));
    }
    def->has_die = true;
}

// The count that opens a section is often wrong, and is ignored.
static bool accept_section(DefParser *parser) {
    Lexer *lexer = parser->lexer;
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        if (!lexer_accept(lexer, SECTIONS[i].name))
            continue;
        if (lexer_at_number(lexer))
            lexer_take(lexer);
        parser->units_are_fixed = true;
        while (!lexer_accept(lexer, "END")) {
            if (lexer_accept_mark(lexer, '-'))
                SECTIONS[i].read_entry(parser);
            else if (!lexer_accept(lexer, ";"))
                lexer_fail(lexer,
                           arena_format(&parser->def->arena, "'-' or 'END %s'", SECTIONS[i].name));
        }
        lexer_expect(lexer, SECTIONS[i].name);
        while (lexer_accept_mark(lexer, '-')) // qflow may add entries after the END
            SECTIONS[i].read_entry(parser);
        return true;
    }
    return false;
}

// A HISTORY is free text, in which a quote opens no string.
static void skip_history(Lexer *lexer) {
    const char *end = strchr(lexer->token.text, ';');
    if (!end)
        lexer_fail(lexer, "a statement that a semicolon ends");
    lexer_seek(lexer, end + 1);
}

// Other sections are passed over an entry at a time, like statements.
static void skip_other_statement(Lexer *lexer) {
    if (lexer_at(lexer, "PROPERTYDEFINITIONS"))
        lexer_skip_block(lexer, lexer_take(lexer));
    else if (lexer_accept(lexer, "BEGINEXT"))
        lexer_skip_extension(lexer);
    else if (lexer_at(lexer, "HISTORY"))
        skip_history(lexer);
    else if (lexer_at(lexer, "MACRO") || lexer_at(lexer, "LAYER"))
        text_fail(lexer->input, lexer->token.text, "this file is LEF; give a DEF file here");
    else
        lexer_skip_statement(lexer);
}

static void defer(Lexer *lexer, const char ***places) {
    arrput(*places, lexer->previous);
    lexer_skip_statement(lexer);
}

// Frees `places`.
static void read_deferred(DefParser *parser, const char **places, void (*read)(DefParser *)) {
    foreach (place, places) {
        lexer_seek(parser->lexer, *place);
        read(parser);
    }
    arrfree(places);
}

// Returns false after END DESIGN. DIEAREA is only noted, since UNITS may follow it.
static bool read_statement(DefParser *parser, const char **die) {
    Lexer *lexer = parser->lexer;
    if (lexer_at_end(lexer))
        lexer_fail(lexer, "'END DESIGN'");
    if (lexer_accept(lexer, "END")) {
        if (lexer_at(lexer, "DESIGN"))
            return false;
        lexer_name(lexer);
    } else if (lexer_accept(lexer, "DESIGN")) {
        parser->def->name = def_keep(parser, lexer_name(lexer));
        lexer_skip_statement(lexer);
    } else if (lexer_accept(lexer, "UNITS")) {
        read_units(parser);
    } else if (lexer_accept(lexer, "DIEAREA")) {
        *die = lexer->previous;
        lexer_skip_statement(lexer);
    } else if (lexer_accept(lexer, "ROW")) {
        defer(lexer, &parser->rows);
    } else if (lexer_accept(lexer, "TRACKS")) {
        defer(lexer, &parser->tracks);
    } else if (!accept_section(parser)) {
        skip_other_statement(lexer);
    }
    return true;
}

// What follows END DESIGN is ignored, which must not lose a second design.
static void refuse_second_design(const Lexer *lexer) {
    const char *second = strstr(lexer->token.text, "END DESIGN");
    const char *start = strstr(lexer->token.text, "DIEAREA");
    start = start ? start : strstr(lexer->token.text, "COMPONENTS");
    if (start && second && start < second)
        text_fail(lexer->input, start,
                  "a second design follows END DESIGN; give each its own file");
}

static void parser_free(DefParser *parser) {
    names_free(&parser->via_names);
    names_free(&parser->rule_names);
    names_free(&parser->component_names);
    names_free(&parser->port_names);
    names_free(&parser->net_names);
    names_free(&parser->style_names);
    foreach (style, parser->styles)
        arrfree(*style);
    arrfree(parser->styles);
    arrfree(parser->scratch);
}

void def_read(Def *def, const Input *input, const Lef *lef) {
    *def = (Def){.name = ""};
    Lexer lexer = lexer_open(input, true, 1);
    DefParser parser = {def, lef, &lexer};
    bool lef_gives_units = lef->database_units && LEF_UNITS % lef->database_units == 0;
    set_units(&parser, lef_gives_units ? lef->database_units : DEFAULT_FILE_UNITS);
    const char *die = NULL;
    while (read_statement(&parser, &die))
        ;
    refuse_second_design(&lexer);
    read_deferred(&parser, parser.must_joins, def_read_must_join);
    read_deferred(&parser, parser.rows, def_read_row);
    read_deferred(&parser, parser.tracks, def_read_tracks);
    if (die) {
        lexer_seek(&lexer, die);
        read_die(def, &lexer);
    }
    parser_free(&parser);
}
