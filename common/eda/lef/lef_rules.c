#include "eda/lef/lef_rules.h"

#include <math.h>
#include <strings.h>

#include "base/array.h"

double lef_take_figure(Lexer *lexer) {
    if (!lexer_at_number(lexer))
        return 0;
    char *end = NULL;
    double figure = strtod(lexer->token.text, &end);
    lexer_seek(lexer, end);
    return figure;
}

// A range often ends at a width that no chip has.
static int32_t take_length(Lexer *lexer) {
    return (int32_t)lround(fmax(0, fmin(lef_take_figure(lexer) * LEF_UNITS, COORDINATE_LIMIT)));
}

// Each reader starts after its keyword, and stops before the first word that it does not know.

static void read_line_end(Lexer *lexer, LefLayerRules *rules, int32_t spacing) {
    LefLineEnd end = {.spacing = spacing, .width = take_length(lexer)};
    if (lexer_accept(lexer, "WITHIN"))
        end.within = take_length(lexer);
    if (lexer_accept(lexer, "PARALLELEDGE"))
        end.parallel_space = take_length(lexer);
    if (lexer_accept(lexer, "WITHIN"))
        end.parallel_within = take_length(lexer);
    end.needs_two_edges = lexer_accept(lexer, "TWOEDGES");
    if (lexer_at(lexer, ";"))
        arrput(rules->line_ends, end);
}

static void read_spacing(Lexer *lexer, LefLayerRules *rules) {
    int32_t spacing = take_length(lexer);
    if (lexer_accept(lexer, "ENDOFLINE")) {
        read_line_end(lexer, rules, spacing);
    } else if (lexer_accept(lexer, "ADJACENTCUTS")) {
        lef_take_figure(lexer);
        int32_t within = lexer_accept(lexer, "WITHIN") ? take_length(lexer) : 0;
        rules->lone_cut_spacing = MAX(rules->lone_cut_spacing, within);
    } else if (lexer_accept(lexer, "RANGE")) {
        int32_t least = take_length(lexer), most = take_length(lexer);
        if (lexer_at(lexer, ";"))
            arrput(rules->wide_spacings,
                   ((LefWideSpacing){MAX(least - 1, 0), most, ANY_RUN_LENGTH, spacing}));
    }
}

static void read_spacing_table(Lexer *lexer, LefLayerRules *rules) {
    if (!lexer_accept(lexer, "PARALLELRUNLENGTH"))
        return;
    LefWideSpacing *above = NULL; // the row before
    while (lexer_at_number(lexer)) {
        int32_t length = take_length(lexer);
        LefWideSpacing column = {0, COORDINATE_LIMIT, above ? length : ANY_RUN_LENGTH};
        arrput(above, column);
    }
    for (bool is_first = true; lexer_accept(lexer, "WIDTH"); is_first = false) {
        int32_t width = take_length(lexer);
        foreach (cell, above) {
            int32_t milder = MAX(cell->spacing, cell > above ? cell[-1].spacing : 0);
            cell->wider_than = is_first ? 0 : width;
            cell->spacing = take_length(lexer);
            if (milder && cell->spacing > milder)
                arrput(rules->wide_spacings, *cell);
        }
    }
    arrfree(above);
}

// What follows the width only narrows the rule down, or extends it to the same net's other vias.
static void read_minimum_cut(Lexer *lexer, LefLayerRules *rules) {
    lef_take_figure(lexer);
    if (!lexer_accept(lexer, "WIDTH"))
        return;
    int32_t width = take_length(lexer);
    if (!rules->single_cut_width || width < rules->single_cut_width)
        rules->single_cut_width = MAX(width, 1);
    while (!lexer_at(lexer, ";"))
        lexer_take(lexer);
}

// The LEF's own vias enclose their cuts, unless that depends on the wire that they stand on.
static void skip_enclosure(Lexer *lexer) {
    if (!lexer_accept(lexer, "ABOVE"))
        lexer_accept(lexer, "BELOW");
    lef_take_figure(lexer);
    lef_take_figure(lexer);
}

static void read_diffusion_limit(Lexer *lexer, AntennaLimit *limit) {
    CLEAR(limit->with_diffusion);
    if (!lexer_accept(lexer, "PWL") || !lexer_accept_mark(lexer, '(')) {
        arrput(limit->with_diffusion, ((AntennaPoint){0, lef_take_figure(lexer)}));
        return;
    }
    while (lexer_accept_mark(lexer, '(')) {
        double diffusion = lef_take_figure(lexer), ratio = lef_take_figure(lexer);
        arrput(limit->with_diffusion, ((AntennaPoint){diffusion, ratio}));
        lexer_accept_mark(lexer, ')');
    }
    lexer_accept_mark(lexer, ')');
}

