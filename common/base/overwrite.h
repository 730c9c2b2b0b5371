// Keeps a program from writing over its inputs. Files are known by inode, so no spelling matters.
#ifndef FABVEIL_BASE_OVERWRITE_H
#define FABVEIL_BASE_OVERWRITE_H

#include <stdbool.h>
#include <sys/stat.h>

bool is_same_file(const struct stat *a, const struct stat *b);

// Starts the checks below. A caller that reads back what it has written leaves them off.
void overwrite_watch(void);

// Each notes a file, where "-" is stdin or stdout, and exits if one file is then both read and
// written, in whichever order. Only regular files that exist count. Safe on any thread.
void overwrite_note_input(const char *path);
// Also exits if the file is write-protected, which renaming, and root, would ignore.
void overwrite_note_output(const char *path);

#endif
