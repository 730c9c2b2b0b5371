#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

enum { MESSAGE_CAPACITY = 4096 };

static const char *tool = "fabveil";
static bool silenced, failed;

void messages_set_tool(const char *name) {
    tool = name;
}

void messages_set_quiet(bool quiet) {
    silenced = quiet;
}

bool messages_are_quiet(void) {
    return silenced;
}

bool messages_have_failure(void) {
    return failed;
}

// One write a message, so that the stages of a pipe do not interleave.
static void print_message(const char *place, const char *format, va_list arguments) {
    char text[MESSAGE_CAPACITY];
    int start = snprintf(text, sizeof text / 2, "%s", place);
    start = MIN(start, (int)sizeof text / 2 - 1);
    vsnprintf(text + start, sizeof text - (size_t)start, format, arguments);
    // Messages quote input files, whose control characters must not reach a terminal.
    for (char *c = text; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = '?';
    fprintf(stderr, "%s: %s\n", tool, text);
}

// The lock is never released: of several failing threads only the first speaks and exits.
static void print_last_message(const char *place, const char *format, va_list arguments) {
    flockfile(stderr);
    failed = true;
    print_message(place, format, arguments);
}

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_last_message("", format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void fail_at(const char *file, long line, const char *format, ...) {
    char place[MESSAGE_CAPACITY];
    snprintf(place, sizeof place, "%s:%ld: ", file, line);
    va_list arguments;
    va_start(arguments, format);
    print_last_message(place, format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void fail_usage(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_last_message("", format, arguments);
    va_end(arguments);
    exit(EXIT_USAGE);
}

void note(const char *format, ...) {
    if (silenced)
        return;
    va_list arguments;
    va_start(arguments, format);
    print_message("", format, arguments);
    va_end(arguments);
}
