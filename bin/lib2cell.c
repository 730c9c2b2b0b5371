#include "base/provenance.h"
#include "captive/image/image_stream.h"
#include "captive/library/abstract.h"
#include "captive/library/classes.h"
#include "captive/library/gate_netlist.h"
#include "captive/library/hierarchy.h"
#include "captive/library/import.h"
#include "captive/library/rule_file.h"
#include "captive/library/source.h"
#include "cli/options.h"
#include "data/rule_presets.h"
#include "eda/gds/gds_join.h"

enum { MOST_NAMED = 3 };
enum { BY_NAME, BY_FUNCTION };
static const char *const CLASSINGS[] = {"name", "function", NULL};

static const char *rules_name, *class_map;
static const char **lef_paths, **liberty_paths;
static int classing = BY_NAME;

static const Option OPTIONS[] = {
    {"rules", "RULES", "a rule file, or one of " RULE_PRESET_NAMES, .path = &rules_name,
     .required = true},
    {"lef", "FILE", "the cells' abstracts; without GDSII, the cells", .paths = &lef_paths},
    {"lib", "FILE", "the cells' Liberty file", .paths = &liberty_paths},
    {"classes", "WAY", "what a cell's class follows", .choice = &classing, .choices = CLASSINGS},
    {"class-map", "FILE", "a cell or pattern and its class on each line", .path = &class_map},
    {0},
};

static const Tool TOOL = {"lib2cell", "Read a cell library.", "[GDSII...]",
                          .writes = "a library and its cells", OPTIONS};

// Returns the GDSII files, as an stb_ds array.
static const char **start(int argc, char **argv) {
    const char **paths = NULL;
    for (char **operand = tool_start(&TOOL, argc, argv); *operand; operand++)
        arrput(paths, *operand);
    if (!paths && !lef_paths)
        fail_usage("no cells are named; give a GDSII file, --lef FILE or both");
    if (classing == BY_FUNCTION && (!liberty_paths || class_map))
        fail_usage("--classes function needs --lib FILE, and no --class-map");
    if (class_map)
        options_refuse("beside --class-map", "classes");
    if (LENGTH(liberty_paths) > 1 && classing != BY_FUNCTION)
        fail_usage("--lib is repeated, and only --classes function reads several; give one file");
    return paths;
}

// A file that describes other cells, or other layers, would silently add nothing.
static void require_one_library(const Library *library, const Lef *lef, const Liberty *liberty) {
    bool has_abstract = false, has_entry = false;
    foreach (macro, lef->macros)
        has_abstract |= structure_of(library, lef, macro) != NULL;
    foreach (entry, liberty->cells)
        has_entry |= library_find_cell(library, entry->name) || lef_macro(lef, entry->name);
    if (lef_paths && !has_abstract)
        fail("no macro of the LEF is named like a GDSII structure; give files of one library");
    if (liberty_paths && !has_entry)
        fail("no cell of the Liberty file is in the library; give files of one library");
    if (lef_paths && lef_lacks_metal(&library->rules, lef))
        fail("the LEF's macros have no shape on layer %s; give the rules' metal the LEF's name for "
             "it",
             library->layers[library->rules.layer_of[ROLE_METAL]].name);
}

static void classify(Library *library, const Liberty *liberty) {
    if (class_map)
        classify_by_map(library, class_map);
    else if (classing == BY_FUNCTION)
        classify_by_function(library, liberty);
    else
        classify_by_name(library, library->rules.patterns);
}

static void report(const Library *library) {
    int32_t classed = 0, frozen = 0;
    foreach (cell, library->cells)
        classed += *cell->class_name != '\0';
    foreach (cell, library->cells)
        if (*cell->class_name && *cell->frozen && frozen++ < MOST_NAMED)
            note("%s cannot be edited: %s", cell->name, cell->frozen);
    if (frozen > MOST_NAMED)
        note("%d more cells cannot be edited; see lib2cell(1)", frozen - MOST_NAMED);
    note("%d cells, %d of them in %d classes%s", LENGTH(library->cells), classed,
         LENGTH(library->classes), classed ? "" : "; see --classes and --class-map");
}

int main(int argc, char **argv) {
    const char **gds_paths = start(argc, argv);
    Arena arena = {0};
    Rules rules = rules_load(rules_name, &arena);
    provenance_add_setting("rules", rules.name);
    Library library = library_new(rules, arena);
    Lef lef;
    Liberty liberty;
    lef_read(&lef, lef_paths, arrlenu(lef_paths));
    liberty_read(&liberty, liberty_paths, arrlenu(liberty_paths));
    Input input = gds_paths ? gds_read_joined(gds_paths, arrlenu(gds_paths)) : (Input){0};
    Gds gds = gds_paths ? gds_parse(input.name, input.bytes, input.size) : (Gds){0};
    if (gds_paths)
        import_gds(&library, &gds, &lef);
    else
        import_lef(&library, &lef);
    if (!library.cells)
        fail("%s holds no cells", gds_paths ? gds_paths[0] : lef_paths[0]);
    require_one_library(&library, &lef, &liberty);
    classify(&library, &liberty);
    freeze_wired_over(&library, &gds);
    mark_blocks(&library, &gds);
    report(&library);

    Writer *writer = writer_open("-");
    library_write(writer, &library);
    source_write(writer, SOURCE_GDS, "", input.bytes, input.size);
    source_write_lef(writer, &lef);
    if (LENGTH(liberty_paths) == 1)
        source_write_liberty(writer, &liberty);
    gate_netlist_write_cells(writer, &library, &lef, &liberty);
    writer_close(writer);
    gds_free(&gds);
    input_free(&input);
    liberty_free(&liberty);
    lef_free(&lef);
    library_free(&library);
    arrfree(gds_paths);
}
