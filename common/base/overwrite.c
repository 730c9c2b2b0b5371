#include "base/overwrite.h"

#include <string.h>
#include <unistd.h>

#include "base/memory.h"

typedef struct {
    uint64_t device, inode;
} FileId;

typedef struct {
    FileId key;
    const char *name;
    bool is_output;
} FileUse;

static FileUse *uses; // a hash map
static Arena names;
static bool is_watching;

void overwrite_watch(void) {
    is_watching = true;
}

bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static void note_use(const struct stat *file, const char *name, bool is_output) {
    if (!is_watching)
        return;
    FileUse use = {{file->st_dev, file->st_ino}, .is_output = is_output}, earlier;
#pragma omp critical(overwrite)
    {
        if (hmgeti(uses, use.key) < 0) {
            use.name = arena_copy(&names, name);
            hmputs(uses, use);
        }
        earlier = hmgets(uses, use.key);
    }
    if (earlier.is_output != is_output)
        fail_usage("writing %s would overwrite the input %s; give the output another name",
                   is_output ? name : earlier.name, is_output ? earlier.name : name);
}

static bool is_regular(const char *path, int standard, struct stat *file) {
    int status = strcmp(path, "-") == 0 ? fstat(standard, file) : stat(path, file);
    return status == 0 && S_ISREG(file->st_mode);
}

void overwrite_note_input(const char *path) {
    struct stat file;
    if (is_regular(path, STDIN_FILENO, &file))
        note_use(&file, strcmp(path, "-") == 0 ? "on stdin" : path, false);
}

void overwrite_note_output(const char *path) {
    struct stat file;
    if (!is_regular(path, STDOUT_FILENO, &file))
        return;
    bool is_stdout = strcmp(path, "-") == 0;
    note_use(&file, is_stdout ? "stdout" : path, true);
    if (!is_stdout && (!(file.st_mode & S_IWUSR) || eaccess(path, W_OK) != 0))
        fail("cannot write %s: it is write-protected; give another name, or remove it first", path);
}
