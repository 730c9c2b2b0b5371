#include "cli/process.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <limits.h>
#include <malloc.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/output.h"
#include "base/overwrite.h"
#include "base/pipe.h"

enum { HUGE_PAGE = 2 << 20, RESERVE = 256 << 20, MOST_ARENAS = 4 };

static const char *program;

// The stages of a pipe share the cores, so idle threads must soon sleep. libgomp has no call for
// that, and asks the environment before main() starts. This answers in the C library's place, with
// a tenth of a millisecond or so, which spans the gap between two loops. The user's wish comes
// first.
char *getenv(const char *name) {
    char *value = secure_getenv(name);
    bool is_ours = !value && strcmp(name, "GOMP_SPINCOUNT") == 0;
    return is_ours && !secure_getenv("OMP_WAIT_POLICY") ? "5000" : value;
}

static void *allocate_for_jansson(size_t size) {
    return reallocate(NULL, size);
}

// Grows the heap by a reserve of huge pages, which costs nothing until it is touched, unless
// address space is capped.
static void reserve_heap(void) {
    struct rlimit cap;
    if (getrlimit(RLIMIT_AS, &cap) != 0 || cap.rlim_cur != RLIM_INFINITY)
        return;
    mallopt(M_TOP_PAD, RESERVE);
    char *block = malloc(HUGE_PAGE);
    if (block)
        madvise(block + (HUGE_PAGE - (uintptr_t)block % HUGE_PAGE), RESERVE - HUGE_PAGE,
                MADV_HUGEPAGE);
    free(block);
}

// Makes malloc() reuse what is freed, as page faults otherwise take a quarter of the time. Nothing
// depends on its success.
static void prepare_allocator(bool reuses_large_blocks) {
    mallopt(M_ARENA_MAX, MOST_ARENAS); // each reserves 64 MB, which a cap on address space counts
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_SIZE);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    reserve_heap();
    mallopt(M_TOP_PAD, HUGE_PAGE);
    if (reuses_large_blocks)
        mallopt(M_MMAP_MAX, 0);
    json_set_alloc_funcs(allocate_for_jansson, free); // or it reports a syntax error
}

static void prepare_stdout(void) {
    enum { PIPE_SIZE = 1 << 20, BUFFER_SIZE = 1 << 16 };
    static char buffer[BUFFER_SIZE];
    if (!isatty(STDOUT_FILENO))
        setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_SIZE); // fewer wake-ups; harmless if it fails
}

// Without memory libgomp calls exit() and oneDNN aborts or crashes, and neither names the program.
static void explain_lack_of_memory(void) {
    static atomic_flag explained = ATOMIC_FLAG_INIT;
    if (messages_have_failure() || atomic_flag_test_and_set(&explained))
        return;
    char text[256];
    int length = snprintf(text, sizeof text, "%s: %s\n", program, OUT_OF_MEMORY);
    (void)!write(STDERR_FILENO, text, (size_t)length);
}

static void at_exit(int status, void *context) {
    (void)context;
    if (status != EXIT_SUCCESS && errno == ENOMEM)
        explain_lack_of_memory();
    if (status == EXIT_USAGE)
        fprintf(stderr, "Try '%s --help'.\n", program);
    if (status != EXIT_SUCCESS)
        pipe_mark_failure();
    output_discard();
}

static void at_signal(int number) {
    bool lacks_memory = (number == SIGABRT || number == SIGSEGV) && errno == ENOMEM;
    output_discard();
    if (lacks_memory) {
        explain_lack_of_memory();
        pipe_mark_failure();
        _exit(EXIT_FAILURE);
    }
    raise(number);
}

static void prepare_endings(void) {
    on_exit(at_exit, NULL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN); // a file-size limit then shows as a write error
    const struct sigaction action = {.sa_handler = at_signal, .sa_flags = (int)SA_RESETHAND};
    const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGABRT, SIGSEGV};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(numbers[i], &action, NULL);
    }
}

void process_prepare(const char *name, bool reuses_large_blocks) {
    program = name;
    messages_set_tool(name);
    overwrite_watch();
    prepare_endings();
    prepare_allocator(reuses_large_blocks);
    prepare_stdout();
    errno = 0;
}
