#include "record/json.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "record/buffer.h"
#include "record/extent.h"

// Most JSON readers keep numbers as doubles, which would round anything larger.
#define LARGEST_EXACT_INTEGER (INT64_C(1) << 53)

enum { NUMBER_CAPACITY = 40 };

// Walks a record's decoded values and its bytes side by side. A value is shown as plain JSON only
// if packing it again would give the same bytes.
typedef struct {
    char *line; // an stb_ds array
    const char *next, *end;
    msgpack_sbuffer repacked;
} Printer;

static int append(const char *bytes, size_t size, void *context) {
    Printer *printer = context;
    APPEND(printer->line, bytes, size);
    return 0;
}

static void print_text(Printer *printer, const char *text) {
    append(text, strlen(text), printer);
}

static void print_integer(Printer *printer, int64_t value) {
    char text[NUMBER_CAPACITY];
    snprintf(text, sizeof text, "%" PRId64, value);
    print_text(printer, text);
}

// Prints as few digits as read back exactly.
static void print_real(Printer *printer, double value, bool is_single) {
    char text[NUMBER_CAPACITY];
    for (int digits = is_single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        double read_back = strtod(text, NULL);
        if ((is_single ? (float)read_back : read_back) == value)
            break;
    }
    print_text(printer, text);
    if (!is_single && !strpbrk(text, ".e"))
        print_text(printer, ".0");
}

static void print_escape(Printer *printer, const uint8_t *bytes, size_t size) {
    static const char DIGITS[] = "0123456789abcdef";
    print_text(printer, "{\"" ESCAPE_KEY "\":\"");
    for (size_t i = 0; i < size; i++) {
        arrput(printer->line, DIGITS[bytes[i] >> 4]);
        arrput(printer->line, DIGITS[bytes[i] & 15]);
    }
    print_text(printer, "\"}");
}

static void print_single(Printer *printer, uint32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    if (isfinite(value))
        print_real(printer, value, true);
    else if (bits == CANONICAL_NAN_BITS)
        print_text(printer, "null");
    else
        print_escape(printer, (uint8_t[]){0xca, bits >> 24, bits >> 16, bits >> 8, bits}, 5);
}

static void print_column(Printer *printer, Column column) {
    print_text(printer, "{\"$");
    print_text(printer, column_type_name(column.type));
    print_text(printer, "\":[");
    size_t size = column_item_size(column.type);
    for (size_t i = 0; i < column.count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, (const char *)column.bytes + i * size, size);
        if (i)
            arrput(printer->line, ',');
        if (column.type == COLUMN_F32)
            print_single(printer, bits);
        else
            print_integer(printer, (int32_t)bits);
    }
    print_text(printer, "]}");
}

// NULL unless the object is a string of UTF-8.
static json_t *string_of(const msgpack_object *object) {
    if (object->type != MSGPACK_OBJECT_STR)
        return NULL;
    return json_stringn(object->via.str.size ? object->via.str.ptr : "", object->via.str.size);
}

static bool is_utf8(const msgpack_object *object) {
    json_t *string = string_of(object);
    bool valid = string != NULL;
    json_decref(string);
    return valid;
}

// Steps over the record's next bytes if they equal those repacked.
static bool accept_repacked(Printer *printer) {
    size_t size = printer->repacked.size;
    if (size > (size_t)(printer->end - printer->next) ||
        memcmp(printer->next, printer->repacked.data, size) != 0)
        return false;
    printer->next += size;
    return true;
}

// Of an array or a map, this covers only the header.
static bool accept_shortest_form(Printer *printer, const msgpack_object *object) {
    msgpack_packer packer = buffer_start(&printer->repacked);
    if (object->type == MSGPACK_OBJECT_ARRAY)
        msgpack_pack_array(&packer, object->via.array.size);
    else if (object->type == MSGPACK_OBJECT_MAP)
        msgpack_pack_map(&packer, object->via.map.size);
    else
        msgpack_pack_object(&packer, *object);
    return accept_repacked(printer);
}

static bool accept_column(Printer *printer, Column column) {
    msgpack_packer packer = buffer_start(&printer->repacked);
    column_pack(&packer, column);
    return accept_repacked(printer);
}

