#include "record/column.h"

#include <string.h>

static const struct {
    const char *name;
    size_t size;
} TYPES[COLUMN_TYPES] = {{"u8", 1}, {"i32", 4}, {"f32", 4}};

const char *column_type_name(ColumnType type) {
    return TYPES[type].name;
}

size_t column_item_size(ColumnType type) {
    return TYPES[type].size;
}

bool object_is_text(const msgpack_object *object, const char *text) {
    return object->type == MSGPACK_OBJECT_STR && object->via.str.size == strlen(text) &&
           memcmp(object->via.str.ptr, text, object->via.str.size) == 0;
}

bool column_from_object(const msgpack_object *object, Column *column) {
    if (object->type != MSGPACK_OBJECT_MAP || object->via.map.size != 1)
        return false;
    const msgpack_object_kv *entry = object->via.map.ptr;
    if (entry->val.type != MSGPACK_OBJECT_BIN)
        return false;
    const msgpack_object_bin *data = &entry->val.via.bin;
    for (ColumnType type = 0; type < COLUMN_TYPES; type++)
        if (object_is_text(&entry->key, TYPES[type].name) && data->size % TYPES[type].size == 0) {
            *column = (Column){type, data->ptr, data->size / TYPES[type].size};
            return true;
        }
    return false;
}
