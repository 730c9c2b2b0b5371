#include "captive/export/export.h"

#include "captive/export/abstract_growth.h"
#include "eda/lef/lef_parser.h"
#include "geom/cover.h"

// Copies a macro's text token by token, and adds to it on the way.
typedef struct {
    FILE *file;
    Lef *lef;
    Lexer lexer;
    const char *copied; // the text has been written up to here
    const char *layer;
    const Version *version;
    Growth growth;
} Scribe;

static void copy_to(Scribe *scribe, const char *place) {
    fwrite(scribe->copied, 1, (size_t)(place - scribe->copied), scribe->file);
    scribe->copied = place;
}

// Copies all before the next token, and returns the blanks that indent it.
static Word copy_to_token(Scribe *scribe) {
    const char *token = scribe->lexer.token.text, *start = token;
    while (start > scribe->lexer.previous && (start[-1] == ' ' || start[-1] == '\t'))
        start--;
    copy_to(scribe, token);
    return (Word){start, (size_t)(token - start)};
}

static void replace_token(Scribe *scribe, const char *text) {
    copy_to_token(scribe);
    fputs(text, scribe->file);
    scribe->copied += lexer_name(&scribe->lexer).length;
}

// Puts metal before the next token: a pin's, where it reaches `port`, or else the obstructions'.
static void put_metal(Scribe *scribe, const LefPin *pin, const Rect *port, Word indent,
                      const char *deeper) {
    bool started = false;
    foreach (addition, scribe->growth.additions) {
        if (addition->is_written || addition->pin != pin ||
            (pin && !growth_reaches(&scribe->growth, addition->piece, port)))
            continue;
        if (!started)
            fprintf(scribe->file, "%sLAYER %s ;\n%.*s", deeper, scribe->layer, SHOWN(indent));
        started = addition->is_written = true;
        Rect rect = rect_placed(addition->rect, scribe->growth.abstract->placement);
        fprintf(scribe->file, "%s  RECT %.10g %.10g %.10g %.10g ;\n%.*s", deeper,
                (double)rect.x0 / PM_PER_UM, (double)rect.y0 / PM_PER_UM,
                (double)rect.x1 / PM_PER_UM, (double)rect.y1 / PM_PER_UM, SHOWN(indent));
    }
}

// Of a pin's PORT, or of the OBS if `pin` is NULL.
static void extend_shapes(Scribe *scribe, const LefPin *pin) {
    LefShape *shapes = NULL;
    LefParser parser = {scribe->lef, &scribe->lexer};
    for (LefPen pen = {&shapes, NOT_FOUND}; !lexer_at(&scribe->lexer, "END");)
        if (!lef_accept_geometry(&parser, &pen))
            lexer_skip_statement(&scribe->lexer);
    Rect *metal = abstract_metal(scribe->growth.abstract, shapes);
    put_metal(scribe, pin, metal, copy_to_token(scribe), "  ");
    lexer_take(&scribe->lexer);
    arrfree(metal);
    arrfree(shapes);
}

// The next token is a figure for the layer that follows it, or for every layer.
static void raise_figure(Scribe *scribe, double factor, double summand) {
    Lexer ahead = scribe->lexer;
    double figure = strtod(lexer_name(&ahead).text, NULL), raised = figure * factor + summand;
    if (raised <= figure ||
        (lexer_accept(&ahead, "LAYER") && !words_equal(ahead.token, word_of(scribe->layer))))
        return;
    replace_token(scribe, arena_format(&scribe->lef->arena, "%.6f", raised));
}

static void extend_pin(Scribe *scribe) {
    Lexer *lexer = &scribe->lexer;
    const LefMacro *macro = scribe->growth.abstract->macro;
    const LefPin *pin = &macro->pins[names_find(&macro->pin_names, lexer_name(lexer))];
    PinGain gain = growth_of_pin(&scribe->growth, pin);
    while (!lef_accept_end(lexer, pin->name)) {
        if (lexer_accept(lexer, "PORT")) {
            extend_shapes(scribe, pin);
            continue;
        }
        if (lexer_accept(lexer, "ANTENNAPARTIALMETALAREA"))
            raise_figure(scribe, 1, gain.area);
        else if (lexer_accept(lexer, "ANTENNAPARTIALMETALSIDEAREA"))
            raise_figure(scribe, gain.perimeter_factor, 0);
        lexer_skip_statement(lexer);
    }
}

