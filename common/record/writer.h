// Writes a stream: a header, the caller's records, this run's history and an end record.
#ifndef FABVEIL_RECORD_WRITER_H
#define FABVEIL_RECORD_WRITER_H

#include "record/record.h"

typedef struct Writer Writer;

// Starts a stream on stdout for "-", else in a file that appears when the writer is closed.
Writer *writer_open(const char *path);

// Passes a record on unchanged. Does nothing if `writer` is NULL.
void writer_copy(Writer *writer, const Record *record);

// A new record is its type and the fields put between these two calls.
void record_begin(Writer *writer, const char *type);
void record_end(Writer *writer);

void put_integer(Writer *writer, const char *key, int64_t value);
void put_real(Writer *writer, const char *key, double value);
void put_flag(Writer *writer, const char *key, bool value);
void put_text(Writer *writer, const char *key, const char *value);
void put_texts(Writer *writer, const char *key, const char *const *values, size_t count);
void put_items(Writer *writer, const char *key, ColumnType type, const void *items, size_t count);

// Lets the next program start on what has been written so far.
void writer_flush(Writer *writer);

void writer_close(Writer *writer);

// For a caller that writes the headers and end records itself, and no history.
Writer *writer_open_unframed(const char *path);
void writer_put_end(Writer *writer, int64_t records);
void writer_close_unframed(Writer *writer);

#endif