// Distinct strings without NUL that json2rec would not take for a column or an escape.
static bool has_plain_keys(const msgpack_object_map *map) {
    json_t *seen = json_object();
    for (uint32_t i = 0; i < map->size; i++) {
        json_t *string = string_of(&map->ptr[i].key);
        const char *key = json_string_value(string);
        ColumnType type = COLUMN_U8;
        if (key && strlen(key) == json_string_length(string) &&
            (map->size > 1 || (strcmp(key, ESCAPE_KEY) != 0 && !column_type_from_key(key, &type))))
            json_object_set_new(seen, key, json_null());
        json_decref(string);
    }
    bool plain = json_object_size(seen) == map->size;
    json_decref(seen);
    return plain;
}

static bool fits_json(const msgpack_object *object) {
    switch (object->type) {
    case MSGPACK_OBJECT_NIL:
    case MSGPACK_OBJECT_BOOLEAN:
    case MSGPACK_OBJECT_ARRAY:
        return true;
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        return object->via.u64 <= LARGEST_EXACT_INTEGER;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        return object->via.i64 >= -LARGEST_EXACT_INTEGER;
    case MSGPACK_OBJECT_FLOAT64:
        return isfinite(object->via.f64);
    case MSGPACK_OBJECT_STR:
        return is_utf8(object);
    case MSGPACK_OBJECT_MAP:
        return has_plain_keys(&object->via.map);
    default:
        return false;
    }
}

static void print_scalar(Printer *printer, const msgpack_object *object) {
    if (object->type == MSGPACK_OBJECT_STR) {
        json_t *string = string_of(object);
        json_dump_callback(string, append, printer, JSON_ENCODE_ANY);
        json_decref(string);
    } else if (object->type == MSGPACK_OBJECT_FLOAT64) {
        print_real(printer, object->via.f64, false);
    } else if (object->type == MSGPACK_OBJECT_BOOLEAN) {
        print_text(printer, object->via.boolean ? "true" : "false");
    } else if (object->type == MSGPACK_OBJECT_NIL) {
        print_text(printer, "null");
    } else {
        print_integer(printer, object->via.i64);
    }
}

static void print_value(Printer *printer, const msgpack_object *object);

static void print_array(Printer *printer, const msgpack_object_array *array) {
    arrput(printer->line, '[');
    for (uint32_t i = 0; i < array->size; i++) {
        if (i)
            arrput(printer->line, ',');
        print_value(printer, &array->ptr[i]);
    }
    arrput(printer->line, ']');
}

// Returns false at a key in a longer form than it needs, since a key cannot be escaped.
static bool print_map(Printer *printer, const msgpack_object_map *map) {
    arrput(printer->line, '{');
    for (uint32_t i = 0; i < map->size; i++) {
        if (!accept_shortest_form(printer, &map->ptr[i].key))
            return false;
        if (i)
            arrput(printer->line, ',');
        print_scalar(printer, &map->ptr[i].key);
        arrput(printer->line, ':');
        print_value(printer, &map->ptr[i].val);
    }
    arrput(printer->line, '}');
    return true;
}

// May return false after printing a part of the value.
static bool print_plainly(Printer *printer, const msgpack_object *object) {
    Column column;
    if (column_from_object(object, &column) && accept_column(printer, column))
        print_column(printer, column);
    else if (!fits_json(object) || !accept_shortest_form(printer, object))
        return false;
    else if (object->type == MSGPACK_OBJECT_MAP)
        return print_map(printer, &object->via.map);
    else if (object->type == MSGPACK_OBJECT_ARRAY)
        print_array(printer, &object->via.array);
    else
        print_scalar(printer, object);
    return true;
}

static void print_value(Printer *printer, const msgpack_object *object) {
    const char *start = printer->next;
    size_t printed = arrlenu(printer->line);
    if (print_plainly(printer, object))
        return;
    Extent extent = {0};
    extent_scan(&extent, (const uint8_t *)start, (size_t)(printer->end - start));
    arrsetlen(printer->line, printed);
    print_escape(printer, (const uint8_t *)start, extent.size);
    printer->next = start + extent.size;
}

static void write_lines(Printer *printer) {
    size_t size = arrlenu(printer->line);
    if (fwrite(printer->line, 1, size, stdout) != size || fflush(stdout) != 0)
        fail("cannot write stdout: %s", strerror(errno));
    arrfree(printer->line);
}

void stream_to_json(Reader *reader) {
    Printer printer = {0};
    for (const Record *record = NULL; (record = reader_next_any(reader));) {
        printer.next = record->bytes;
        printer.end = record->bytes + record->size;
        print_value(&printer, &record->map);
        arrput(printer.line, '\n');
        // An end line waits for what follows it, so that failed output never looks whole.
        if (!record_is(record, "end"))
            write_lines(&printer);
    }
    write_lines(&printer);
    msgpack_sbuffer_destroy(&printer.repacked);
}
