// Asking for memory ahead of its use, where a large design does not fit the cache.
#ifndef FABVEIL_BASE_PREFETCH_H
#define FABVEIL_BASE_PREFETCH_H

#include <stddef.h>

enum { CACHE_LINE = 64 };

static inline void prefetch_bytes(const void *start, size_t size) {
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch((const char *)start + offset);
    __builtin_prefetch((const char *)start + size - 1);
}

#endif
