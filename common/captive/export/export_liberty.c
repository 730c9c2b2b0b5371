#include "captive/export/export.h"

static const char WARNING[] =
    "/* Written by fabveil for an edited cell library. Timing and power were not characterised\n"
    "   again: every figure is that of the unedited cell. */\n";

// Liberty names a cell as LEF does, which may not be as GDSII does.
static void put_variants(FILE *file, const Export *export, const Lef *lef,
                         const SourcePiece *piece) {
    const char *bracket = strchr(piece->bytes, '(');
    const char *name = bracket ? strstr(bracket, piece->cell) : NULL;
    const LefMacro *macro = lef_macro(lef, piece->cell);
    const Cell *cell = macro ? export_cell_of(export, lef, macro) : NULL;
    Arena arena = {0};
    foreach (version, export_versions(export, cell ? cell->name : piece->cell))
        if (version->variant && name)
            fprintf(file, "\n\n  %.*s%s%s", (int)(name - piece->bytes), piece->bytes,
                    variant_name(piece->cell, version->variant, &arena),
                    name + strlen(piece->cell));
    arena_free(&arena);
}

void export_liberty(FILE *file, const Export *export) {
    const SourcePiece *pieces = export->sources->pieces[SOURCE_LIBERTY];
    Lef lef;
    sources_parse_lef(export->sources, &lef);
    fputs(WARNING, file);
    foreach (piece, pieces) {
        const char *text = piece->bytes, *end = text + arrlen(piece->bytes);
        text += strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        // Variants of the cells in included files go before the library's closing brace.
        const char *brace = piece == &arrlast(pieces) ? strrchr(text, '}') : NULL;
        fwrite(text, 1, (size_t)((brace ? brace : end) - text), file);
        if (!brace) {
            put_variants(file, export, &lef, piece);
            continue;
        }
        foreach (included, export->sources->pieces[SOURCE_INCLUDED])
            put_variants(file, export, &lef, included);
        fputs(brace, file);
    }
    lef_free(&lef);
}
