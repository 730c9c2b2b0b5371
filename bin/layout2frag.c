#include "base/provenance.h"
#include "cli/options.h"
#include "split/cut/extract.h"
#include "split/cut/liberty_supplies.h"
#include "split/design/design_stream.h"

static const char **lef_paths, **liberty_paths;
static const char *split_layer;
static bool blind;

static const Option OPTIONS[] = {
    {"lef", "FILE", "technology or cell LEF", .paths = &lef_paths, .required = true},
    {"lib", "FILE", "Liberty library, for cells' functions, loads and delays",
     .paths = &liberty_paths},
    {"split", "LAYER", "the top FEOL layer: its name, or its number among the routing layers",
     .text = &split_layer, .required = true},
    {"blind", NULL, "leave out the answer key", .flag = &blind},
    {0}};

static const Tool TOOL = {.name = "layout2frag",
                          .summary =
                              "Split routed layouts into the FEOL fragments that a foundry sees.",
                          .operands = "DEF...",
                          .writes = "designs, each with its answer key",
                          .options = OPTIONS};

// Returns the file, without its bytes.
static Input read_layout(const char *path, const Lef *lef, Def *def) {
    Input input = input_read(path, ".def");
    Input file = {input.name, .checksum = input.checksum};
    def_read(def, &input, lef);
    input_free(&input);
    return file;
}

// A layout of hard macros alone may use none of a library that is still the right one.
static void check_liberty_applies(const Technology *technology) {
    foreach (macro, technology->lef.macros)
        if (liberty_cell(&technology->liberty, macro->name))
            return;
    if (liberty_paths)
        fail("no --lib file describes any cell of the LEF files; give their Liberty, or none");
}

static void write_design(Writer *writer, const Technology *technology, Def *def, Input file) {
    Design design;
    AnswerKey key;
    design_extract(technology, def, file.name, &design, &key);
    key.file = file.checksum;
    def_free(def);
    design_write(writer, &design);
    if (key.fragments && !blind)
        answer_key_write(writer, &key);
    writer_flush(writer);
    design_free(&design);
    answer_key_free(&key);
}

static void split_all(char **paths, Writer *writer) {
    Technology technology = {0};
#pragma omp task shared(technology) // it takes about as long as the LEF and a DEF
    liberty_read(&technology.liberty, liberty_paths, arrlenu(liberty_paths));
    lef_read(&technology.lef, lef_paths, arrlenu(lef_paths));
    technology.split = split_layer_named(&technology.lef, split_layer);
    for (; *paths; paths++) {
        Def def;
        Input file = read_layout(*paths, &technology.lef, &def);
#pragma omp taskwait
        check_liberty_applies(&technology);
        liberty_mark_supplies(&technology.liberty, &technology.lef, &def);
        write_design(writer, &technology, &def, file);
    }
    lef_free(&technology.lef);
    liberty_free(&technology.liberty);
}

int main(int argc, char **argv) {
    char **paths = tool_start(&TOOL, argc, argv);
    Writer *writer = writer_open("-");
#pragma omp parallel
#pragma omp master
    split_all(paths, writer);
    if (blind)
        provenance_forget_inputs(); // a DEF's checksum covers its BEOL too
    writer_close(writer);
    return 0;
}