static void extend_statement(Scribe *scribe) {
    Lexer *lexer = &scribe->lexer;
    if (lexer_accept(lexer, "PIN")) {
        extend_pin(scribe);
    } else if (lexer_accept(lexer, "OBS")) {
        extend_shapes(scribe, NULL);
    } else if (lexer_accept(lexer, "DENSITY")) {
        while (!lexer_accept(lexer, "END"))
            lexer_skip_statement(lexer);
    } else if (lexer_at(lexer, "TIMING")) {
        lexer_skip_block(lexer, lexer_take(lexer));
    } else {
        if (lexer_accept(lexer, "FOREIGN") && scribe->version->variant)
            replace_token(scribe, scribe->version->name);
        lexer_skip_statement(lexer);
    }
}

static void add_obstruction(Scribe *scribe) {
    bool needed = false;
    foreach (addition, scribe->growth.additions)
        needed |= !addition->is_written;
    if (!needed)
        return;
    Word indent = copy_to_token(scribe);
    fprintf(scribe->file, "  OBS\n%.*s", SHOWN(indent));
    put_metal(scribe, NULL, NULL, indent, "    ");
    fprintf(scribe->file, "  END\n%.*s", SHOWN(indent));
}

static void put_macro(Scribe *scribe, const LefMacro *macro) {
    const char *name = variant_name(macro->name, scribe->version->variant, &scribe->lef->arena);
    Input input = {scribe->lef->files->name, scribe->lef->files->bytes + macro->range.begin,
                   macro->range.end - macro->range.begin};
    scribe->lexer = lexer_open(&input, false, macro->units);
    scribe->copied = input.bytes;
    lexer_expect(&scribe->lexer, "MACRO");
    replace_token(scribe, name);
    while (!lexer_at(&scribe->lexer, "END"))
        extend_statement(scribe);
    add_obstruction(scribe);
    copy_to_token(scribe);
    fprintf(scribe->file, "END %s", name);
}

static void put_text_between(FILE *file, const Lef *lef, size_t begin, size_t end) {
    fwrite(lef->files->bytes + begin, 1, end - begin, file);
}

static void put_versions(FILE *file, const Export *export, const Library *written, Lef *lef,
                         const LefMacro *macro) {
    const Rules *rules = &export->library->rules;
    const Cell *cell = export_cell_of(export, lef, macro);
    int32_t layer = rules->layer_of[ROLE_METAL];
    Abstract abstract =
        abstract_of(rules, lef, macro, export->sources->pieces[SOURCE_GDS] ? cell : NULL);
    Rect *before = cell_rects(cell, layer);
    foreach (version, export_versions(export, cell->name)) {
        Rect *after = cell_rects(library_find_cell(written, version->name), layer);
        bool is_kept = !version->variant && cover_holds_all(before, after);
        const char *misfit =
            is_kept || layer == NO_LAYER ? NULL : abstract_misfit(&abstract, before);
        if (misfit)
            fail("cell %s has changed, but %s; mend the LEF, or the metal's name in the rules",
                 cell->name, misfit);
        fputs(version->variant ? "\n\n" : "", file);
        Scribe scribe = {file, lef, .layer = layer == NO_LAYER ? "" : rules->layers[layer].name,
                         .version = version, .growth = growth_between(&abstract, before, after)};
        if (is_kept)
            put_text_between(file, lef, macro->range.begin, macro->range.end);
        else
            put_macro(&scribe, macro);
        growth_free(&scribe.growth);
        arrfree(after);
    }
    arrfree(before);
}

void export_lef(FILE *file, const Export *export) {
    Library written = export_as_written(export);
    Lef lef;
    sources_parse_lef(export->sources, &lef);
    size_t done = 0;
    foreach (macro, lef.macros)
        if (export_cell_of(export, &lef, macro)) {
            put_text_between(file, &lef, done, macro->range.begin);
            put_versions(file, export, &written, &lef, macro);
            done = macro->range.end;
        }
    put_text_between(file, &lef, done, lef.files->size);
    lef_free(&lef);
    library_free(&written);
}
