#include "record/table.h"

#include <string.h>
#include <sys/param.h>

enum { BLOCK_ROWS = 1 << 16 };

static ColumnType column_type_of(const Member *member) {
    if (member->type == MEMBER_I32)
        return COLUMN_I32;
    return member->type == MEMBER_F32 ? COLUMN_F32 : COLUMN_U8;
}

static size_t items_a_row(const Member *member) {
    return member->type == MEMBER_I32 ? member->size / sizeof(int32_t) : 1;
}

static void copy_strided(char *to, size_t to_stride, const char *from, size_t from_stride,
                         size_t size, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (size == sizeof(int32_t)) // the common case, as a single move
            memcpy(to + i * to_stride, from + i * from_stride, sizeof(int32_t));
        else
            memcpy(to + i * to_stride, from + i * from_stride, size);
}

static void put_member(Writer *writer, const Member *member, void *values, size_t count) {
    if (member->type != MEMBER_TEXT) {
        put_items(writer, member->name, column_type_of(member), values,
                  count * items_a_row(member));
        return;
    }
    const char **texts = values;
    for (size_t i = 0; i < count; i++)
        texts[i] = texts[i] ? texts[i] : "";
    put_texts(writer, member->name, texts, count);
}

void put_rows(Writer *writer, const Table *table, const void *rows, size_t count) {
    for (const Member *member = table->members; member->name; member++) {
        char *values = reallocate(NULL, count * member->size);
        if (count)
            copy_strided(values, member->size, (const char *)rows + member->offset, table->row_size,
                         member->size, count);
        put_member(writer, member, values, count);
        free(values);
    }
}

void table_write(Writer *writer, const Table *table, const void *rows, size_t count) {
    size_t first = 0;
    do {
        size_t block = MIN(count - first, BLOCK_ROWS);
        record_begin(writer, table->record_type);
        put_integer(writer, "rows", (int64_t)block);
        put_rows(writer, table, block ? (const char *)rows + first * table->row_size : NULL, block);
        record_end(writer);
        first += block;
    } while (first < count);
}

static Column get_member(const Record *record, const Member *member, Arena *arena) {
    Column column = {0};
    if (member->type == MEMBER_TEXT)
        column.bytes = get_texts(record, member->name, arena, &column.count);
    else
        column = get_column(record, member->name, column_type_of(member));
    for (size_t i = 0; member->type == MEMBER_FLAG && i < column.count; i++)
        if (((const uint8_t *)column.bytes)[i] > 1)
            record_fail(record, "this record's '%s' must hold only 0 and 1", member->name);
    return column;
}

// arraddnptr() for an array whose type is known only by its size.
static char *add_zeroed_rows(void *array, size_t row_size, size_t count) {
    char *rows = NULL;
    memcpy(&rows, array, sizeof rows);
    rows = stbds_arrgrowf(rows, row_size, count, 1);
    memcpy(array, &rows, sizeof rows);
    char *added = rows + stbds_header(rows)->length * row_size;
    stbds_header(rows)->length += count;
    return memset(added, 0, count * row_size);
}

static void read_rows(const Record *record, const Table *table, size_t count, void *array,
                      Arena *arena) {
    char *rows = NULL;
    for (const Member *member = table->members; member->name; member++) {
        if (member->is_optional && !record_has(record, member->name))
            continue;
        Column column = get_member(record, member, arena);
        if (column.count != count * items_a_row(member)) // which vouches for `count`
            record_fail(record, "this record's '%s' has %zu items for %zu rows", member->name,
                        column.count, count);
        rows = rows ? rows : add_zeroed_rows(array, table->row_size, count);
        copy_strided(rows + member->offset, table->row_size, column.bytes, member->size,
                     member->size, count);
    }
}

bool table_read(const Record *record, const Table *table, void *array, Arena *arena) {
    if (!record_is(record, table->record_type))
        return false;
    read_rows(record, table, (size_t)get_integer(record, "rows", 0, (int64_t)record->size), array,
              arena);
    return true;
}

void *get_rows(const Record *record, const Table *table, Arena *arena) {
    size_t count = get_member(record, table->members, arena).count / items_a_row(table->members);
    char *rows = NULL;
    read_rows(record, table, count, &rows, arena);
    if (!count)
        arrfree(rows);
    return rows;
}
