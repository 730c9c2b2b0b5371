#include "captive/library/source.h"

#include "eda/lef/lef_parser.h"

enum { CHUNK = 8 << 20 };

static const char *const FORMAT_NAMES[SOURCE_FORMATS] = {"gds", "lef", "liberty", "included",
                                                         "technology"};

void source_write(Writer *writer, SourceFormat format, const char *cell, const char *bytes,
                  size_t size) {
    for (size_t done = 0; done < size; done += CHUNK) {
        record_begin(writer, "source");
        put_text(writer, "format", FORMAT_NAMES[format]);
        put_text(writer, "cell", cell);
        put_items(writer, "bytes", COLUMN_U8, bytes + done, MIN(size - done, CHUNK));
        record_end(writer);
    }
}

// Follows the entries of one file, and writes what lies between them.
typedef struct {
    Writer *writer;
    SourceFormat format;
    const Input *files;
    int file;
    size_t done;
} Cutter;

static void cut_to(Cutter *cutter, size_t end) {
    source_write(cutter->writer, cutter->format, "",
                 cutter->files[cutter->file].bytes + cutter->done, end - cutter->done);
    cutter->done = end;
}

static void cut_entry(Cutter *cutter, SourceFormat format, const char *name, TextRange range) {
    if (range.file == cutter->file) {
        cut_to(cutter, range.begin);
        cutter->done = range.end;
    } else {
        source_write(cutter->writer, format, "", "\n\n", 2);
    }
    source_write(cutter->writer, format, name, cutter->files[range.file].bytes + range.begin,
                 range.end - range.begin);
}

static Lexer lexer_on(const Lef *lef, TextRange statement) {
    Lexer lexer = lexer_open(&lef->files[statement.file], false, LEF_UNITS);
    lexer_seek(&lexer, lef->files[statement.file].bytes + statement.begin);
    return lexer;
}

