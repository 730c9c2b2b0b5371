// All that a program sets for its whole process: the allocator, idle threads, signals, its last
// words.
#ifndef FABVEIL_CLI_PROCESS_H
#define FABVEIL_CLI_PROCESS_H

#include <stdbool.h>

// Call it first, and once. `name` must outlive the program. If it `reuses_large_blocks`, freed
// memory of any size is kept for the next request, at the price of copying when a block grows.
void process_prepare(const char *name, bool reuses_large_blocks);

#endif
