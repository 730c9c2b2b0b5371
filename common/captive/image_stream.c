#include "captive/image_stream.h"

#include "captive/library_records.h"

static void pass_on(const ImageStream *stream, const Record *record) {
    if (!stream->visit || !stream->visit(record, stream->context))
        writer_copy(stream->writer, record);
}

static bool is_ours(const Record *record) {
    return record_is(record, "library") || record_is(record, "image");
}

// Reads on to the library's first image.
static Library *read_cells(ImageStream *stream, const Record *record) {
    Library *library = NEW(Library, 1);
    *library = library_from_record(record);
    arrput(stream->libraries, library);
    writer_copy(stream->writer, record);
    while ((record = reader_next(stream->reader)) && !is_ours(record)) {
        if (record_is(record, "cell")) {
            arrput(library->cells, cell_from_record(record, library));
            writer_copy(stream->writer, record);
        } else {
            pass_on(stream, record);
        }
    }
    if (record)
        reader_unread(stream->reader);
    library_sort(library);
    return library;
}

// The next library or image record.
static const Record *next_of_ours(ImageStream *stream) {
    const Record *record = NULL;
    while ((record = reader_next(stream->reader)) && !is_ours(record)) {
        if (record_is(record, "cell"))
            record_fail(record, "this cell does not follow its library; cells come before images");
        pass_on(stream, record);
    }
    if (!stream->libraries && !(record && record_is(record, "library")))
        fail("the stream holds no cell library; start the pipe with lib2cell or png2rec");
    return record;
}

int32_t images_read(ImageStream *stream, Image *images, int32_t most) {
    int32_t count = 0;
    for (const Record *record = NULL; count < most && (record = next_of_ours(stream));) {
        if (record_is(record, "image")) {
            images[count++] = image_from_record(record, arrlast(stream->libraries), &stream->arena);
        } else if (count == 0) {
            read_cells(stream, record);
        } else {
            reader_unread(stream->reader);
            break;
        }
    }
    stream->images_seen += count;
    if (!stream->images_seen && !stream->images_optional)
        fail("the stream holds no images; put rasterize before this program");
    return count;
}

const Library *library_read(ImageStream *stream) {
    const Record *record = NULL;
    while ((record = next_of_ours(stream)) && !record_is(record, "library"))
        continue;
    return record ? read_cells(stream, record) : NULL;
}

void image_stream_free(ImageStream *stream) {
    for (int32_t i = 0; i < LENGTH(stream->libraries); i++) {
        library_free(stream->libraries[i]);
        free(stream->libraries[i]);
    }
    arrfree(stream->libraries);
    arena_free(&stream->arena);
}
