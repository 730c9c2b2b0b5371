#include "base/output.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

typedef struct Output {
    struct Output *next;
    FILE *file;
    char path[PATH_MAX];
    char temporary[PATH_MAX + sizeof ".XXXXXX"]; // empty unless the output is a regular file
    char *held;                                  // for stdout
    size_t held_size;
} Output;

static Output *pending;

static void remove_temporaries(void) {
    for (const Output *output = pending; output; output = output->next)
        if (*output->temporary)
            unlink(output->temporary);
}

static void on_signal(int number) {
    remove_temporaries();
    raise(number);
}

static void arrange_cleanup(void) {
    static bool arranged;
    if (arranged)
        return;
    arranged = true;
    atexit(remove_temporaries);
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = (int)SA_RESETHAND};
    const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
}

static mode_t new_file_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool is_open_as(int descriptor, const struct stat *file) {
    struct stat status;
    return fstat(descriptor, &status) == 0 && status.st_dev == file->st_dev &&
           status.st_ino == file->st_ino;
}

// Replaces a path that is a link with the path that the link holds.
static bool follow_link(char path[PATH_MAX]) {
    char target[PATH_MAX] = "";
    if (readlink(path, target, sizeof target - 1) < 0)
        return false;
    size_t folder = *target == '/' || !strrchr(path, '/') ? 0 : strrchr(path, '/') + 1 - path;
    snprintf(path + folder, PATH_MAX - folder, "%s", target);
    return true;
}

static FILE *open_file(Output *output, const char *path) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && errno != ENOENT)
        return NULL;
    // Renaming over /dev/stderr's file would lose what else is written there.
    for (int descriptor = STDOUT_FILENO; exists && descriptor <= STDERR_FILENO; descriptor++)
        if (is_open_as(descriptor, &status))
            return fdopen(dup(descriptor), "wb");
    if (exists && !S_ISREG(status.st_mode))
        return fopen(path, "wb");
    while (!exists && follow_link(output->path)) // a link to a file that is yet to be made
        ;
    if (exists && !realpath(path, output->path)) // replace a link's target, not the link
        return NULL;
    snprintf(output->temporary, sizeof output->temporary, "%s.XXXXXX", output->path);
    int descriptor = mkstemp(output->temporary);
    if (descriptor < 0 || !realpath(output->temporary, output->path))
        return NULL;
    *strrchr(output->path, '.') = '\0'; // one spelling, so that a file named twice is seen
    fchmod(descriptor, exists ? status.st_mode & 0777 : new_file_mode());
    return fdopen(descriptor, "wb");
}

FILE *output_open(const char *path) {
    arrange_cleanup();
    Output *output = NEW(Output, 1);
    snprintf(output->path, sizeof output->path, "%s", path);
    output->next = pending;
    pending = output;
    output->file = strcmp(path, "-") == 0 ? open_memstream(&output->held, &output->held_size)
                                          : open_file(output, path);
    if (!output->file)
        fail("cannot write %s: %s", path, strerror(errno));
    for (const Output *other = output->next; other; other = other->next)
        if (*output->temporary && strcmp(other->path, output->path) == 0)
            fail_usage("%s is named for two outputs; give each its own file", path);
    return output->file;
}

static void finish_writing(const Output *output) {
    bool failed = ferror(output->file) != 0;
    if (fclose(output->file) != 0 || failed)
        fail("cannot write %s: %s", output->path, strerror(errno));
    if (output->held && (fwrite(output->held, 1, output->held_size, stdout) != output->held_size ||
                         fflush(stdout) != 0))
        fail("cannot write stdout: %s", strerror(errno));
}

void output_commit(void) {
    for (const Output *output = pending; output; output = output->next)
        finish_writing(output);
    while (pending) {
        Output *output = pending;
        if (*output->temporary && rename(output->temporary, output->path) != 0)
            fail("cannot write %s: %s", output->path, strerror(errno));
        pending = output->next;
        free(output->held);
        free(output);
    }
}

void output_refuse_terminal(void) {
    if (isatty(STDOUT_FILENO))
        fail_usage("stdout is a terminal and the output is binary; send it to a file or a pipe");
}
