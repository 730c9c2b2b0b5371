#include "base/output.h"
#include "cli/options.h"
#include "split/design/design_stream.h"
#include "split/export/feol_def.h"

static const char *output_path = "-";
static bool keeps_names;

static const Option OPTIONS[] = {
    {"output", "FILE", "where the DEF goes", .path = &output_path, .letter = 'o'},
    {"keep-names", NULL, "keep the names of the design and its ports", .flag = &keeps_names},
    {0}};

static const Tool TOOL = {.name = "frag2def",
                          .summary = "Write the DEF that the foundry would receive.",
                          .reads = "one design",
                          .writes = "DEF",
                          .options = OPTIONS};

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    DesignStream stream = {reader_open("-")};
    Design design;
    while (design_next(&stream, &design, NULL)) {
        if (stream.designs_read > 1)
            fail("the stream holds several designs and a DEF holds one; give layout2frag one DEF");
        design_write_def(output_open(output_path), &design, keeps_names);
        design_free(&design);
    }
    output_commit();
    reader_close(stream.reader);
    return 0;
}