static bool accept_antenna(Lexer *lexer, LefLayerRules *rules) {
    static const char *const KEYWORDS[ANTENNA_RATIOS][2] = {
        {"ANTENNAAREARATIO", "ANTENNADIFFAREARATIO"},
        {"ANTENNASIDEAREARATIO", "ANTENNADIFFSIDEAREARATIO"},
        {"ANTENNACUMAREARATIO", "ANTENNACUMDIFFAREARATIO"},
        {"ANTENNACUMSIDEAREARATIO", "ANTENNACUMDIFFSIDEAREARATIO"}};
    for (AntennaRatio ratio = 0; ratio < ANTENNA_RATIOS; ratio++) {
        if (lexer_accept(lexer, KEYWORDS[ratio][0]))
            rules->antenna[ratio].bare = lef_take_figure(lexer);
        else if (lexer_accept(lexer, KEYWORDS[ratio][1]))
            read_diffusion_limit(lexer, &rules->antenna[ratio]);
        else
            continue;
        return true;
    }
    if (!lexer_accept(lexer, "ANTENNAMODEL"))
        return false;
    lexer_accept(lexer, "OXIDE1");
    return true;
}

static bool accept_figure(Lexer *lexer, LefLayerRules *rules) {
    const struct {
        const char *keyword, *unit;
        double *figure;
    } figures[] = {{"AREA", NULL, &rules->area},
                   {"MINENCLOSEDAREA", NULL, &rules->enclosed_area},
                   {"ANTENNAGATEPLUSDIFF", NULL, &rules->gate_plus_diffusion},
                   {"THICKNESS", NULL, &rules->thickness},
                   {"RESISTANCE", "RPERSQ", &rules->resistance},
                   {"CAPACITANCE", "CPERSQDIST", &rules->capacitance},
                   {"EDGECAPACITANCE", NULL, &rules->edge_capacitance}};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (lexer_accept(lexer, figures[i].keyword)) {
            if (figures[i].unit)
                lexer_accept(lexer, figures[i].unit);
            *figures[i].figure = fmax(*figures[i].figure, lef_take_figure(lexer));
            return true;
        }
    return false;
}

// These are read with the layer, or do not limit where a wire of the layer's width or a via of one
// cut may go.
static bool is_no_rule(const Lexer *lexer) {
    static const char *const KEYWORDS[] = {"TYPE",
                                           "DIRECTION",
                                           "WIDTH",
                                           "PITCH",
                                           "OFFSET",
                                           "DIAGPITCH",
                                           "WIREEXTENSION",
                                           "HEIGHT",
                                           ";",
                                           "SHRINKAGE",
                                           "CAPMULTIPLIER",
                                           "MINIMUMDENSITY",
                                           "END",
                                           "MAXIMUMDENSITY",
                                           "DENSITYCHECKSTEP",
                                           "DENSITYCHECKWINDOW",
                                           "FILLACTIVESPACING",
                                           "ACCURRENTDENSITY",
                                           "DCCURRENTDENSITY",
                                           "CURRENTDEN",
                                           "MINWIDTH",
                                           "MAXWIDTH",
                                           "PREFERENCLOSURE",
                                           "ARRAYSPACING",
                                           NULL};
    return lexer_at_any(lexer, KEYWORDS) || lexer_at_end(lexer);
}

static void note_unknown(LefLayerRules *rules, const char *name) {
    foreach (known, rules->unknown)
        if (strcmp(*known, name) == 0)
            return;
    arrput(rules->unknown, name);
}

// Rules newer than LEF's grammar come as properties named LEF57_... or LEF58_...
static void note_properties(LefLayerRules *rules, Lexer *lexer, Arena *arena) {
    while (!lexer_at(lexer, ";")) {
        bool is_rule = strncasecmp(lexer->token.text, "LEF5", 4) == 0 &&
                       !lexer_at(lexer, "LEF58_TYPE") && !lexer_at(lexer, "LEF58_PITCH") &&
                       !lexer_at(lexer, "LEF58_EOLENCLOSURE");
        Word word = lexer_take(lexer);
        if (is_rule)
            note_unknown(rules, arena_text(arena, word.text, word.length));
    }
}

void lef_rules_note(LefLayerRules *rules, Lexer lexer, Arena *arena) {
    Word keyword = lexer.token;
    if (is_no_rule(&lexer))
        return;
    if (lexer_accept(&lexer, "PROPERTY"))
        note_properties(rules, &lexer, arena);
    else if (lexer_accept(&lexer, "SPACING"))
        read_spacing(&lexer, rules);
    else if (lexer_accept(&lexer, "SPACINGTABLE"))
        read_spacing_table(&lexer, rules);
    else if (lexer_accept(&lexer, "MINIMUMCUT"))
        read_minimum_cut(&lexer, rules);
    else if (lexer_accept(&lexer, "ENCLOSURE"))
        skip_enclosure(&lexer);
    else if (!accept_figure(&lexer, rules) && !accept_antenna(&lexer, rules))
        note_unknown(rules, arena_text(arena, keyword.text, keyword.length));
    if (!lexer_at(&lexer, ";") && lexer.token.text != keyword.text)
        note_unknown(rules, arena_format(arena, "%.*s %.*s", SHOWN(keyword), SHOWN(lexer.token)));
}

void lef_rules_free(LefLayerRules *rules) {
    for (AntennaRatio ratio = 0; ratio < ANTENNA_RATIOS; ratio++)
        arrfree(rules->antenna[ratio].with_diffusion);
    arrfree(rules->wide_spacings);
    arrfree(rules->line_ends);
    arrfree(rules->unknown);
}
