// What this run's result depends on: the tool, its settings and the contents of its input files.
#ifndef FABVEIL_BASE_PROVENANCE_H
#define FABVEIL_BASE_PROVENANCE_H

#include <stddef.h>

#include "base/memory.h"

#define FABVEIL_VERSION "0.1.0"

typedef struct {
    const char *tool;
    const char **settings; // "name=value"
    const char **inputs;   // "crc32:length", sorted, so that files may be read on any thread
    Arena arena;
} Provenance;

const Provenance *provenance(void);
void provenance_set_tool(const char *name);
void provenance_add_setting(const char *name, const char *value);
// Returns the checksum as `inputs` has it.
const char *provenance_add_input(const void *bytes, size_t size);

// For output that must reveal nothing of its input: a checksum lets a guess at a file be tested.
void provenance_forget_inputs(void);

#endif
