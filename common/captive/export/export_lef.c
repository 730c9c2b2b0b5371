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
    const CellVersion *version;
    AbstractGrowth growth;
} LefWriter;

static void copy_to(LefWriter *writer, const char *place) {
    fwrite(writer->copied, 1, (size_t)(place - writer->copied), writer->file);
    writer->copied = place;
}

// Copies all before the next token, and returns the blanks that indent it.
static Word copy_to_token(LefWriter *writer) {
    const char *token = writer->lexer.token.text, *start = token;
    while (start > writer->lexer.previous && (start[-1] == ' ' || start[-1] == '\t'))
        start--;
    copy_to(writer, token);
    return (Word){start, (size_t)(token - start)};
}

static void replace_token(LefWriter *writer, const char *text) {
    copy_to_token(writer);
    fputs(text, writer->file);
    writer->copied += lexer_name(&writer->lexer).length;
}

// Puts metal before the next token: a pin's, where it reaches `port`, or else the obstructions'.
static void put_metal(LefWriter *writer, const LefPin *pin, const Rect *port, Word indent,
                      const char *deeper) {
    bool started = false;
    foreach (addition, writer->growth.additions) {
        if (addition->is_written || addition->pin != pin ||
            (pin && !growth_reaches(&writer->growth, addition->piece, port)))
            continue;
        if (!started)
            fprintf(writer->file, "%sLAYER %s ;\n%.*s", deeper, writer->layer, SHOWN(indent));
        started = addition->is_written = true;
        Rect rect = rect_placed(addition->rect, writer->growth.abstract->placement);
        fprintf(writer->file, "%s  RECT %.10g %.10g %.10g %.10g ;\n%.*s", deeper,
                (double)rect.x0 / PM_PER_UM, (double)rect.y0 / PM_PER_UM,
                (double)rect.x1 / PM_PER_UM, (double)rect.y1 / PM_PER_UM, SHOWN(indent));
    }
}

// Leaves out what has been taken since `start`, which is the end of a token.
static void omit_since(LefWriter *writer, const char *start) {
    copy_to(writer, start);
    writer->copied = writer->lexer.previous;
}

// Takes the statements up to END, and returns their shapes as a new array.
static LefShape *take_shapes(LefWriter *writer, bool omits_metal) {
    LefShape *shapes = NULL;
    LefParser parser = {writer->lef, &writer->lexer};
    for (LefPen pen = {&shapes, NOT_FOUND}; !lexer_at(&writer->lexer, "END");) {
        const char *start = writer->lexer.previous;
        if (!lef_accept_geometry(&parser, &pen))
            lexer_skip_statement(&writer->lexer);
        else if (omits_metal && pen.layer == writer->growth.abstract->layer)
            omit_since(writer, start);
    }
    return shapes;
}

// Takes a PORT or OBS that has nothing but the metal that a redrawing replaces, and leaves it out.
static bool omit_if_replaced(LefWriter *writer) {
    Lexer start = writer->lexer;
    if (!writer->growth.replaces)
        return false;
    lexer_take(&writer->lexer);
    LefShape *shapes = take_shapes(writer, false);
    bool is_metal = true;
    foreach (shape, shapes)
        is_metal &= shape->layer == writer->growth.abstract->layer;
    arrfree(shapes);
    lexer_take(&writer->lexer);
    if (is_metal)
        omit_since(writer, start.previous);
    else
        writer->lexer = start;
    return is_metal;
}

// Takes a pin's PORT, or the OBS if `pin` is NULL.
static void extend_shapes(LefWriter *writer, const LefPin *pin) {
    if (omit_if_replaced(writer))
        return;
    lexer_take(&writer->lexer);
    LefShape *shapes = take_shapes(writer, writer->growth.replaces);
    Rect *metal = abstract_metal(writer->growth.abstract, shapes);
    if (!pin || !writer->growth.replaces)
        put_metal(writer, pin, metal, copy_to_token(writer), "  ");
    lexer_take(&writer->lexer);
    arrfree(metal);
    arrfree(shapes);
}

