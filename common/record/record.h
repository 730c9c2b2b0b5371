// One record of a stream, and its fields. A getter fails, naming the record, if its field is
// missing or of another type.
#ifndef FABVEIL_RECORD_RECORD_H
#define FABVEIL_RECORD_RECORD_H

#include <stdint.h>

#include "base/memory.h"
#include "record/column.h"

#define STREAM_MAGIC "fabveil"
enum { STREAM_VERSION = 1, RECORD_SIZE_LIMIT = 256 << 20, RECORD_DEPTH_LIMIT = 16 };

typedef struct {
    msgpack_object map;
    const char *bytes; // the record as it was read
    size_t size;
    const char *source; // the stream's name, and the record's place in it, for messages
    long number;
} Record;

bool record_is(const Record *record, const char *type);
bool record_has(const Record *record, const char *key);
_Noreturn void record_fail(const Record *record, const char *format, ...) PRINTF_LIKE(2);

int64_t get_integer(const Record *record, const char *key, int64_t least, int64_t most);
bool get_flag(const Record *record, const char *key);
const char *get_text(const Record *record, const char *key, Arena *arena);
const char **get_texts(const Record *record, const char *key, Arena *arena, size_t *count);
Column get_column(const Record *record, const char *key, ColumnType type);

// The place among `names` of a text that must be one of them.
int32_t get_choice(const Record *record, const char *key, const char *const *names, int32_t count,
                   Arena *arena);

// Copies a column that must hold exactly `count` items.
void get_items(const Record *record, const char *key, ColumnType type, void *items, size_t count);

#endif
