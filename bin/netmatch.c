#include "cli/options.h"
#include "split/features/candidate_pairs.h"
#include "split/match/matching.h"

static int method = MATCH_CONSTRAINED, count = DEFAULT_CANDIDATE_COUNT;

static const Tool TOOL = {
    "netmatch",
    "Choose one source for each sink fragment.",
    .reads = "pairs from frag2feat, or scored candidates from nnscore",
    .writes = "the same designs, with choices",
    .options =
        (const Option[]){
            {"method", "NAME", "how to choose", .choice = &method, .choices = MATCH_METHOD_NAMES},
            {"count", "N", "for nearest and flow: sources to list for each sink", .integer = &count,
             .least = 1, .most = LARGEST_CANDIDATE_COUNT},
            {0},
        },
};

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    if (!match_method_is_baseline(method))
        options_refuse("to this method, whose candidates frag2feat finds", "count");
    Reader *reader = reader_open("-");
    Writer *writer = writer_open("-");
    split_match(reader, writer, method, count);
    reader_close(reader);
    writer_close(writer);
    return 0;
}
