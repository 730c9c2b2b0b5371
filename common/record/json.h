// Streams as JSON Lines and back, without loss. rec2json(1) describes the notation.
#ifndef FABVEIL_RECORD_JSON_H
#define FABVEIL_RECORD_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "record/reader.h"
#include "record/writer.h"

// An object with this one key holds a MessagePack value in hexadecimal.
#define ESCAPE_KEY "$msgpack"

// The NaN that `null` stands for in a column.
#define CANONICAL_NAN_BITS UINT32_C(0x7fc00000)

// Whether `key` is "$" and a column type's name, and if so which.
bool column_type_from_key(const char *key, ColumnType *type);

// Prints every record on stdout, headers and end records too, one a line.
void stream_to_json(Reader *reader);

// Reads JSON objects from stdin into a writer from writer_open_unframed(), correcting the count in
// each end record. Text that does not make whole streams ends the program.
void stream_from_json(Writer *writer);

#endif
