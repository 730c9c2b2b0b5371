// Splits stdin into JSON objects, which may share a line or span many.
#ifndef FABVEIL_RECORD_JSON_SCAN_H
#define FABVEIL_RECORD_JSON_SCAN_H

#include <jansson.h>

// Zeroed at the start of the input.
typedef struct {
    long newlines;    // read so far
    long object_line; // where the last object began
} JsonScanner;

// The next object, which the caller releases; NULL at the end of the input.
// Anything else ends the program with a message that names the line.
json_t *scan_object(JsonScanner *scanner);

#endif