// Puts the metal that is still unwritten before the next token: a PORT for each piece of the pin's,
// or the OBS if `pin` is NULL.
static void add_shapes(LefWriter *writer, const LefPin *pin) {
    Rect *piece = NULL;
    foreach (addition, writer->growth.additions) {
        if (addition->is_written || addition->pin != pin)
            continue;
        CLEAR(piece);
        arrput(piece, addition->rect);
        Word indent = copy_to_token(writer);
        fprintf(writer->file, "  %s\n%.*s", pin ? "PORT" : "OBS", SHOWN(indent));
        put_metal(writer, pin, piece, indent, "    ");
        fprintf(writer->file, "  END\n%.*s", SHOWN(indent));
    }
    arrfree(piece);
}

// The next token is a figure for the layer that follows it, or for every layer.
static void adjust_figure(LefWriter *writer, double factor, double summand) {
    Lexer ahead = writer->lexer;
    double figure = strtod(lexer_name(&ahead).text, NULL), adjusted = figure * factor + summand;
    if (adjusted <= (writer->growth.replaces ? 0 : figure) ||
        (lexer_accept(&ahead, "LAYER") && !words_equal(ahead.token, word_of(writer->layer))))
        return;
    replace_token(writer, arena_format(&writer->lef->arena, "%.6f", adjusted));
}

static void extend_pin(LefWriter *writer) {
    Lexer *lexer = &writer->lexer;
    const LefMacro *macro = writer->growth.abstract->macro;
    const LefPin *pin = &macro->pins[names_find(&macro->pin_names, lexer_name(lexer))];
    PinGain gain = growth_of_pin(&writer->growth, pin);
    while (!lexer_at(lexer, "END")) {
        if (lexer_at(lexer, "PORT")) {
            extend_shapes(writer, pin);
            continue;
        }
        if (lexer_accept(lexer, "ANTENNAPARTIALMETALAREA"))
            adjust_figure(writer, 1, gain.area);
        else if (lexer_accept(lexer, "ANTENNAPARTIALMETALSIDEAREA"))
            adjust_figure(writer, gain.perimeter_factor, 0);
        lexer_skip_statement(lexer);
    }
    add_shapes(writer, pin);
    lef_accept_end(lexer, pin->name);
}

static void extend_statement(LefWriter *writer) {
    Lexer *lexer = &writer->lexer;
    if (lexer_accept(lexer, "PIN")) {
        extend_pin(writer);
    } else if (lexer_at(lexer, "OBS")) {
        extend_shapes(writer, NULL);
    } else if (writer->version->variant && lexer_accept(lexer, "FOREIGN")) {
        replace_token(writer, writer->version->name);
        lexer_skip_statement(lexer);
    } else {
        lef_skip_macro_statement(lexer);
    }
}

static void put_macro(LefWriter *writer, const LefMacro *macro) {
    const char *name = variant_name(macro->name, writer->version->variant, &writer->lef->arena);
    Input input = {writer->lef->files->name, writer->lef->files->bytes + macro->range.begin,
                   macro->range.end - macro->range.begin};
    writer->lexer = lexer_open(&input, false, macro->units);
    writer->copied = input.bytes;
    lexer_expect(&writer->lexer, "MACRO");
    replace_token(writer, name);
    while (!lexer_at(&writer->lexer, "END"))
        extend_statement(writer);
    add_shapes(writer, NULL);
    copy_to_token(writer);
    fprintf(writer->file, "END %s", name);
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
        bool is_redrawn = redrawing_length(version->edits) > 0;
        bool is_kept = !version->variant && !is_redrawn && cover_holds_all(before, after);
        const char *misfit =
            is_kept || layer == NO_LAYER ? NULL : abstract_misfit(&abstract, before);
        if (misfit)
            fail("cell %s has changed, but %s; mend the LEF, or the metal's name in the rules",
                 cell->name, misfit);
        fputs(version->variant ? "\n\n" : "", file);
        Cell redrawn = cell_redrawn(rules, cell, version->edits);
        LefWriter writer = {file, lef, .layer = layer == NO_LAYER ? "" : rules->layers[layer].name,
                            .version = version,
                            .growth = is_redrawn
                                          ? growth_replacing(&abstract, after, redrawn.labels)
                                          : growth_between(&abstract, before, after)};
        if (is_kept)
            put_text_between(file, lef, macro->range.begin, macro->range.end);
        else
            put_macro(&writer, macro);
        growth_free(&writer.growth);
        cell_free(&redrawn);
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
