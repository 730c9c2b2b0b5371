#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/overwrite.h"

typedef struct Output {
    struct Output *next;
    FILE *file;
    char path[PATH_MAX];
    char temporary[PATH_MAX + sizeof ".123456"]; // empty unless the output is a regular file
    char *held;                                  // for stdout
    size_t held_size;
    struct stat target; // zeroed for a file that is yet to be made
} Output;

static Output *pending;
static Output stream; // stdout, once it is claimed

void output_discard(void) {
    for (const Output *output = pending; output; output = output->next)
        if (*output->temporary)
            unlink(output->temporary);
}

static bool is_open_as(int descriptor, const struct stat *file) {
    struct stat status;
    return fstat(descriptor, &status) == 0 && is_same_file(&status, file);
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

// Unlike mkstemp(), leaves a new file's mode to the umask.
static int open_temporary(Output *output, mode_t mode) {
    int descriptor = -1;
    do {
        uint32_t suffix = 0;
        if (getrandom(&suffix, sizeof suffix, 0) < 0)
            return -1;
        snprintf(output->temporary, sizeof output->temporary, "%s.%06x", output->path, suffix >> 8);
        descriptor = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL, mode);
    } while (descriptor < 0 && errno == EEXIST);
    return descriptor;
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
    int descriptor = open_temporary(output, exists ? 0600 : 0666);
    if (descriptor < 0 || !realpath(output->temporary, output->path))
        return NULL;
    *strrchr(output->path, '.') = '\0'; // one spelling, so that a file named twice is seen
    if (exists)
        fchmod(descriptor, status.st_mode & 0777);
    return fdopen(descriptor, "wb");
}

static void aim(Output *output, const char *path) {
    overwrite_note_output(path);
    snprintf(output->path, sizeof output->path, "%s", path);
    if (strcmp(path, "-") == 0)
        fstat(STDOUT_FILENO, &output->target);
    else
        stat(path, &output->target);
}

// A terminal or /dev/null may take several outputs.
static bool collide(const Output *a, const Output *b) {
    if (!a->target.st_mode)
        return strcmp(a->path, b->path) == 0;
    return is_same_file(&a->target, &b->target) && !S_ISCHR(a->target.st_mode);
}

static void refuse_collisions(const Output *output, const char *name) {
    bool collides = output != &stream && collide(output, &stream);
    for (const Output *other = pending; other; other = other->next)
        collides |= other != output && collide(output, other);
    if (collides)
        fail_usage("%s is named for two outputs; give each its own file", name);
}

FILE *output_open(const char *path) {
    Output *output = NEW(Output, 1);
    aim(output, path);
    output->next = pending;
    pending = output;
    output->file = strcmp(path, "-") == 0 ? open_memstream(&output->held, &output->held_size)
                                          : open_file(output, path);
    if (!output->file)
        fail("cannot write %s: %s", path, strerror(errno));
    refuse_collisions(output, strcmp(path, "-") == 0 ? "stdout" : path);
    return output->file;
}

static void finish_writing(const Output *output) {
    bool failed = ferror(output->file) != 0;
    failed |= fclose(output->file) != 0;
    if (strcmp(output->path, "-") == 0 && (failed || !output->held))
        fail(OUT_OF_MEMORY);
    if (failed)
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

void output_rehearse(const char *const *paths, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct stat status;
        if (stat(paths[i], &status) != 0 || S_ISREG(status.st_mode)) // a pipe's reader would notice
            output_open(paths[i]);
    }
    output_discard();
    while (pending) {
        Output *output = pending;
        pending = output->next;
        fclose(output->file);
        free(output->held);
        free(output);
    }
}

void output_claim_stdout(void) {
    output_refuse_terminal();
    aim(&stream, "-");
    refuse_collisions(&stream, "stdout");
}

void output_refuse_terminal(void) {
    if (isatty(STDOUT_FILENO))
        fail_usage("stdout is a terminal and the output is binary; send it to a file or a pipe");
}
