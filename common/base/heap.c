#include "base/heap.h"

#include <limits.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"

enum { HUGE_PAGE = 2 << 20, RESERVE = 256 << 20, MOST_ARENAS = 4 };

void heap_prepare(void) {
    mallopt(M_ARENA_MAX, MOST_ARENAS); // each reserves 64 MB, which a cap on address space counts
    mallopt(M_MMAP_THRESHOLD, HEAP_LARGE_BLOCK);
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

// All of its pages, for realloc() could not move a mapping that has been split in two.
void heap_ask_for_huge_pages(void *block) {
    size_t offset = (uintptr_t)block % (size_t)getpagesize();
    madvise((char *)block - offset, offset + malloc_usable_size(block), MADV_HUGEPAGE);
}
