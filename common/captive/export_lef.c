#include "captive/export.h"

#include "geom/cover.h"

// Copies a macro's text token by token, and adds to it on the way.
typedef struct {
    FILE *file;
    Lexer lexer;
    const char *copied; // the text has been written up to here
    const char *layer;
    const Cell *cell;
    const Version *version;
    Rect *metal;     // the cell's own, then the new
    int32_t *pieces; // of `metal`; WRITTEN once the macro holds that rect
} Scribe;

enum { WRITTEN = -1, ANY_PIECE = -2 };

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

static void take_and_rename(Scribe *scribe) {
    if (words_equal(scribe->lexer.token, word_of(scribe->cell->name))) {
        copy_to_token(scribe);
        fputs(scribe->version->name, scribe->file);
        scribe->copied += scribe->lexer.token.length;
    }
    lexer_name(&scribe->lexer);
}

static int32_t first_new(const Scribe *scribe) {
    int32_t first = LENGTH(scribe->metal);
    foreach (edit, scribe->version->edits)
        first -= edit_has(edit->metal);
    return first;
}

static bool is_due(const Scribe *scribe, int32_t index, int32_t piece) {
    return scribe->pieces[index] != WRITTEN &&
           (piece == ANY_PIECE || scribe->pieces[index] == piece);
}

// Puts the new metal of a piece before the next token.
static void put_metal(Scribe *scribe, int32_t piece, Word indent, const char *deeper) {
    bool started = false;
    for (int32_t i = first_new(scribe); i < LENGTH(scribe->metal); i++) {
        if (!is_due(scribe, i, piece))
            continue;
        if (!started)
            fprintf(scribe->file, "%sLAYER %s ;\n%.*s", deeper, scribe->layer, SHOWN(indent));
        started = true;
        Rect rect = scribe->metal[i];
        fprintf(scribe->file, "%s  RECT %.10g %.10g %.10g %.10g ;\n%.*s", deeper,
                (double)rect.x0 / PM_PER_UM, (double)rect.y0 / PM_PER_UM,
                (double)rect.x1 / PM_PER_UM, (double)rect.y1 / PM_PER_UM, SHOWN(indent));
        scribe->pieces[i] = WRITTEN;
    }
}

// Moves to the END of a PORT or an OBS.
static void skip_shapes(Scribe *scribe) {
    while (!lexer_at(&scribe->lexer, "END"))
        lexer_skip_statement(&scribe->lexer);
}

static void extend_port(Scribe *scribe, Word pin) {
    skip_shapes(scribe);
    Word indent = copy_to_token(scribe);
    foreach (label, scribe->cell->labels)
        for (int32_t i = 0; i < first_new(scribe) && words_equal(word_of(label->name), pin); i++)
            if (rects_touch(scribe->metal[i], rect_between(label->at, label->at)))
                put_metal(scribe, scribe->pieces[i], indent, "  ");
    lexer_take(&scribe->lexer);
}

static void extend_pin(Scribe *scribe) {
    Lexer *lexer = &scribe->lexer;
    Word name = lexer_name(lexer);
    while (!lexer_accept(lexer, "END"))
        if (lexer_accept(lexer, "PORT"))
            extend_port(scribe, name);
        else
            lexer_skip_statement(lexer);
    lexer_name(lexer);
}

// Whether a PIN is still to come, which may claim some of the new metal.
static bool has_more_pins(Lexer lexer) {
    while (!lexer_at_end(&lexer) && !lexer_at(&lexer, "PIN"))
        lexer_take(&lexer);
    return !lexer_at_end(&lexer);
}

static void extend_statement(Scribe *scribe) {
    Lexer *lexer = &scribe->lexer;
    if (lexer_accept(lexer, "PIN")) {
        extend_pin(scribe);
    } else if (lexer_at(lexer, "OBS") || lexer_at(lexer, "DENSITY")) {
        bool takes_the_rest = lexer_at(lexer, "OBS") && !has_more_pins(*lexer);
        lexer_take(lexer);
        skip_shapes(scribe);
        if (takes_the_rest)
            put_metal(scribe, ANY_PIECE, copy_to_token(scribe), "  ");
        lexer_take(lexer);
    } else if (lexer_at(lexer, "TIMING")) {
        lexer_skip_block(lexer, lexer_take(lexer));
    } else {
        if (lexer_accept(lexer, "FOREIGN"))
            take_and_rename(scribe);
        lexer_skip_statement(lexer);
    }
}

static void add_obstruction(Scribe *scribe) {
    bool needed = false;
    for (int32_t i = first_new(scribe); i < LENGTH(scribe->metal); i++)
        needed |= is_due(scribe, i, ANY_PIECE);
    if (!needed)
        return;
    Word indent = copy_to_token(scribe);
    fprintf(scribe->file, "  OBS\n%.*s", SHOWN(indent));
    put_metal(scribe, ANY_PIECE, indent, "    ");
    fprintf(scribe->file, "  END\n%.*s", SHOWN(indent));
}

static void put_macro(FILE *file, const Library *library, const SourcePiece *piece,
                      const Version *version) {
    const Rules *rules = &library->rules;
    int32_t layer = rules->layer_of[ROLE_METAL];
    Input input = {"the stream's LEF", piece->bytes, arrlenu(piece->bytes)};
    Scribe scribe = {file,
                     lexer_open(&input, false, LEF_UNITS),
                     input.bytes,
                     layer == NO_LAYER ? "" : rules->layers[layer].name,
                     library_find_cell(library, piece->cell),
                     version};
    scribe.metal = edited_rects(rules, scribe.cell, version->edits, layer);
    scribe.pieces = cover_pieces(scribe.metal);
    lexer_expect(&scribe.lexer, "MACRO");
    take_and_rename(&scribe);
    while (!lexer_at(&scribe.lexer, "END"))
        extend_statement(&scribe);
    add_obstruction(&scribe);
    lexer_take(&scribe.lexer);
    copy_to_token(&scribe);
    fputs(version->name, file);
    arrfree(scribe.metal);
    arrfree(scribe.pieces);
}

void export_lef(FILE *file, const Export *export) {
    foreach (piece, export->sources->pieces[SOURCE_LEF]) {
        const Version *versions = export_versions(export, piece->cell);
        if (!versions || !versions->edits)
            fwrite(piece->bytes, 1, arrlenu(piece->bytes), file);
        foreach (version, versions) {
            fputs(version->variant ? "\n\n" : "", file);
            if (version->variant || version->edits)
                put_macro(file, export->library, piece, version);
        }
    }
}
