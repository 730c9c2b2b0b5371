// Messages for the user, as `tool: file:line: what was found; what to do`.
#ifndef FABVEIL_BASE_ERROR_H
#define FABVEIL_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#define OUT_OF_MEMORY "out of memory; use a smaller input, fewer threads or a larger machine"

enum { EXIT_USAGE = 2 };

// Names the program in later messages. `name` must outlive them.
void messages_set_tool(const char *name);
void messages_set_quiet(bool quiet);
bool messages_are_quiet(void);
bool messages_have_failure(void);

// Ends the program with status 1. Safe on any thread.
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void fail_at(const char *file, long line, const char *format, ...) PRINTF_LIKE(3);

// Ends the program with status 2, for settings that are wrong or do not go together.
_Noreturn void fail_usage(const char *format, ...) PRINTF_LIKE(1);

// Tells the user something, unless --quiet was given.
void note(const char *format, ...) PRINTF_LIKE(1);

#endif
