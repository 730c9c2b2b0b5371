#include "cli/options.h"
#include "split/design/attack.h"
#include "split/features/extraction.h"

static int rule = PAIR_RULE_WIDE, count = DEFAULT_CANDIDATE_COUNT;

static const Tool TOOL = {
    "frag2feat",
    "Find the pairs of virtual pins that may be joined, and describe each by features.",
    .reads = "fragments, from layout2frag",
    .writes = "the same, with pairs and their features",
    .options =
        (const Option[]){
            {"candidates", "RULE", "how pairs are picked", .choice = &rule,
             .choices = PAIR_RULE_NAMES},
            {"count", "N", "sources for each sink; the wide rule scales all its quotas by it",
             .integer = &count, .least = 1, .most = LARGEST_CANDIDATE_COUNT},
            {0},
        },
};

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    AttackStream stream = {reader_open("-"), writer_open("-"),
                           .drops = PART_FEATURES | PART_CANDIDATES | PART_CHOICES};
    Attack attack = {0};
    while (attack_next(&stream, &attack))
        features_extract(&attack.design, rule, count, stream.writer);
    reader_close(stream.reader);
    writer_close(stream.writer);
    return 0;
}
