// Allocation that cannot return NULL, growable arrays and hash maps (stb_ds), and arenas.
#ifndef FABVEIL_BASE_MEMORY_H
#define FABVEIL_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/error.h"

enum { LARGE_BLOCK_SIZE = 32 << 20 }; // and above: mapped by itself, on huge pages

// Zeroed memory for `count` items; release it with free().
void *allocate(size_t count, size_t size) __attribute__((malloc, returns_nonnull));
void *reallocate(void *memory, size_t size) __attribute__((returns_nonnull));

// memcpy() on all threads, which also share the page faults of new memory. `size` may be 0.
void copy_bytes(void *to, const void *from, size_t size);

#define NEW(Type, count) ((Type *)allocate(count, sizeof(Type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define STBDS_REALLOC(context, memory, size) reallocate(memory, size)
#define STBDS_FREE(context, memory) free(memory)
#define typeof __typeof__ // stb_ds spells it the GNU way
#include <stb_ds.h>

// The length of an stb_ds array whose items are numbered with int32_t.
#define LENGTH(array) ((int32_t)arrlen(array))

// qsort() that accepts an empty stb_ds array, which is NULL.
void sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
int compare_texts(const void *a, const void *b); // for arrays of strings
#define SORT(array, compare) sort_items(array, arrlenu(array), sizeof *(array), compare)
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

// Many small allocations with one lifetime. A zeroed Arena is empty. Not for two threads at once.
typedef struct {
    char **blocks;
    char *next;
    size_t room;
} Arena;

// Zeroed memory, aligned for any type.
void *arena_allocate(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))

// A NUL-terminated copy of `length` bytes, of a whole text, or of what printf() would print.
char *arena_text(Arena *arena, const char *text, size_t length);
char *arena_copy(Arena *arena, const char *text);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
void arena_free(Arena *arena);

#endif
