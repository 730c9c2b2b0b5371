// Shorthands for stb_ds arrays.
#ifndef FABVEIL_BASE_ARRAY_H
#define FABVEIL_BASE_ARRAY_H

#include <string.h>

#include "base/memory.h"

// Items that lie side by side in an array.
typedef struct {
    int32_t first, count;
} Span;

// The items added to `array` since it was `first` long.
#define SPAN_SINCE(array, first) ((Span){first, LENGTH(array) - (first)})

// Empties an array and keeps its memory.
#define CLEAR(array) ((array) ? (void)(stbds_header(array)->length = 0) : (void)0)

// Appends `count` items, or all of another array. They must not lie in `to` itself.
#define APPEND(to, items, count)                                           \
    do {                                                                   \
        size_t count_ = (count);                                           \
        const __typeof__(*(to)) *items_ = (items);                         \
        if (count_)                                                        \
            memcpy(arraddnptr(to, count_), items_, count_ * sizeof *(to)); \
    } while (0)
#define APPEND_ALL(to, array) APPEND(to, array, arrlenu(array))

// Appends `count` arrays to another, in order. Frees them, and the block that points to them.
#define JOIN_LISTS(to, lists, count)                        \
    do {                                                    \
        for (int32_t list_ = 0; list_ < (count); list_++) { \
            APPEND_ALL(to, (lists)[list_]);                 \
            arrfree((lists)[list_]);                        \
        }                                                   \
        free(lists);                                        \
    } while (0)

// foreach (item, array) points `item` to each item in turn; foreach (item, array, span) to those
// of a span. The array must not grow meanwhile.
#define foreach(...) FOURTH_(__VA_ARGS__, FOREACH_IN_SPAN_, FOREACH_IN_ARRAY_, )(__VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOURTH_(a, b, c, d, ...) d
#define FOREACH_IN_ARRAY_(item, array) FOREACH_(item, array, 0, arrlen(array))
#define FOREACH_IN_SPAN_(item, array, span) FOREACH_(item, array, (span).first, (span).count)
#define FOREACH_(item, array, first, count)                               \
    for (__typeof__(&*(array)) item = (count) ? (array) + (first) : NULL, \
                               item##_end = item ? item + (count) : NULL; \
         item != item##_end; item++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
