#define STB_DS_IMPLEMENTATION
#include "base/memory.h"

#include <malloc.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum { ARENA_BLOCK_SIZE = 1 << 16, FEW_ITEMS = 12, SMALL_ITEM_SIZE = 64 };

// All of its pages, for realloc() could not move a mapping that has been split in two.
static void ask_for_huge_pages(void *block) {
    size_t offset = (uintptr_t)block % (size_t)getpagesize();
    madvise((char *)block - offset, offset + malloc_usable_size(block), MADV_HUGEPAGE);
}

static void *checked(void *memory, size_t size) {
    if (!memory)
        fail(OUT_OF_MEMORY);
    if (size >= LARGE_BLOCK_SIZE)
        ask_for_huge_pages(memory);
    return memory;
}

void *allocate(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size ? size : 1), count * size);
}

void *reallocate(void *memory, size_t size) {
    return checked(realloc(memory, size ? size : 1), size);
}

void copy_bytes(void *to, const void *from, size_t size) {
    enum { COPIED_ALONE = 1 << 20, BLOCK = 1 << 16 };
    if (size <= COPIED_ALONE) {
        if (size > 0)
            memcpy(to, from, size);
        return;
    }
#pragma omp parallel for
    for (size_t first = 0; first < size; first += BLOCK)
        memcpy((char *)to + first, (const char *)from + first, MIN(BLOCK, size - first));
}

void sort_items(void *items, size_t count, size_t size,
                int (*compare)(const void *, const void *)) {
    if (count > FEW_ITEMS || size > SMALL_ITEM_SIZE) {
        if (count > 1)
            qsort(items, count, size, compare);
        return;
    }
    // Most lists are a handful of items, for which qsort() takes longer to start than to sort.
    char *first = items, held[SMALL_ITEM_SIZE];
    for (size_t i = 1; i < count; i++) {
        char *item = first + i * size, *place = item;
        while (place > first && compare(place - size, item) > 0)
            place -= size;
        if (place == item)
            continue;
        memcpy(held, item, size);
        memmove(place + size, place, (size_t)(item - place));
        memcpy(place, held, size);
    }
}

int compare_texts(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
    if (size && count > ARENA_BLOCK_SIZE / 4 / size) {
        char *block = allocate(count, size);
        arrput(arena->blocks, block);
        return block;
    }
    size_t alignment = alignof(max_align_t);
    size_t bytes = (count * size + alignment - 1) / alignment * alignment;
    if (!arena->next || bytes > arena->room) {
        arena->next = allocate(ARENA_BLOCK_SIZE, 1);
        arena->room = ARENA_BLOCK_SIZE;
        arrput(arena->blocks, arena->next);
    }
    void *memory = arena->next;
    arena->next += bytes;
    arena->room -= bytes;
    return memory;
}

char *arena_text(Arena *arena, const char *text, size_t length) {
    char *copy = ARENA_NEW(arena, char, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_copy(Arena *arena, const char *text) {
    return arena_text(arena, text, strlen(text));
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = ARENA_NEW(arena, char, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(Arena *arena) {
    for (size_t i = 0; i < arrlenu(arena->blocks); i++)
        free(arena->blocks[i]);
    arrfree(arena->blocks);
    *arena = (Arena){0};
}
