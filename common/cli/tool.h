// What a program says of itself. One table drives parsing, --help and the stream's history.
#ifndef FABVEIL_CLI_TOOL_H
#define FABVEIL_CLI_TOOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Exactly one of the target pointers is set. The value it holds before parsing is the default.
typedef struct {
    const char *name;  // without the dashes; NULL ends a table
    const char *value; // the argument's name in --help
    const char *help;

    bool *flag;
    int *integer; // within [least, most]; a default outside that range means "not given"
    double *real; // likewise
    int *choice;  // an index into `choices`; a default of -1 means "not given"
    uint64_t *seed;
    const char **text;
    const char ***texts; // an stb_ds array: the option may be repeated
    const char **path;   // paths stay out of the history
    const char ***paths; // likewise repeated

    double least, most;
    const char *const *choices; // ends with NULL
    char letter;                // a short form, if any
    bool required;
    bool is_output; // a path that is written, which -o always is
} Option;

#define SEED_OPTION(target) \
    { "seed", "N", "seed of the random choices", .seed = (target) }

typedef struct {
    const char *name;
    const char *summary;
    const char *operands; // as in the usage line; one must be given, unless this is in [ ]
    const char *reads;    // what stdin carries; NULL if it is not read
    const char *writes;   // what stdout carries; NULL if nothing
    const Option *options;
    bool runs_networks; // each pass of which asks for the same large blocks of memory
} Tool;

#endif
