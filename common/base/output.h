// Output that appears whole or not at all.
#ifndef FABVEIL_BASE_OUTPUT_H
#define FABVEIL_BASE_OUTPUT_H

#include <stdio.h>

// Opens a file under a temporary name. For "-", holds back in memory what is meant for stdout.
// Nothing shows until output_commit(), which also reports any failed write.
FILE *output_open(const char *path);

// Closes everything opened since the last commit and, only if all of it was written, puts it in
// place. A program that fails or is interrupted before then leaves existing files as they were.
void output_commit(void);

// Exits if stdout is a terminal. Call it before writing binary data there.
void output_refuse_terminal(void);

#endif
