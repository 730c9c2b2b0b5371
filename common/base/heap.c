#include "base/heap.h"

#include <limits.h>
#include <malloc.h>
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
