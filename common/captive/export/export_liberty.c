#include "captive/export/export.h"

#include <math.h>

#include "captive/export/capacitance.h"
#include "eda/liberty/liberty_edit.h"
#include "geom/cover.h"

static const char HEADING[] =
    "/* Written by fabveil for an edited cell library. A pin with a comment has an estimate of "
    "the\n"
    "   capacitance that the edits add. Timing and power were not characterised again. */\n";

typedef struct {
    FILE *file;
    const Export *export;
    Library written;
    Lef lef;
    LibertyScope scope;
    const char *obstacle; // why no capacitance can be added; NULL if it can
    int32_t unadjusted;   // edited cells that keep their old capacitances
    Arena arena;
} LibertyWriter;

static bool same_metal(const Rules *rules, const Cell *a, const Cell *b) {
    Rect *first = cell_rects(a, rules->layer_of[ROLE_METAL]);
    Rect *second = cell_rects(b, rules->layer_of[ROLE_METAL]);
    bool is_same = covers_equal(first, second);
    arrfree(first);
    arrfree(second);
    return is_same;
}

// The cell as written differs from its edits alone if it places another that was edited.
static const Cell *changed_cell(const LibertyWriter *writer, const Cell *cell,
                                const CellVersion *version) {
    const Cell *written = library_find_cell(&writer->written, version->name);
    return cell->block || same_metal(&writer->written.rules, cell, written) ? NULL : written;
}

// Returns a new stb_ds array, to the nearest aF. The pins are found by the stream's labels, which
// unlike those of the GDSII include the LEF's.
static AddedLoad *loads_between(const Rules *rules, const Cell *cell, const Cell *written,
                                const Edit *edits) {
    Cell edited = {.shapes = written->shapes};
    foreach (label, cell->labels)
        arrput(edited.labels, ((PinLabel){label->name, label_moved(edits, label->at)}));
    double *before = pin_capacitances(rules, cell), *after = pin_capacitances(rules, &edited);
    AddedLoad *loads = NULL;
    for (int32_t i = 0; i < LENGTH(cell->labels); i++)
        arrput(loads, ((AddedLoad){cell->labels[i].name, round(after[i] - before[i]) / 1000}));
    arrfree(before);
    arrfree(after);
    arrfree(edited.labels);
    return loads;
}

static void put_version(LibertyWriter *writer, const SourcePiece *piece, const Cell *cell,
                        const CellVersion *version) {
    const Cell *changed = changed_cell(writer, cell, version);
    AddedLoad *loads = NULL;
    if (changed && writer->obstacle)
        writer->unadjusted++;
    else if (changed)
        loads = loads_between(&writer->written.rules, cell, changed, version->edits);
    LibertyTree entry =
        liberty_tree_parse((Input){"the stream's Liberty", piece->bytes, arrlenu(piece->bytes)});
    if (!entry.root)
        fail("the stream's Liberty has no entry for %s; run lib2cell again", piece->cell);
    fputs(version->variant ? "\n\n  " : "", writer->file);
    liberty_put_cell(writer->file, &writer->scope, entry.root,
                     variant_name(piece->cell, version->variant, &writer->arena), loads);
    liberty_tree_free(&entry);
    arrfree(loads);
}

// Liberty names a cell as LEF does, which may not be as GDSII does.
static const Cell *cell_of(const LibertyWriter *writer, const SourcePiece *piece) {
    const LefMacro *macro = lef_macro(&writer->lef, piece->cell);
    const Cell *cell = macro ? export_cell_of(writer->export, &writer->lef, macro) : NULL;
    return cell ? cell : library_find_cell(writer->export->library, piece->cell);
}

// Their variants go into this file. The cells themselves stay where they are.
static void put_included_cells(LibertyWriter *writer) {
    foreach (piece, writer->export->sources->pieces[SOURCE_INCLUDED]) {
        const Cell *cell = cell_of(writer, piece);
        foreach (version, cell ? export_versions(writer->export, cell->name) : NULL)
            if (version->variant)
                put_version(writer, piece, cell, version);
            else if (changed_cell(writer, cell, version))
                note("cell %s keeps its capacitances, as its entry is in an included file; move "
                     "it into the main file",
                     piece->cell);
    }
}

static void put_piece(LibertyWriter *writer, const SourcePiece *piece, bool is_last) {
    const Cell *cell = cell_of(writer, piece);
    if (cell) {
        foreach (version, export_versions(writer->export, cell->name))
            put_version(writer, piece, cell, version);
        return;
    }
    const char *text = piece->bytes, *end = text + arrlen(piece->bytes);
    text += strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    const char *brace = is_last ? strrchr(text, '}') : NULL;
    fwrite(text, 1, (size_t)((brace ? brace : end) - text), writer->file);
    if (brace) {
        put_included_cells(writer);
        fputs(brace, writer->file);
    }
}

// The file without its cells, which holds the units and defaults.
static Input head_of(const SourcePiece *pieces) {
    Input head = {"the stream's Liberty"};
    FILE *text = open_memstream(&head.bytes, &head.size);
    foreach (piece, pieces)
        if (!*piece->cell)
            fwrite(piece->bytes, 1, arrlenu(piece->bytes), text);
    fclose(text);
    return head;
}

static const char *obstacle_in(const Rules *rules, const LibertyNode *library) {
    if (!capacitance_is_known(rules))
        return "the rules lack area-capacitance or edge-capacitance; add them";
    if (liberty_node(library->next, "library"))
        return "the Liberty file holds several libraries; give lib2cell one";
    if (liberty_node(library->children, "include_file") &&
        !liberty_node(library->children, "capacitive_load_unit"))
        return "their unit may be in an included file; put capacitive_load_unit in the main file";
    return NULL;
}

void export_liberty(FILE *file, const Export *export) {
    const SourcePiece *pieces = export->sources->pieces[SOURCE_LIBERTY];
    Input head = head_of(pieces);
    LibertyTree tree = liberty_tree_parse(head);
    const LibertyNode *library = liberty_node(tree.root, "library");
    if (!library)
        fail("the stream's Liberty has no library group; run lib2cell again");
    LibertyWriter writer = {file, export, export_as_written(export),
                            .scope = liberty_scope_open(&tree, library),
                            .obstacle = obstacle_in(&export->library->rules, library)};
    sources_parse_lef(export->sources, &writer.lef);
    fputs(HEADING, file);
    foreach (piece, pieces)
        put_piece(&writer, piece, piece == &arrlast(pieces));
    if (writer.unadjusted)
        note("%d edited cells keep their old capacitances, as %s", writer.unadjusted,
             writer.obstacle);
    arena_free(&writer.arena);
    lef_free(&writer.lef);
    library_free(&writer.written);
    liberty_scope_close(&writer.scope);
    liberty_tree_free(&tree);
    input_free(&head);
}
