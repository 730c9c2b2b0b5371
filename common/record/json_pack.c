#include "record/json.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/pipe.h"
#include "record/buffer.h"
#include "record/extent.h"
#include "record/json_scan.h"

// An error's place is the line on which its record begins.
typedef struct {
    msgpack_packer packer;
    long line;
} Packing;

bool column_type_from_key(const char *key, ColumnType *type) {
    for (*type = 0; *key == '$' && *type < COLUMN_TYPES; ++*type)
        if (strcmp(key + 1, column_type_name(*type)) == 0)
            return true;
    return false;
}

static int digit_value(char digit) {
    return isdigit((unsigned char)digit) ? digit - '0' : tolower((unsigned char)digit) - 'a' + 10;
}

// The one MessagePack value that `hex` spells, as an stb_ds array.
static uint8_t *decode_escape(const json_t *hex, long line) {
    const char *digits = json_string_value(hex);
    size_t length = json_string_length(hex);
    if (!digits || length % 2 || strspn(digits, "0123456789abcdefABCDEF") != length)
        fail_at("stdin", line, ESCAPE_KEY " must hold a string of hexadecimal bytes");
    uint8_t *bytes = NULL;
    for (size_t i = 0; i < length; i += 2)
        arrput(bytes, digit_value(digits[i]) << 4 | digit_value(digits[i + 1]));
    Extent extent = {0};
    if (extent_scan(&extent, bytes, length / 2) != EXTENT_WHOLE || extent.size != length / 2)
        fail_at("stdin", line, ESCAPE_KEY " must hold exactly one MessagePack value");
    return bytes;
}

static bool convert_single(const json_t *item, long line, uint32_t *bits) {
    const json_t *hex = json_object_get(item, ESCAPE_KEY);
    if (hex) {
        uint8_t *bytes = decode_escape(hex, line);
        bool is_single = bytes[0] == 0xca;
        for (size_t i = 1; i < arrlenu(bytes); i++)
            *bits = *bits << 8 | bytes[i];
        arrfree(bytes);
        return is_single;
    }
    float value = (float)json_number_value(item);
    memcpy(bits, &value, sizeof value);
    if (json_is_null(item))
        *bits = CANONICAL_NAN_BITS;
    return json_is_null(item) || (json_is_number(item) && isfinite(value));
}

// Returns false if a column of this type cannot hold the item.
static bool convert_item(const json_t *item, ColumnType type, long line, uint32_t *bits) {
    if (type == COLUMN_F32)
        return convert_single(item, line, bits);
    double value = json_number_value(item);
    if (!json_is_number(item) || value != floor(value) ||
        value < (type == COLUMN_U8 ? 0 : INT32_MIN) ||
        value > (type == COLUMN_U8 ? UINT8_MAX : INT32_MAX))
        return false;
    *bits = (uint32_t)(int32_t)value;
    return true;
}

static void pack_column(Packing *packing, ColumnType type, const json_t *items) {
    static const char *const EXPECTED[COLUMN_TYPES] = {
        [COLUMN_U8] = "a whole number from 0 to 255",
        [COLUMN_I32] = "a whole number from -2147483648 to 2147483647",
        [COLUMN_F32] = "null or a number from -3.4e38 to 3.4e38",
    };
    if (!json_is_array(items))
        fail_at("stdin", packing->line, "$%s must hold an array", column_type_name(type));
    size_t count = json_array_size(items), size = column_item_size(type);
    char *bytes = allocate(count, size);
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        if (!convert_item(json_array_get(items, i), type, packing->line, &bits))
            fail_at("stdin", packing->line, "item %zu of a $%s column does not fit; give %s", i,
                    column_type_name(type), EXPECTED[type]);
        memcpy(bytes + i * size, &bits, size);
    }
    column_pack(&packing->packer, (Column){type, bytes, count});
    free(bytes);
}

static void pack_value(Packing *packing, json_t *value);

static void pack_object(Packing *packing, json_t *object) {
    const char *key = json_object_iter_key(json_object_iter(object));
    json_t *value = json_object_iter_value(json_object_iter(object));
    bool is_alone = json_object_size(object) == 1;
    ColumnType type = COLUMN_U8;
    if (is_alone && column_type_from_key(key, &type)) {
        pack_column(packing, type, value);
    } else if (is_alone && strcmp(key, ESCAPE_KEY) == 0) {
        uint8_t *bytes = decode_escape(value, packing->line);
        msgpack_pack_bin_body(&packing->packer, bytes, arrlenu(bytes));
        arrfree(bytes);
    } else {
        msgpack_pack_map(&packing->packer, json_object_size(object));
        json_object_foreach(object, key, value) {
            text_pack(&packing->packer, key);
            pack_value(packing, value);
        }
    }
}

