// What the readers of text formats share.
#ifndef FABVEIL_EDA_TEXT_H
#define FABVEIL_EDA_TEXT_H

#include "base/error.h"
#include "base/input.h"

// Where an entry stands in the text of one of several files, as offsets into that file's bytes.
typedef struct {
    int file;
    size_t begin, end;
} TextRange;

typedef enum { PIN_UNSPECIFIED, PIN_INPUT, PIN_OUTPUT, PIN_INOUT } PinDirection;

// The first byte after any byte-order mark. Fails if the file is empty or plainly not of `format`:
// "LEF", "DEF" or "Liberty".
const char *text_start(const Input *input, const char *format);

// fail_at() with the line on which `place` lies.
_Noreturn void text_fail(const Input *input, const char *place, const char *format, ...)
    PRINTF_LIKE(3);

#endif
