#include "split/cut/resplit.h"
#include "cli/options.h"
#include "split/design/attack.h"

static const Tool TOOL = {
    "resplit",
    "Split the FEOL again, one layer lower, to make training data with no answer key.",
    .reads = "fragments, from layout2frag",
    .writes = "the fragments of the lower split, with the answers that the FEOL shows",
};

static void write_lower_split(Writer *writer, const Design *design) {
    Design lower = {0};
    AnswerKey key = {0};
    design_split_lower(design, &lower, &key);
    design_write(writer, &lower);
    answer_key_write(writer, &key);
    answer_key_free(&key);
    design_free(&lower);
}

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    AttackStream stream = {reader_open("-")};
    Writer *writer = writer_open("-");
    Attack attack = {0};
    while (attack_next(&stream, &attack))
        write_lower_split(writer, &attack.design);
    reader_close(stream.reader);
    writer_close(writer);
    return 0;
}
