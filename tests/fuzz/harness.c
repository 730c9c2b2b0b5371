// Lets a fuzzer outlive fail(): the build renames exit() to fuzz_exit(), which jumps back here, and
// all that the failed run had allocated is freed. A run that succeeds is still checked for leaks.
#include "harness.h"

#include <sanitizer/allocator_interface.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static jmp_buf failure;
static _Thread_local bool is_running;
static void *blocks[1 << 22];
static size_t block_count;
static Input files;

void fuzz_exit(int status) {
    if (!is_running)
        _Exit(status);
    funlockfile(stderr);
    longjmp(failure, 1);
}

static void note_block(const volatile void *block, size_t size) {
    (void)size;
    if (is_running && block_count < COUNT_OF(blocks))
        blocks[block_count++] = (void *)block;
}

static void ignore_block(const volatile void *block) {
    (void)block;
}

static void forget_blocks(bool free_them) {
    for (; block_count > 0; blocks[block_count] = NULL)
        if (__sanitizer_get_ownership(blocks[--block_count]) && free_them)
            free(blocks[block_count]);
}

static Input input_of(const void *bytes, size_t size) {
    return (Input){"input", memcpy(NEW(char, size + 1), bytes, size), size};
}

// These two stand in for base/input.c.
Input input_read(const char *path, const char *extension) {
    (void)path, (void)extension;
    return input_of(files.bytes, files.size);
}

void input_free(Input *input) {
    free(input->bytes);
    *input = (Input){0};
}

void files_hold(const char *text) {
    files = (Input){.bytes = (char *)text, strlen(text)};
}

// stdio must not allocate its buffers during a run.
// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer fixes the signature
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    static char buffer[BUFSIZ];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    if (fuzz_prepare)
        fuzz_prepare();
    __sanitizer_install_malloc_and_free_hooks(note_block, ignore_block);
    return 0;
}

static bool fails(const Input *input) {
    if (setjmp(failure))
        return true;
    fuzz_one(input);
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static char buffer[BUFSIZ];
    Input input = files = input_of(bytes, size);
    stdin = fmemopen(input.bytes, size, "r");
    setvbuf(stdin, buffer, _IOFBF, sizeof buffer);
    is_running = true;
    bool has_failed = fails(&input);
    is_running = false;
    forget_blocks(has_failed);
    fclose(stdin);
    input_free(&input);
    return 0;
}
