#include "harness.h"
#include "record/json.h"

void fuzz_one(const Input *input) {
    (void)input;
    Writer *writer = writer_open_unframed("-");
    stream_from_json(writer);
    writer_close_unframed(writer);
}
