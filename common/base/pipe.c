#include "base/pipe.h"

#include <linux/magic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

// The mark is a mode bit that means nothing else for a pipe. Both ends see it, and unlike a record
// it can never be stored and hide a later failure.
enum { MARK = S_ISVTX };

// A named pipe would keep the mark for its next use.
static bool is_unnamed_pipe(int descriptor, struct stat *status) {
    struct statfs system;
    return fstatfs(descriptor, &system) == 0 && system.f_type == PIPEFS_MAGIC &&
           fstat(descriptor, status) == 0;
}

static bool messages_are_discarded(void) {
    struct stat status;
    return fstat(STDERR_FILENO, &status) != 0 ||
           (S_ISCHR(status.st_mode) && !isatty(STDERR_FILENO));
}

void pipe_mark_failure(void) {
    struct stat status;
    if (is_unnamed_pipe(STDOUT_FILENO, &status) && !messages_are_discarded())
        fchmod(STDOUT_FILENO, status.st_mode | MARK);
}

void pipe_follow_failure(void) {
    struct stat status;
    if (is_unnamed_pipe(STDIN_FILENO, &status) && status.st_mode & MARK)
        exit(EXIT_FAILURE);
}
