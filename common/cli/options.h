// Parses a program's command line.
#ifndef FABVEIL_CLI_OPTIONS_H
#define FABVEIL_CLI_OPTIONS_H

#include "cli/tool.h"

// Starts a program: fills in the options' targets, handles --help, --version, --threads and
// --quiet, and exits on wrong usage, which an output that is also an input is. Returns the
// operands, ended by NULL.
char **tool_start(const Tool *tool, int argc, char **argv);

// Whether the command line held the option, even with its default value.
bool option_given(const char *name);

// Ends the program if the command line held one of the options, which do not apply to this input
// or method: options_refuse("to pairs", "by", "smoothing") says "--by does not apply to pairs".
#define options_refuse(where, ...) \
    options_refuse_listed(where, (const char *const[]){__VA_ARGS__, NULL})
void options_refuse_listed(const char *where, const char *const *names);

#endif
