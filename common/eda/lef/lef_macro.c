// LEF's MACRO.
#include <math.h>

#include "eda/lef/lef_parser.h"
#include "geom/touching.h"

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

// A PORT or an OBS, which ends with a bare END. Returns the name of a via that it lacks, or NULL.
static const char *read_shapes(LefParser *parser, LefShape **shapes) {
    LefPen pen = {shapes, NOT_FOUND};
    while (!lexer_accept(parser->lexer, "END"))
        if (!lef_accept_geometry(parser, &pen))
            skip_other_statement(parser->lexer);
    return pen.unknown_via;
}

// A pin that is listed twice gains shapes.
static LefPin *take_pin(LefParser *parser, LefMacro *macro) {
    const char *name = lef_take_name(parser);
    int32_t index = names_find(&macro->pin_names, word_of(name));
    if (index != NOT_FOUND)
        return &macro->pins[index];
    names_set(&macro->pin_names, name, LENGTH(macro->pins));
    LefPin added = {name, .leader = LENGTH(macro->pins)};
    arrput(macro->pins, added);
    return &arrlast(macro->pins);
}

// A pin, and the name after its MUSTJOIN.
typedef struct {
    int32_t pin;
    Word partner;
} MustJoin;

static void read_pin(LefParser *parser, LefMacro *macro, MustJoin **joins) {
    Lexer *lexer = parser->lexer;
    LefPin *pin = take_pin(parser, macro);
    while (!lef_accept_end(lexer, pin->name)) {
        if (lexer_accept(lexer, "PORT")) {
            const char *unknown_via = read_shapes(parser, &pin->shapes);
            pin->unknown_via = unknown_via ? unknown_via : pin->unknown_via;
            continue;
        }
        if (lexer_accept(lexer, "DIRECTION"))
            pin->direction = lef_take_direction(lexer);
        else if (lexer_accept(lexer, "USE"))
            pin->use = lef_take_use(lexer);
        else if (lexer_accept(lexer, "ANTENNAGATEAREA"))
            pin->gate_area = fmax(pin->gate_area, lef_take_figure(lexer));
        else if (lexer_accept(lexer, "ANTENNADIFFAREA"))
            pin->diffusion_area = fmax(pin->diffusion_area, lef_take_figure(lexer));
        else if (lexer_accept(lexer, "MUSTJOIN"))
            arrput(*joins, ((MustJoin){pin->leader, lexer_name(lexer)}));
        lexer_skip_statement(lexer);
    }
}

void lef_skip_macro_statement(Lexer *lexer) {
    if (lexer_accept(lexer, "DENSITY"))
        while (!lexer_accept(lexer, "END"))
            lexer_skip_statement(lexer);
    else if (lexer_at(lexer, "TIMING"))
        lexer_skip_block(lexer, lexer_take(lexer));
    else
        lexer_skip_statement(lexer);
}

static void read_macro_statement(LefParser *parser, LefMacro *macro, MustJoin **joins) {
    Lexer *lexer = parser->lexer;
    if (lexer_accept(lexer, "PIN")) {
        read_pin(parser, macro, joins);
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
    } else if (lexer_accept(lexer, "FOREIGN")) {
        arrput(macro->foreigns, lexer->previous);
        lexer_skip_statement(lexer);
    } else {
        lef_skip_macro_statement(lexer);
    }
}

static void join_pins(LefMacro *macro, const MustJoin *joins) {
    int32_t *parents = sets_new(LENGTH(macro->pins));
    foreach (join, joins) {
        int32_t partner = names_find(&macro->pin_names, join->partner);
        if (partner != NOT_FOUND)
            sets_join(parents, join->pin, partner);
    }
    foreach (pin, macro->pins) {
        pin->leader = set_of(parents, pin->leader);
        if (macro->pins[pin->leader].use >= USE_POWER)
            pin->use = macro->pins[pin->leader].use;
    }
    free(parents);
}

static LefMacro read_body(LefParser *parser) {
    LefMacro macro = {lef_take_name(parser), parser->lexer->scale};
    MustJoin *joins = NULL;
    while (!lef_accept_end(parser->lexer, macro.name))
        read_macro_statement(parser, &macro, &joins);
    if (joins)
        join_pins(&macro, joins);
    arrfree(joins);
    return macro;
}

// A macro too large for LEF_UNITS is read again in units that hold a reticle, and the file's own.
static LefMacro read_in_fitting_units(LefParser *parser) {
    Lexer *lexer = parser->lexer, start = *lexer;
    int64_t shapes_made = parser->shapes_made;
    bool is_too_large = false;
    lexer->overflow = &is_too_large;
    LefMacro macro = read_body(parser);
    lexer->overflow = NULL;
    if (!is_too_large)
        return macro;
    lef_macro_free(&macro);
    *lexer = start;
    lexer->scale = 10000 % MAX(parser->lef->database_units, 1) ? 8000 : 10000;
    parser->shapes_made = shapes_made;
    return read_body(parser);
}

static bool pins_agree(const LefPin *a, const LefPin *b) {
    return lef_shapes_equal(a->shapes, b->shapes) &&
           (a->direction == b->direction || a->direction == PIN_UNSPECIFIED ||
            b->direction == PIN_UNSPECIFIED);
}

// Releases of a library differ in their supply pins, which no signal touches.
static bool has_signal_pins_of(const LefMacro *macro, const LefMacro *other) {
    foreach (pin, other->pins) {
        int32_t index = names_find(&macro->pin_names, word_of(pin->name));
        const LefPin *own = index == NOT_FOUND ? NULL : &macro->pins[index];
        if (pin->use >= USE_POWER || (own && own->use >= USE_POWER))
            continue;
        if (own ? !pins_agree(own, pin)
                : pin->direction == PIN_INPUT || pin->direction == PIN_OUTPUT)
            return false;
    }
    return true;
}

static bool macros_agree(const LefMacro *a, const LefMacro *b) {
    return a->units == b->units && points_equal(a->size, b->size) &&
           points_equal(a->origin, b->origin) && has_signal_pins_of(a, b) &&
           has_signal_pins_of(b, a);
}

// What only a later definition says of a pin holds too, so that their order does not matter.
static void complete_pins(LefMacro *first, const LefMacro *later) {
    foreach (pin, first->pins) {
        int32_t index = names_find(&later->pin_names, word_of(pin->name));
        if (index == NOT_FOUND)
            continue;
        pin->direction = MAX(pin->direction, later->pins[index].direction);
        pin->use = MAX(pin->use, later->pins[index].use);
    }
}

void lef_read_macro(LefParser *parser) {
    Lef *lef = parser->lef;
    Lexer *lexer = parser->lexer;
    const char *text = lexer->input->bytes;
    size_t begin = (size_t)(lexer->previous - text) - strlen("MACRO");
    LefMacro macro = read_in_fitting_units(parser);
    macro.range =
        (TextRange){(int)(lexer->input - lef->files), begin, (size_t)(lexer->previous - text)};
    int32_t known = names_find(&lef->macro_names, word_of(macro.name));
    if (known == NOT_FOUND) {
        names_set(&lef->macro_names, macro.name, LENGTH(lef->macros));
        arrput(lef->macros, macro);
    } else {
        LefMacro *first = &lef->macros[known];
        first->is_ambiguous |= !macros_agree(first, &macro);
        complete_pins(first, &macro);
        lef_macro_free(&macro);
    }
}
