#include "cli/options.h"
#include "split/features/candidate_pairs.h"
#include "split/match/matching.h"

static int method = MATCH_CONSTRAINED, count = DEFAULT_CANDIDATE_COUNT;
static double regret = 0.3;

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
            {"regret", "PINS", "for consistent: expected pins to give up to use one more source",
             .real = &regret, .least = 0, .most = 1e6},
            {0},
        },
};

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    if (!match_method_is_baseline(method))
        options_refuse("to this method, whose candidates frag2feat finds", "count");
    if (method != MATCH_CONSTRAINED)
        options_refuse("to this method", "regret");
    Reader *reader = reader_open("-");
    Writer *writer = writer_open("-");
    split_match(reader, writer, (Matching){method, count, regret});
    reader_close(reader);
    writer_close(writer);
    return 0;
}
