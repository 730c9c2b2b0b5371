#include "cli/options.h"
#include "record/json.h"

int main(int argc, char **argv) {
    const Tool tool = {
        .name = "json2rec",
        .summary = "Turn the JSON that rec2json prints back into a stream.",
        .reads = "JSON objects, from a header to an end record",
        .writes = "the stream",
    };
    tool_start(&tool, argc, argv);
    Writer *writer = writer_open_unframed("-");
    stream_from_json(writer);
    writer_close_unframed(writer);
    return 0;
}
