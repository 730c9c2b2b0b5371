// Output that appears whole or not at all.
#ifndef FABVEIL_BASE_OUTPUT_H
#define FABVEIL_BASE_OUTPUT_H

#include <stdio.h>

// Opens a file under a temporary name. For "-", holds back in memory what is meant for stdout.
// Nothing shows until output_commit(), which also reports any failed write. Exits if
// the file is an input, is write-protected, or is open as another output.
FILE *output_open(const char *path);

// Closes everything opened since the last commit and, only if all of it was written, puts it in
// place. Until then existing files stay as they were.
void output_commit(void);

// Exits now if output_open() would for one of the paths, so that no work is lost. Leaves nothing
// behind. Call it before any output is open.
void output_rehearse(const char *const *paths, size_t count);

// Removes the temporary files of what is not committed. Safe in a signal handler.
void output_discard(void);

// Takes stdout for binary data that is written as it comes. Exits if it is a terminal, and keeps
// other outputs off it.
void output_claim_stdout(void);

// Exits if stdout is a terminal. Call it before writing binary data there.
void output_refuse_terminal(void);

#endif
