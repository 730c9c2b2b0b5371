// The text of --help, and options' values as text.
#ifndef FABVEIL_CLI_USAGE_H
#define FABVEIL_CLI_USAGE_H

#include <stddef.h>
#include <stdio.h>

#include "base/memory.h"
#include "cli/tool.h"

// `options` holds the tool's own options and then the common ones.
void usage_print(FILE *file, const Tool *tool, const Option *options, size_t count);

// The option's present value; NULL for a path, a flag that is off, or a value not given.
const char *option_value_text(const Option *option, Arena *arena);

// "a, b, c"
const char *option_choices_text(const Option *option, Arena *arena);

#endif
