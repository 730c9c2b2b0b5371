#include "record/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/input.h"
#include "base/overwrite.h"
#include "base/pipe.h"
#include "base/provenance.h"
#include "record/buffer.h"
#include "record/extent.h"

enum { READ_SIZE = 1 << 20 };

struct Reader {
    const char *checksum;
    const char *bytes; // unread input runs from `start` to `end`
    size_t start, end;
    int descriptor; // where more input comes from; -1 if all is in `bytes`
    char *buffer;
    size_t capacity;
    void *mapping;

    msgpack_zone zone;
    Record record;
    bool repeat;
    bool in_stream;
    int64_t records_in_stream;
};

Reader *reader_from_memory(const char *name, const void *bytes, size_t size) {
    Reader *reader = NEW(Reader, 1);
    *reader = (Reader){.bytes = bytes, .end = size, .descriptor = -1, .record.source = name};
    if (!msgpack_zone_init(&reader->zone, MSGPACK_ZONE_CHUNK_SIZE))
        fail(OUT_OF_MEMORY);
    return reader;
}

// Returns false at the end of the input.
static bool read_more(Reader *reader) {
    if (reader->descriptor < 0)
        return false;
    if (reader->start > 0) {
        reader->end -= reader->start;
        memmove(reader->buffer, reader->buffer + reader->start, reader->end);
        reader->start = 0;
    }
    if (reader->end + READ_SIZE > reader->capacity) {
        reader->capacity = 2 * reader->end + READ_SIZE;
        reader->bytes = reader->buffer = reallocate(reader->buffer, reader->capacity);
    }
    ssize_t size = read(reader->descriptor, reader->buffer + reader->end, READ_SIZE);
    if (size < 0)
        fail("%s: %s", reader->record.source, strerror(errno));
    reader->end += (size_t)size;
    return size > 0;
}

// Maps a plain file that begins like a stream, which saves copying a large model.
static Reader *open_mapped(const char *path) {
    enum { SHORT_MAP = 0x80, SHORT_MAP_MASK = 0xf0 };
    struct stat status;
    int descriptor =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY) : -1;
    if (descriptor < 0)
        return NULL;
    size_t size = (size_t)status.st_size;
    uint8_t first = 0, *bytes = MAP_FAILED;
    if (read(descriptor, &first, 1) == 1 && (first & SHORT_MAP_MASK) == SHORT_MAP)
        bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (bytes == MAP_FAILED)
        return NULL;
    Reader *reader = reader_from_memory(path, bytes, size);
    reader->mapping = bytes;
    reader->checksum = provenance_add_input(bytes, size);
    return reader;
}

Reader *reader_open(const char *path) {
    overwrite_note_input(path);
    bool is_stdin = strcmp(path, "-") == 0;
    Reader *reader = is_stdin ? reader_from_memory("stdin", "", 0) : open_mapped(path);
    if (is_stdin)
        reader->descriptor = STDIN_FILENO;
    if (reader)
        return reader;
    Input input = input_read(path, ".model");
    reader = reader_from_memory(path, input.bytes, input.size);
    reader->buffer = input.bytes;
    reader->checksum = input.checksum;
    return reader;
}

const char *reader_checksum(const Reader *reader) {
    return reader->checksum;
}

static _Noreturn void fail_foreign(const Reader *reader) {
    if (reader->record.number > 1)
        record_fail(&reader->record, "what follows the end record is not a stream; "
                                     "join only whole streams");
    bool is_gzip = reader->end - reader->start >= 2 &&
                   memcmp(reader->bytes + reader->start, "\x1f\x8b", 2) == 0;
    if (is_gzip)
        fail("%s: this is a gzip file; pass it through zcat", reader->record.source);
    fail("%s: this is not a fabveil stream; give the output of another fabveil program",
         reader->record.source);
}

// The size of the next record, which is then whole in memory; 0 at a proper end of the input.
static size_t find_record(Reader *reader) {
    Extent extent = {0};
    ExtentStatus status = EXTENT_PARTIAL;
    do
        status = extent_scan(&extent, (const uint8_t *)reader->bytes + reader->start,
                             reader->end - reader->start);
    while (status == EXTENT_PARTIAL && read_more(reader));
    if (status == EXTENT_WHOLE)
        return extent.size;
    if (status != EXTENT_PARTIAL && !reader->in_stream)
        fail_foreign(reader);
    if (status == EXTENT_INVALID)
        record_fail(&reader->record, "the stream is damaged here; make it again");
    if (status == EXTENT_OVER_LIMIT)
        record_fail(&reader->record,
                    "this record passes the limit of %d MiB or %d levels of nesting",
                    RECORD_SIZE_LIMIT >> 20, RECORD_DEPTH_LIMIT);
    bool is_cut = reader->in_stream || reader->start < reader->end;
    if (reader->descriptor == STDIN_FILENO && (is_cut || reader->record.number == 1))
        pipe_follow_failure();
    if (is_cut)
        record_fail(&reader->record, "the stream is cut short before its end record; "
                                     "check the program that wrote it");
    if (reader->record.number == 1)
        fail("%s: the stream is empty; check the program that wrote it", reader->record.source);
    return 0;
}

bool record_is_header(const Record *record) {
    Arena arena = {0};
    bool is_ours =
        record_is(record, "header") && strcmp(get_text(record, "magic", &arena), STREAM_MAGIC) == 0;
    arena_free(&arena);
    if (!is_ours)
        return false;
    int64_t version = get_integer(record, "version", 1, INT32_MAX);
    if (version > STREAM_VERSION)
        record_fail(record,
                    "the stream has format version %d and this program reads up to %d; "
                    "upgrade fabveil",
                    (int)version, STREAM_VERSION);
    return true;
}

static void follow_framing(Reader *reader) {
    const Record *record = &reader->record;
    if (!reader->in_stream) {
        if (!record_is_header(record))
            fail_foreign(reader);
        reader->in_stream = true;
        reader->records_in_stream = 0;
    } else if (record_is(record, "end")) {
        if (get_integer(record, "records", 0, INT64_MAX) != reader->records_in_stream)
            record_fail(record, "the end record's count differs from the records read; "
                                "make the stream again");
        reader->in_stream = false;
    } else if (record_is(record, "header")) {
        record_fail(record, "a stream is cut short before its end record, and another begins; "
                            "check the program that wrote it");
    } else if (!record_has(record, "type")) {
        record_fail(record, "this record has no type, so the stream is damaged; make it again");
    } else {
        reader->records_in_stream++;
    }
}

const Record *reader_next_any(Reader *reader) {
    Record *record = &reader->record;
    if (reader->repeat) {
        reader->repeat = false;
        return record;
    }
    record->number++;
    record->size = find_record(reader);
    if (!record->size)
        return NULL;
    record->bytes = reader->bytes + reader->start;
    msgpack_zone_clear(&reader->zone);
    if (!is_unpacked(
            msgpack_unpack(record->bytes, record->size, NULL, &reader->zone, &record->map)))
        record_fail(record, "the stream is damaged here; make it again");
    follow_framing(reader);
    reader->start += record->size;
    return record;
}

const Record *reader_next(Reader *reader) {
    const Record *record = NULL;
    do
        record = reader_next_any(reader);
    while (record && (record_is(record, "header") || record_is(record, "end")));
    return record;
}

void reader_unread(Reader *reader) {
    reader->repeat = true;
}

void reader_close(Reader *reader) {
    if (reader->mapping)
        munmap(reader->mapping, reader->end);
    msgpack_zone_destroy(&reader->zone);
    free(reader->buffer);
    free(reader);
}
