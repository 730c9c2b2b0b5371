// Messages for the user, as `tool: file:line: what was found; what to do`.
#ifndef FABVEIL_BASE_ERROR_H
#define FABVEIL_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// Names the program in later messages. `name` must outlive them.
void messages_set_tool(const char *name);
void messages_set_quiet(bool quiet);
bool messages_are_quiet(void);

// Ends the program with status 1 and removes uncommitted output files. Safe on any thread.
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void fail_at(const char *file, long line, const char *format, ...) PRINTF_LIKE(3);

// Ends the program with status 2 and a pointer to --help.
_Noreturn void fail_usage(const char *format, ...) PRINTF_LIKE(1);

// Tells the user something, unless --quiet was given.
void note(const char *format, ...) PRINTF_LIKE(1);

#endif
