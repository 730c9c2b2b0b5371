#include "child.h"

#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "unit.h"

ChildOutcome child_run(void (*action)(const void *context), const void *context) {
    FILE *messages = tmpfile();
    assert_non_null(messages);
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL); // cmocka's handler would go on to the next test
        dup2(fileno(messages), STDERR_FILENO);
        action(context);
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    waitpid(child, &status, 0);
    ChildOutcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
    assert_true(pread(fileno(messages), outcome.message, sizeof outcome.message - 1, 0) >= 0);
    fclose(messages);
    return outcome;
}

void assert_child_fails(void (*action)(const void *context), const void *context, int status,
                        const char *text) {
    ChildOutcome outcome = child_run(action, context);
    if (!strstr(outcome.message, text))
        assert_string_equal(outcome.message, text);
    assert_int_equal(outcome.status, status);
}

static char scratch_folder[PATH_MAX];

int scratch_folder_enter(void **state) {
    (void)state;
    const char *parent = getenv("TMPDIR");
    snprintf(scratch_folder, sizeof scratch_folder, "%s/fabveil-test-XXXXXX",
             parent ? parent : P_tmpdir);
    return mkdtemp(scratch_folder) ? chdir(scratch_folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int scratch_folder_leave(void **state) {
    (void)state;
    return nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
