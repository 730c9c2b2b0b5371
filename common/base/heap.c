#include "base/heap.h"

#include <limits.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>

#include "base/memory.h"

enum { HUGE_PAGE = 2 << 20, LARGEST_BLOCK = 32 << 20, RESERVE = 256 << 20 };

void heap_prepare(void) {
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    // Grows the heap by the reserve, which costs nothing until it is touched.
    mallopt(M_TOP_PAD, RESERVE);
    char *block = reallocate(NULL, HUGE_PAGE);
    mallopt(M_TOP_PAD, HUGE_PAGE);
    madvise(block + (HUGE_PAGE - (uintptr_t)block % HUGE_PAGE), RESERVE - HUGE_PAGE, MADV_HUGEPAGE);
    free(block);
}

void heap_reuse_large_blocks(void) {
    static atomic_flag done = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&done))
        mallopt(M_MMAP_MAX, 0);
}
