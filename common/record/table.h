// Arrays of structs as records: a column for each member, in blocks of bounded size.
#ifndef FABVEIL_RECORD_TABLE_H
#define FABVEIL_RECORD_TABLE_H

#include <stddef.h>

#include "record/writer.h"

typedef enum { MEMBER_FLAG, MEMBER_U8, MEMBER_I32, MEMBER_F32, MEMBER_TEXT } MemberType;

typedef struct {
    const char *name;
    MemberType type;
    size_t offset, size;
    bool is_optional; // older streams lack its column, and then it is zero
} Member;

typedef struct {
    const char *record_type;
    size_t row_size;
    const Member *members; // ends with a NULL name
} Table;

// clang-format off
#define MEMBER(Row, member) MEMBER_(Row, member, false)
#define OPTIONAL_MEMBER(Row, member) MEMBER_(Row, member, true)
#define MEMBER_(Row, member, is_optional)                                                    \
    {#member, _Generic(((Row *)0)->member, bool: MEMBER_FLAG, uint8_t: MEMBER_U8,            \
                       int32_t: MEMBER_I32, float: MEMBER_F32, const char *: MEMBER_TEXT),   \
     offsetof(Row, member), sizeof ((Row *)0)->member, is_optional}

// A column with a name of its own, of a text or of any number of int32_t a row, as a Rect is.
#define NAMED_MEMBER(name, Row, member)                                                      \
    {name, _Generic(((Row *)0)->member, const char *: MEMBER_TEXT, default: MEMBER_I32),     \
     offsetof(Row, member), sizeof ((Row *)0)->member}

// The first member is never optional.
// static const Table POINTS = TABLE("points", Point, MEMBER(Point, x), MEMBER(Point, y));
#define TABLE(record_type, Row, ...) {record_type, sizeof(Row), (const Member[]){__VA_ARGS__, {0}}}
// clang-format on

// Writes at least one record, so that a reader can tell an empty table from none.
// A NULL text travels as "".
void table_write(Writer *writer, const Table *table, const void *rows, size_t count);

// If the record is a block of this table, appends its rows to the stb_ds array that `array` points
// to and returns true. Texts go into `arena`; members that the table does not list are zero.
bool table_read(const Record *record, const Table *table, void *array, Arena *arena);

// The same columns as fields of a record of any type, which may hold several short tables.
// get_rows() returns a new stb_ds array, which is NULL if there is no row.
void put_rows(Writer *writer, const Table *table, const void *rows, size_t count);
void *get_rows(const Record *record, const Table *table, Arena *arena);

#endif
