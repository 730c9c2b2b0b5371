#include "eda/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"

enum { GUESS_SIZE = 1 << 16 };

void text_fail(const Input *input, const char *place, const char *format, ...) {
    long line = 1;
    for (const char *c = input->bytes; c < place && c + 1 < input->bytes + input->size; c++)
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fail_at(input->name, line, "%s", message);
}

static bool starts_with(const Input *input, const char *bytes, size_t size) {
    return input->size >= size && memcmp(input->bytes, bytes, size) == 0;
}

// By the first line that gives it away; NULL if none does.
static const char *guess_format(const Input *input) {
    static const char *const SIGNS[][2] = {
        {"library(", "Liberty"},      {"library (", "Liberty"}, {"DESIGN ", "DEF"},
        {"DIEAREA ", "DEF"},          {"MACRO ", "LEF"},        {"MANUFACTURINGGRID ", "LEF"},
        {"DATABASE MICRONS ", "LEF"}, {"TYPE ROUTING", "LEF"}};
    const char *end = input->bytes + MIN(input->size, GUESS_SIZE);
    for (const char *line = input->bytes; line && line < end; line = strchr(line, '\n')) {
        line += strspn(line, " \t\r\n");
        for (size_t i = 0; i < COUNT_OF(SIGNS); i++)
            if (strncmp(line, SIGNS[i][0], strlen(SIGNS[i][0])) == 0)
                return SIGNS[i][1];
    }
    return NULL;
}

const char *text_start(const Input *input, const char *format) {
    const char *found = NULL;
    if (input->size == 0)
        found = "empty";
    else if (starts_with(input, "\xff\xfe", 2) || starts_with(input, "\xfe\xff", 2))
        found = "UTF-16 text, not UTF-8";
    else if (starts_with(input, "\0\6\0\2", 4))
        found = "GDSII";
    else if (starts_with(input, "version https://git-lfs", 23))
        found = "a Git LFS pointer";
    else if ((found = guess_format(input)) && strcmp(found, format) == 0)
        found = NULL;
    if (found)
        fail_at(input->name, 1, "this file is %s; give a %s file here", found, format);
    return input->bytes + (starts_with(input, "\xef\xbb\xbf", 3) ? 3 : 0);
}
