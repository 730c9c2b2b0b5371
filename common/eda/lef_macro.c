// LEF's MACRO.
#include "eda/lef_parser.h"

PinDirection lef_take_direction(Lexer *lexer) {
    if (lexer_accept(lexer, "INPUT"))
        return PIN_INPUT;
    if (lexer_accept(lexer, "OUTPUT"))
        return PIN_OUTPUT;
    if (!lexer_accept(lexer, "INOUT") && !lexer_accept(lexer, "FEEDTHRU"))
        lexer_fail(lexer, "INPUT, OUTPUT, INOUT or FEEDTHRU");
    return PIN_INOUT;
}

PinUse lef_take_use(Lexer *lexer) {
    if (lexer_accept(lexer, "POWER"))
        return USE_POWER;
    if (lexer_accept(lexer, "GROUND"))
        return USE_GROUND;
    if (lexer_accept(lexer, "CLOCK"))
        return USE_CLOCK;
    lexer_name(lexer);
    return USE_SIGNAL;
}

// One with coordinates is a misspelt shape.
static void skip_other_statement(Lexer *lexer) {
    Lexer ahead = *lexer;
    bool is_empty = *lexer_take(&ahead).text == ';';
    if (!is_empty && lexer_at_number(&ahead) && lexer_take(&ahead).length &&
        lexer_at_number(&ahead))
        lexer_fail(lexer, "RECT, POLYGON, PATH or VIA");
    lexer_skip_statement(lexer);
}

// A PORT or an OBS, which ends with a bare END.
static void read_shapes(LefParser *parser, LefShape **shapes) {
    LefPen pen = {shapes, NOT_FOUND};
    while (!lexer_accept(parser->lexer, "END"))
        if (!lef_accept_geometry(parser, &pen))
            skip_other_statement(parser->lexer);
}

// A pin that is listed twice gains shapes.
static LefPin *take_pin(LefParser *parser, LefMacro *macro) {
    const char *name = lef_take_name(parser);
    int32_t index = names_find(&macro->pin_names, word_of(name));
    if (index != NOT_FOUND)
        return &macro->pins[index];
    names_set(&macro->pin_names, name, LENGTH(macro->pins));
    arrput(macro->pins, (LefPin){name});
    return &arrlast(macro->pins);
}

static void read_pin(LefParser *parser, LefPin *pin) {
    Lexer *lexer = parser->lexer;
    while (!lef_accept_end(lexer, pin->name)) {
        if (lexer_accept(lexer, "PORT")) {
            read_shapes(parser, &pin->shapes);
            continue;
        }
        if (lexer_accept(lexer, "DIRECTION"))
            pin->direction = lef_take_direction(lexer);
        else if (lexer_accept(lexer, "USE"))
            pin->use = lef_take_use(lexer);
        lexer_skip_statement(lexer);
    }
}

static void read_macro_statement(LefParser *parser, LefMacro *macro) {
    Lexer *lexer = parser->lexer;
    if (lexer_accept(lexer, "PIN")) {
        read_pin(parser, take_pin(parser, macro));
    } else if (lexer_accept(lexer, "OBS")) {
        read_shapes(parser, &macro->obstructions);
    } else if (lexer_accept(lexer, "SIZE")) {
        macro->size.x = lexer_size(lexer);
        lexer_expect(lexer, "BY");
        macro->size.y = lexer_size(lexer);
        lexer_expect(lexer, ";");
    } else if (lexer_accept(lexer, "ORIGIN")) {
        macro->origin = lexer_pair(lexer);
        lexer_expect(lexer, ";");
    } else if (lexer_accept(lexer, "DENSITY")) {
        while (!lexer_accept(lexer, "END"))
            lexer_skip_statement(lexer);
    } else if (lexer_at(lexer, "TIMING")) {
        lexer_skip_block(lexer, lexer_take(lexer));
    } else {
        lexer_skip_statement(lexer);
    }
}

// Releases of a library differ in their supply pins, which no signal touches.
static bool pins_agree(const LefPin *a, const LefPin *b) {
    size_t size = arrlenu(a->shapes) * sizeof(LefShape);
    return a->use >= USE_POWER || b->use >= USE_POWER ||
           (arrlen(a->shapes) == arrlen(b->shapes) &&
            (!size || memcmp(a->shapes, b->shapes, size) == 0));
}

static bool macros_agree(const LefMacro *a, const LefMacro *b) {
    foreach (pin, a->pins) {
        int32_t other = names_find(&b->pin_names, word_of(pin->name));
        if (other != NOT_FOUND && !pins_agree(pin, &b->pins[other]))
            return false;
    }
    return a->size.x == b->size.x && a->size.y == b->size.y && a->origin.x == b->origin.x &&
           a->origin.y == b->origin.y;
}

void lef_read_macro(LefParser *parser) {
    Lef *lef = parser->lef;
    Lexer *lexer = parser->lexer;
    const char *text = lexer->input->bytes;
    size_t begin = (size_t)(lexer->previous - text) - strlen("MACRO");
    LefMacro macro = {lef_take_name(parser)};
    while (!lef_accept_end(lexer, macro.name))
        read_macro_statement(parser, &macro);
    macro.range =
        (TextRange){(int)(lexer->input - lef->files), begin, (size_t)(lexer->previous - text)};
    int32_t known = names_find(&lef->macro_names, word_of(macro.name));
    if (known == NOT_FOUND) {
        names_set(&lef->macro_names, macro.name, LENGTH(lef->macros));
        arrput(lef->macros, macro);
    } else {
        LefMacro *first = &lef->macros[known];
        first->is_ambiguous |= !macros_agree(first, &macro);
        lef_macro_free(&macro);
    }
}

void lef_macro_free(LefMacro *macro) {
    foreach (pin, macro->pins)
        arrfree(pin->shapes);
    arrfree(macro->pins);
    arrfree(macro->obstructions);
    names_free(&macro->pin_names);
}
