// Streams of designs and of libraries, as far as the files that are written from them.
#include "captive/drc/check.h"
#include "captive/image/image_stream.h"
#include "captive/library/source.h"
#include "designs.h"
#include "harness.h"
#include "record/json.h"

static void read_libraries(Reader *reader) {
    Sources sources = {0};
    ImageStream stream = {reader, NULL, sources_read, &sources};
    for (Image image; images_read(&stream, &image, 1); image_free(&image))
        if (image.cell) {
            check_edits(&image.library->rules, image.cell, image.edits);
            edits_cost(&image.library->rules, image.cell, image.edits);
            image_draw(&image);
        }
    image_stream_free(&stream);
    sources_free(&sources);
}

void fuzz_one(const Input *input) {
    Reader *reader = reader_from_memory(input->name, input->bytes, input->size);
    const Record *first = reader_next(reader);
    if (first && record_is(first, "design")) {
        reader_unread(reader);
        read_designs(reader);
    } else if (first && record_is(first, "library")) {
        reader_unread(reader);
        read_libraries(reader);
    } else {
        stream_to_json(reader);
    }
    reader_close(reader);
}
