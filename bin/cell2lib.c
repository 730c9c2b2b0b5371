#include "base/output.h"
#include "captive/drc/check.h"
#include "captive/export/export.h"
#include "captive/harden/search_report.h"
#include "captive/image/image_stream.h"
#include "cli/options.h"

static const char *gds_path, *lef_path, *liberty_path;

static const Option OPTIONS[] = {
    {"gds", "FILE", "write the cells as GDSII", .path = &gds_path, .is_output = true},
    {"lef", "FILE", "write their abstracts; lib2cell must have read a LEF", .path = &lef_path,
     .is_output = true},
    {"lib", "FILE", "write Liberty; lib2cell must have read one such file", .path = &liberty_path,
     .is_output = true},
    {0},
};

static const Tool TOOL = {"cell2lib", "Write the edited cell library, after checking it.",
                          .reads = "a library, with images from drcfilter", .options = OPTIONS};

static void require_edits(const Image *image) {
    if (image->stage == IMAGE_PAPER_RULE)
        fail("the image of %s comes from drcfilter --paper, whose rule lets shorts through; run "
             "drcfilter without --paper",
             image->name);
    if (image->stage == IMAGE_PERTURBED)
        fail("the image of %s has changed pixels and no edits; put drcfilter after advgen",
             image->name);
}

static void add_version(Export *export, const Image *image, Arena *arena) {
    CellVersion **versions = &export->versions[image->cell - export->library->cells];
    int32_t place = 0;
    while (place < LENGTH(*versions) && (*versions)[place].variant < image->variant)
        place++;
    if (place == LENGTH(*versions) || (*versions)[place].variant != image->variant)
        arrins(*versions, place,
               ((CellVersion){image->variant, variant_name(image->name, image->variant, arena)}));
    CellVersion *version = &(*versions)[place];
    if (version->variant && library_find_cell(export->library, version->name))
        fail("the library has a cell %s already; start from the library without variants",
             version->name);
    if (!version->edits)
        version->edits = edits_copy(image->edits);
    else if (image->edits && !edits_equal(version->edits, image->edits))
        fail("two images edit %s in different ways; keep one, or ask advgen for variants",
             version->name);
}

static void start_export(Export *export, const ImageStream *stream) {
    if (LENGTH(stream->libraries) > 1)
        fail("the stream holds %d libraries; give one at a time, or put recjoin before cell2lib to "
             "join shards",
             LENGTH(stream->libraries));
    if (export->library)
        return;
    const Library *library = export->library = stream->libraries[0];
    if (!library->cells)
        fail("this library holds pictures and no cells to write; start the pipe with lib2cell");
    export->versions = NEW(CellVersion *, arrlenu(library->cells));
    for (int32_t i = 0; i < LENGTH(library->cells); i++)
        arrput(export->versions[i], ((CellVersion){0, library->cells[i].name}));
}

static void gather(Export *export, ImageStream *stream) {
    for (Image image; images_read(stream, &image, 1); image_free(&image)) {
        start_export(export, stream);
        require_edits(&image);
        add_version(export, &image, &stream->arena);
    }
    start_export(export, stream);
}

static void check_version(const Rules *rules, const Cell *cell, const CellVersion *version) {
    Marker fault = check_edits(rules, cell, version->edits);
    if (fault.rule == VIOLATION_FROZEN)
        fail("cell %s cannot be edited, as %s", cell->name, cell->frozen);
    if (fault.rule)
        fail("cell %s is illegal near (%g, %g) nm: %s; pass the edits through drcfilter",
             version->name, (double)fault.place.x0 / PM_PER_NM, (double)fault.place.y0 / PM_PER_NM,
             violation_text(fault.rule));
}

// Returns what to tell the user once the files are in place.
static const char *check_all(const Export *export, Arena *arena) {
    const Library *library = export->library;
    int32_t edited = 0, variants = 0;
    EditCost total = {0};
    foreach (cell, library->cells)
        foreach (version, export_versions(export, cell->name)) {
            check_version(&library->rules, cell, version);
            EditCost cost = edits_cost(&library->rules, cell, version->edits);
            total.metal_area += cost.metal_area;
            total.contacts_added += cost.contacts_added;
            total.contacts_removed += cost.contacts_removed;
            edited += !version->variant && version->edits;
            variants += version->variant != 0;
        }
    return arena_format(arena,
                        "wrote %d cells, %d of them edited, and %d variants; added %.3f µm² of "
                        "metal and %d contacts, removed %d",
                        LENGTH(library->cells), edited, variants, total.metal_area,
                        total.contacts_added, total.contacts_removed);
}

static void tell_moved_pins(const Export *export) {
    int32_t count = 0;
    foreach (cell, export->library->cells)
        foreach (version, export_versions(export, cell->name)) {
            bool moves = false;
            foreach (edit, version->edits)
                moves |= edit->kind == EDIT_LABEL;
            count += moves;
        }
    if (count)
        note("pins have moved in %d of the cells, so the old LEF no longer fits: %s, or "
             "reconnect a routed design with swapcells --new-lef",
             count,
             lef_path
                 ? "route with the new one"
                 : "write the new one with --lef, after giving lib2cell the old; route with it");
}

static void write_files(const Export *export) {
    if (lef_path && !export->sources->pieces[SOURCE_LEF])
        fail("--lef is written from the library's own LEF; give lib2cell --lef FILE");
    if (liberty_path && !export->sources->pieces[SOURCE_LIBERTY])
        fail("--lib is written from the library's own Liberty file; give lib2cell one --lib FILE");
    if (gds_path)
        export_gds(output_open(gds_path), export);
    if (lef_path)
        export_lef(output_open(lef_path), export);
    if (liberty_path)
        export_liberty(output_open(liberty_path), export);
    output_commit();
}

static void export_free(Export *export) {
    for (int32_t i = 0; i < LENGTH(export->library->cells); i++) {
        foreach (version, export->versions[i])
            arrfree(version->edits);
        arrfree(export->versions[i]);
    }
    free(export->versions);
}

static GoalTally goals;

static bool read_record(const Record *record, void *sources) {
    goal_tally_read(&goals, record);
    return sources_read(record, sources);
}

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    if (!gds_path && !lef_path && !liberty_path)
        fail_usage("no output is named; give --gds, --lef or --lib");
    if (gds_path && strcmp(gds_path, "-") == 0)
        output_refuse_terminal();
    Sources sources = {0};
    ImageStream stream = {.reader = reader_open("-"),
                          .visit = read_record,
                          .context = &sources,
                          .images_optional = true,
                          .needs_all_parts = true};
    Export export = {.sources = &sources};
    gather(&export, &stream);
    const char *summary = check_all(&export, &stream.arena);
    write_files(&export);
    note("%s", summary);
    tell_moved_pins(&export);
    goal_tally_tell(goals);
    export_free(&export);
    reader_close(stream.reader);
    image_stream_free(&stream);
    sources_free(&sources);
}
