#include "record/record.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const msgpack_object *find_field(const Record *record, const char *key) {
    if (record->map.type != MSGPACK_OBJECT_MAP)
        return NULL;
    const msgpack_object_map *map = &record->map.via.map;
    for (uint32_t i = 0; i < map->size; i++)
        if (object_is_text(&map->ptr[i].key, key))
            return &map->ptr[i].val;
    return NULL;
}

bool record_is(const Record *record, const char *type) {
    const msgpack_object *field = find_field(record, "type");
    return field && object_is_text(field, type);
}

bool record_has(const Record *record, const char *key) {
    return find_field(record, key) != NULL;
}

void record_fail(const Record *record, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fail_at(record->source, record->number, "%s", text);
}

static _Noreturn void fail_field(const Record *record, const char *key, const char *expected) {
    record_fail(record, "this record's '%s' is %s%s; see fabveil-stream(5)", key,
                record_has(record, key) ? "not " : "missing, and must be ", expected);
}

static const msgpack_object *get_field(const Record *record, const char *key,
                                       msgpack_object_type type, const char *expected) {
    const msgpack_object *field = find_field(record, key);
    if (!field || field->type != type)
        fail_field(record, key, expected);
    return field;
}

static bool is_integer(const msgpack_object *object) {
    return object->type == MSGPACK_OBJECT_NEGATIVE_INTEGER ||
           (object->type == MSGPACK_OBJECT_POSITIVE_INTEGER && object->via.u64 <= INT64_MAX);
}

int64_t get_integer(const Record *record, const char *key, int64_t least, int64_t most) {
    const msgpack_object *field = find_field(record, key);
    if (field && is_integer(field) && field->via.i64 >= least && field->via.i64 <= most)
        return field->via.i64;
    char expected[80];
    snprintf(expected, sizeof expected, "a whole number from %" PRId64 " to %" PRId64, least, most);
    fail_field(record, key, expected);
}

bool get_flag(const Record *record, const char *key) {
    return get_field(record, key, MSGPACK_OBJECT_BOOLEAN, "true or false")->via.boolean;
}

static const char *copy_text(const Record *record, const char *key, msgpack_object_str text,
                             Arena *arena) {
    const char *copy = arena_text(arena, text.ptr, text.size);
    if (strlen(copy) != text.size)
        record_fail(record, "this record's '%s' holds a NUL; remove it", key);
    return copy;
}

const char *get_text(const Record *record, const char *key, Arena *arena) {
    return copy_text(record, key, get_field(record, key, MSGPACK_OBJECT_STR, "a string")->via.str,
                     arena);
}

int32_t get_choice(const Record *record, const char *key, const char *const *names, int32_t count,
                   Arena *arena) {
    const char *name = get_text(record, key, arena);
    for (int32_t choice = 0; choice < count; choice++)
        if (strcmp(name, names[choice]) == 0)
            return choice;
    record_fail(record, "this record's '%s' is '%s', which is unknown; make the stream again", key,
                name);
}

const char **get_texts(const Record *record, const char *key, Arena *arena, size_t *count) {
    const char *expected = "a list of strings";
    msgpack_object_array list = get_field(record, key, MSGPACK_OBJECT_ARRAY, expected)->via.array;
    const char **texts = ARENA_NEW(arena, const char *, list.size);
    for (uint32_t i = 0; i < list.size; i++) {
        if (list.ptr[i].type != MSGPACK_OBJECT_STR)
            fail_field(record, key, expected);
        texts[i] = copy_text(record, key, list.ptr[i].via.str, arena);
    }
    *count = list.size;
    return texts;
}

Column get_column(const Record *record, const char *key, ColumnType type) {
    const msgpack_object *field = find_field(record, key);
    Column column;
    if (field && column_from_object(field, &column) && column.type == type)
        return column;
    char expected[32];
    snprintf(expected, sizeof expected, "a column of %s", column_type_name(type));
    fail_field(record, key, expected);
}

void get_items(const Record *record, const char *key, ColumnType type, void *items, size_t count) {
    Column column = get_column(record, key, type);
    if (column.count != count)
        record_fail(record, "this record's '%s' has %zu items instead of %zu", key, column.count,
                    count);
    copy_bytes(items, column.bytes, count * column_item_size(type));
}
