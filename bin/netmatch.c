#include "base/options.h"
#include "split/matching.h"

static int method = MATCH_CONSISTENT;

static const Tool TOOL = {
    "netmatch",
    "Choose one source for each sink fragment.",
    .reads = "pairs from frag2feat, or scored candidates from nnscore",
    .writes = "the same designs, with choices",
    .options =
        (const Option[]){
            {"method", "NAME", "how to choose", .choice = &method, .choices = MATCHING_NAMES},
            {0},
        },
};

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    Reader *reader = reader_open("-");
    Writer *writer = writer_open("-");
    split_match(reader, writer, method);
    reader_close(reader);
    writer_close(writer);
    return 0;
}
