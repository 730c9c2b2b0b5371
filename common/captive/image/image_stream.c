#include "captive/image/image_stream.h"

static bool is_dropped(ImageStream *stream, const Record *record) {
    if (record_is(record, "cell"))
        record_fail(record, "this cell does not follow its library; cells come before images");
    if (stream->needs_all_parts)
        shards_read(&stream->shards, record);
    return annotation_kind(record) & stream->outdates ||
           (stream->visit && stream->visit(record, stream->context));
}

static void pass_on(ImageStream *stream, const Record *record) {
    if (!is_dropped(stream, record))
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
    while ((record = reader_next(stream->reader)) && !is_ours(record))
        pass_on(stream, record);
    if (!stream->libraries && !(record && record_is(record, "library")))
        fail("the stream holds no cell library; start the pipe with lib2cell or png2rec");
    if (!record)
        shards_require_whole(&stream->shards);
    return record;
}

static void hold_annotations(ImageStream *stream, int32_t image) {
    const Record *record = NULL;
    while ((record = reader_next(stream->reader)) && !is_ours(record))
        if (!is_dropped(stream, record) && stream->writer)
            annotations_hold(&stream->annotations, image, record);
    if (record)
        reader_unread(stream->reader);
}

int32_t images_read(ImageStream *stream, Image *images, int32_t most) {
    annotations_flush(&stream->annotations, stream->writer);
    int32_t count = 0;
    for (const Record *record = NULL; count < most && (record = next_of_ours(stream));) {
        if (record_is(record, "image")) {
            images[count] = image_from_record(record, arrlast(stream->libraries), &stream->arena);
            hold_annotations(stream, count++);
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

void image_stream_annotate(ImageStream *stream, int32_t image, unsigned outdated) {
    annotations_pass(&stream->annotations, stream->writer, image, outdated);
}

const Library *bare_library_read(ImageStream *stream) {
    annotations_flush(&stream->annotations, stream->writer);
    const Record *record = next_of_ours(stream);
    while (record && record_is(record, "library")) {
        const Library *library = read_cells(stream, record);
        record = next_of_ours(stream);
        if (!record || record_is(record, "library")) {
            if (record)
                reader_unread(stream->reader);
            return library;
        }
    }
    if (record)
        reader_unread(stream->reader);
    return NULL;
}

void image_stream_free(ImageStream *stream) {
    for (int32_t i = 0; i < LENGTH(stream->libraries); i++) {
        library_free(stream->libraries[i]);
        free(stream->libraries[i]);
    }
    arrfree(stream->libraries);
    annotations_flush(&stream->annotations, NULL);
    arena_free(&stream->arena);
}