static void pack_value(Packing *packing, json_t *value) {
    msgpack_packer *packer = &packing->packer;
    if (json_is_object(value)) {
        pack_object(packing, value);
    } else if (json_is_array(value)) {
        msgpack_pack_array(packer, json_array_size(value));
        for (size_t i = 0; i < json_array_size(value); i++)
            pack_value(packing, json_array_get(value, i));
    } else if (json_is_string(value)) {
        msgpack_pack_str_with_body(packer, json_string_value(value), json_string_length(value));
    } else if (json_is_integer(value)) {
        msgpack_pack_int64(packer, json_integer_value(value));
    } else if (json_is_real(value)) {
        msgpack_pack_double(packer, json_real_value(value));
    } else if (json_is_boolean(value)) {
        (json_is_true(value) ? msgpack_pack_true : msgpack_pack_false)(packer);
    } else {
        msgpack_pack_nil(packer);
    }
}

// A record with the memory that it points into, which the next one read into it reuses.
typedef struct {
    Record record;
    msgpack_sbuffer bytes;
    msgpack_unpacked decoded;
} OwnedRecord;

static void release(OwnedRecord *owned) {
    msgpack_sbuffer_destroy(&owned->bytes);
    msgpack_unpacked_destroy(&owned->decoded);
}

// Returns false at the end of the input.
static bool read_record(JsonScanner *scanner, OwnedRecord *owned) {
    json_t *object = scan_object(scanner);
    if (!object)
        return false;
    long line = scanner->object_line;
    msgpack_sbuffer *bytes = &owned->bytes;
    pack_value(&(Packing){buffer_start(bytes), line}, object);
    json_decref(object);
    msgpack_unpacked decoded = owned->decoded;
    if (extent_scan(&(Extent){0}, (const uint8_t *)bytes->data, bytes->size) != EXTENT_WHOLE ||
        !is_unpacked(msgpack_unpack_next(&decoded, bytes->data, bytes->size, NULL)))
        fail_at("stdin", line, "this record passes the limit of %d MiB or %d levels of nesting",
                RECORD_SIZE_LIMIT >> 20, RECORD_DEPTH_LIMIT);
    owned->decoded = decoded;
    owned->record = (Record){decoded.data, bytes->data, bytes->size, "stdin", line};
    return true;
}

// Keeps the end record's own bytes if its count is right.
static void write_end(Writer *writer, const Record *end, int64_t records) {
    if (record_has(end, "records") && get_integer(end, "records", 0, INT64_MAX) == records)
        writer_copy(writer, end);
    else
        writer_put_end(writer, records);
}

static void check_header(const Record *record) {
    if (!record_is_header(record))
        record_fail(record, "a stream must begin with its header line; let it through the filter");
}

// Copies the records after a header and returns their number. `end` gets the end record.
static int64_t copy_body(JsonScanner *scanner, Writer *writer, OwnedRecord *end) {
    const Record *record = &end->record;
    for (int64_t records = 0; read_record(scanner, end); records++) {
        if (record_is(record, "end"))
            return records;
        if (record_is(record, "header"))
            record_fail(record, "a header comes before the last stream's end line; "
                                "let that line through the filter");
        if (!record_has(record, "type"))
            record_fail(record, "this record has no \"type\"; give it one");
        writer_copy(writer, record);
    }
    pipe_follow_failure();
    fail_at("stdin", scanner->object_line,
            "the text is cut short before its end line; check the program that wrote it");
}

void stream_from_json(Writer *writer) {
    JsonScanner scanner = {0};
    OwnedRecord header = {0}, end = {0};
    if (!read_record(&scanner, &header)) {
        pipe_follow_failure();
        fail("stdin: the text is empty; check the program that wrote it");
    }
    check_header(&header.record);
    for (bool has_stream = true; has_stream;) {
        writer_copy(writer, &header.record);
        int64_t records = copy_body(&scanner, writer, &end);
        // The end record waits for what follows it, so that failed output never looks whole.
        has_stream = read_record(&scanner, &header);
        if (has_stream)
            check_header(&header.record);
        write_end(writer, &end.record, records);
    }
    release(&header);
    release(&end);
}
