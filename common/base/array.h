// Shorthands for stb_ds arrays.
#ifndef FABVEIL_BASE_ARRAY_H
#define FABVEIL_BASE_ARRAY_H

#include "base/memory.h"

// Empties an array and keeps its memory.
#define CLEAR(array) ((array) ? (void)(stbds_header(array)->length = 0) : (void)0)

// Declares `item` as a pointer to each of `count` items from `items[first]` on.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH_OF(item, items, first, count)                          \
    for (__typeof__(&*(items)) item = (count) ? (items) + (first) : NULL, \
                               item##_end = item ? item + (count) : NULL; \
         item != item##_end; item++)
// NOLINTEND(bugprone-macro-parentheses)

// The array must not grow meanwhile.
#define EACH(item, array) EACH_OF(item, array, 0, arrlen(array))

#endif
