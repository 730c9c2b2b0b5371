// Reads one stream, or several laid end to end. A stream that is cut or damaged ends the program.
#ifndef FABVEIL_RECORD_READER_H
#define FABVEIL_RECORD_READER_H

#include "record/record.h"

typedef struct Reader Reader;

// Opens stdin for "-", or a file as input_read() does.
Reader *reader_open(const char *path);

// Reads bytes that outlive the reader.
Reader *reader_from_memory(const char *name, const void *bytes, size_t size);

// Of the file that reader_open() read, as in the provenance; NULL for any other source.
const char *reader_checksum(const Reader *reader);

// The next record other than a header or an end record; NULL after the last stream's end.
// The record is valid until the next call.
const Record *reader_next(Reader *reader);

// As reader_next(), with headers and end records too.
const Record *reader_next_any(Reader *reader);

// Makes the next call return the last record again.
void reader_unread(Reader *reader);

void reader_close(Reader *reader);

// Whether the record opens a fabveil stream. A newer format version ends the program.
bool record_is_header(const Record *record);

#endif
