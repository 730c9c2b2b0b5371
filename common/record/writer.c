#include "record/writer.h"

#include <errno.h>
#include <string.h>

#include "base/array.h"
#include "base/output.h"
#include "base/provenance.h"
#include "record/buffer.h"

struct Writer {
    FILE *file;
    const char *name;
    char *fields; // the open record, packed, without its map header
    size_t field_count;
    msgpack_packer packer; // into `fields`
    int64_t records;
};

static int append_to_fields(void *context, const char *bytes, size_t size) {
    Writer *writer = context;
    APPEND(writer->fields, bytes, size);
    return 0;
}

static int write_to_file(void *context, const char *bytes, size_t size) {
    const Writer *writer = context;
    if (fwrite(bytes, 1, size, writer->file) != size)
        fail("cannot write %s: %s", writer->name, strerror(errno));
    return 0;
}

Writer *writer_open_unframed(const char *path) {
    Writer *writer = NEW(Writer, 1);
    bool is_stdout = strcmp(path, "-") == 0;
    if (is_stdout)
        output_claim_stdout();
    writer->file = is_stdout ? stdout : output_open(path);
    writer->name = is_stdout ? "stdout" : path;
    msgpack_packer_init(&writer->packer, writer, append_to_fields);
    return writer;
}

Writer *writer_open(const char *path) {
    Writer *writer = writer_open_unframed(path);
    record_begin(writer, "header");
    put_text(writer, "magic", STREAM_MAGIC);
    put_integer(writer, "version", STREAM_VERSION);
    record_end(writer);
    writer->records = 0;
    return writer;
}

void writer_copy(Writer *writer, const Record *record) {
    if (!writer)
        return;
    write_to_file(writer, record->bytes, record->size);
    writer->records++;
}

void record_begin(Writer *writer, const char *type) {
    CLEAR(writer->fields);
    writer->field_count = 0;
    put_text(writer, "type", type);
}

void record_end(Writer *writer) {
    if (arrlenu(writer->fields) >= RECORD_SIZE_LIMIT - 8)
        fail("a record would pass the limit of %d MiB", RECORD_SIZE_LIMIT >> 20);
    msgpack_pack_map(&(msgpack_packer){writer, write_to_file}, writer->field_count);
    write_to_file(writer, writer->fields, arrlenu(writer->fields));
    writer->records++;
}

// Packs the key, and returns the packer that takes the value.
static msgpack_packer *start_field(Writer *writer, const char *key) {
    writer->field_count++;
    text_pack(&writer->packer, key);
    return &writer->packer;
}

void put_integer(Writer *writer, const char *key, int64_t value) {
    msgpack_pack_int64(start_field(writer, key), value);
}

void put_real(Writer *writer, const char *key, double value) {
    msgpack_pack_double(start_field(writer, key), value);
}

void put_flag(Writer *writer, const char *key, bool value) {
    (value ? msgpack_pack_true : msgpack_pack_false)(start_field(writer, key));
}

void put_text(Writer *writer, const char *key, const char *value) {
    text_pack(start_field(writer, key), value);
}

void put_texts(Writer *writer, const char *key, const char *const *values, size_t count) {
    msgpack_pack_array(start_field(writer, key), count);
    for (size_t i = 0; i < count; i++)
        text_pack(&writer->packer, values[i]);
}

void put_items(Writer *writer, const char *key, ColumnType type, const void *items, size_t count) {
    column_pack(start_field(writer, key), (Column){type, items, count});
}

void writer_put_end(Writer *writer, int64_t records) {
    record_begin(writer, "end");
    put_integer(writer, "records", records);
    record_end(writer);
}

void writer_flush(Writer *writer) {
    if (fflush(writer->file) != 0)
        fail("cannot write %s: %s", writer->name, strerror(errno));
}

void writer_close_unframed(Writer *writer) {
    writer_flush(writer);
    if (writer->file != stdout)
        output_commit();
    arrfree(writer->fields);
    free(writer);
}

void writer_close(Writer *writer) {
    const Provenance *run = provenance();
    record_begin(writer, "history");
    put_text(writer, "tool", run->tool);
    put_text(writer, "version", FABVEIL_VERSION);
    put_texts(writer, "options", run->settings, arrlenu(run->settings));
    put_texts(writer, "inputs", run->inputs, arrlenu(run->inputs));
    record_end(writer);
    writer_put_end(writer, writer->records);
    writer_close_unframed(writer);
}
