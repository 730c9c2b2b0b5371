// Bulk data travel as columns: a map of one entry, from the type's name to little-endian bytes.
#ifndef FABVEIL_RECORD_COLUMN_H
#define FABVEIL_RECORD_COLUMN_H

#include <msgpack/object.h>
#include <stdbool.h>
#include <stddef.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "columns are copied without swapping");

typedef enum { COLUMN_U8, COLUMN_I32, COLUMN_F32, COLUMN_TYPES } ColumnType;

// A view into a record. `bytes` is not aligned: copy from it with memcpy().
typedef struct {
    ColumnType type;
    const void *bytes;
    size_t count;
} Column;

const char *column_type_name(ColumnType type);
size_t column_item_size(ColumnType type);

// Whether `object` is a column, and if so which.
bool column_from_object(const msgpack_object *object, Column *column);

bool object_is_text(const msgpack_object *object, const char *text);

#endif
