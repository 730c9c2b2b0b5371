#include "cli/options.h"
#include "record/json.h"

int main(int argc, char **argv) {
    const Tool tool = {
        .name = "rec2json",
        .summary = "Print a stream as JSON Lines, without loss.",
        .reads = "any stream",
        .writes = "one JSON object for each record",
    };
    tool_start(&tool, argc, argv);
    Reader *reader = reader_open("-");
    stream_to_json(reader);
    reader_close(reader);
    return 0;
}