// Two statements with the same subject define the same thing. NULL for those that never move to
// another file's head.
static const char *subject_of(const Lef *lef, TextRange statement, Arena *arena) {
    static const char *const NAMED[] = {"LAYER",          "VIA",  "VIARULE",
                                        "NONDEFAULTRULE", "SITE", "ARRAY"};
    Lexer lexer = lexer_on(lef, statement);
    Word keyword = lexer.token;
    if (lexer_at(&lexer, "MACRO") || lexer_at(&lexer, "VERSION") || lexer_at(&lexer, "END"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(NAMED); i++)
        if (lexer_accept(&lexer, NAMED[i]))
            return arena_format(arena, "%s %s", NAMED[i],
                                arena_text(arena, lexer.token.text, lexer.token.length));
    bool is_list = lexer_at(&lexer, "PROPERTYDEFINITIONS") || lexer_at(&lexer, "BEGINEXT");
    return arena_text(arena, keyword.text,
                      is_list ? statement.end - statement.begin : keyword.length);
}

// The macros of the other files may use the sites, vias and properties that those files define.
static void write_other_definitions(const Cutter *cutter, const Lef *lef) {
    Arena arena = {0};
    Names defined = {0};
    bool *has_macros = NEW(bool, arrlenu(lef->files));
    foreach (macro, lef->macros)
        has_macros[macro->range.file] = true;
    foreach (statement, lef->statements) {
        const char *subject = subject_of(lef, *statement, &arena);
        if (subject && statement->file == cutter->file)
            names_set(&defined, subject, 0);
    }
    foreach (statement, lef->statements) {
        const char *subject = subject_of(lef, *statement, &arena);
        if (!subject || !has_macros[statement->file] ||
            names_find(&defined, word_of(subject)) != NOT_FOUND)
            continue;
        names_set(&defined, subject, 0);
        source_write(cutter->writer, SOURCE_LEF, "",
                     lef->files[statement->file].bytes + statement->begin,
                     statement->end - statement->begin);
        source_write(cutter->writer, SOURCE_LEF, "", "\n\n", 2);
    }
    free(has_macros);
    names_free(&defined);
    arena_free(&arena);
}

// A second definition of a macro is left out, as it would hide the edits made to the first.
static void cut_macros(Cutter *cutter, const Lef *lef) {
    foreach (statement, lef->statements) {
        Lexer lexer = lexer_on(lef, *statement);
        if (!lexer_accept(&lexer, "MACRO"))
            continue;
        const LefMacro *macro = &lef->macros[names_find(&lef->macro_names, lexer_name(&lexer))];
        if (macro->range.file == statement->file && macro->range.begin == statement->begin) {
            cut_entry(cutter, SOURCE_LEF, macro->name, macro->range);
        } else if (statement->file == cutter->file) {
            cut_to(cutter, statement->begin);
            cutter->done = statement->end;
        }
    }
}

void source_write_lef(Writer *writer, const Lef *lef) {
    if (!lef->macros)
        return;
    Cutter cutter = {writer, SOURCE_LEF, lef->files, lef->macros[0].range.file};
    cut_to(&cutter, lef->macros[0].range.begin);
    write_other_definitions(&cutter, lef);
    cut_macros(&cutter, lef);
    cut_to(&cutter, lef->files[cutter.file].size);
    foreach (file, lef->files)
        if (file != &lef->files[cutter.file]) {
            source_write(writer, SOURCE_TECHNOLOGY, "", file->bytes, file->size);
            source_write(writer, SOURCE_TECHNOLOGY, "", "\n", 1);
        }
}

void source_write_liberty(Writer *writer, const Liberty *liberty) {
    Cutter cutter = {writer, SOURCE_LIBERTY, liberty->files, 0};
    foreach (cell, liberty->cells)
        cut_entry(&cutter, cell->range.file ? SOURCE_INCLUDED : SOURCE_LIBERTY, cell->name,
                  cell->range);
    cut_to(&cutter, liberty->files[0].size);
}

bool sources_read(const Record *record, void *sources) {
    if (!record_is(record, "source"))
        return false;
    Arena *arena = &((Sources *)sources)->arena;
    SourceFormat format = get_choice(record, "format", FORMAT_NAMES, SOURCE_FORMATS, arena);
    SourcePiece **pieces = &((Sources *)sources)->pieces[format];
    const char *cell = get_text(record, "cell", arena);
    if (!*pieces || strcmp(arrlast(*pieces).cell, cell) != 0)
        arrput(*pieces, (SourcePiece){cell});
    Column chunk = get_column(record, "bytes", COLUMN_U8);
    char **bytes = &arrlast(*pieces).bytes;
    char *room = arraddnptr(*bytes, chunk.count + 1);
    if (chunk.count)
        memcpy(room, chunk.bytes, chunk.count);
    room[chunk.count] = '\0';
    (void)arrpop(*bytes);
    return true;
}

bool sources_note(const Record *record, void *sources) {
    sources_read(record, sources);
    return false;
}

static Input joined_pieces(const SourcePiece *pieces) {
    Input joined = {"the stream's LEF"};
    FILE *text = open_memstream(&joined.bytes, &joined.size);
    foreach (piece, pieces)
        fwrite(piece->bytes, 1, arrlenu(piece->bytes), text);
    fclose(text);
    return joined;
}

void sources_parse_technology(const Sources *sources, Lef *lef) {
    Input *files = NULL;
    if (sources->pieces[SOURCE_TECHNOLOGY])
        arrput(files, joined_pieces(sources->pieces[SOURCE_TECHNOLOGY]));
    arrput(files, joined_pieces(sources->pieces[SOURCE_LEF]));
    lef_parse(lef, files);
}

void sources_parse_lef(const Sources *sources, Lef *lef) {
    Input joined = joined_pieces(sources->pieces[SOURCE_LEF]);
    *lef = (Lef){0};
    arrput(lef->files, joined);
    Lexer lexer = {lef->files, .scale = LEF_UNITS};
    LefParser parser = {lef, &lexer};
    const char *start = joined.bytes;
    foreach (piece, sources->pieces[SOURCE_LEF]) {
        if (*piece->cell) {
            lexer_seek(&lexer, start);
            lexer_expect(&lexer, "MACRO");
            lef_read_macro(&parser);
        }
        start += arrlen(piece->bytes);
    }
    arrfree(parser.drafts);
}

void sources_free(Sources *sources) {
    for (SourceFormat format = 0; format < SOURCE_FORMATS; format++) {
        foreach (piece, sources->pieces[format])
            arrfree(piece->bytes);
        arrfree(sources->pieces[format]);
    }
    arena_free(&sources->arena);
}
