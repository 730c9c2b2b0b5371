// A list of the numbers from 0 up to a count, in which any two compare at once and any can move.
#ifndef FABVEIL_SPLIT_MATCH_ORDERING_H
#define FABVEIL_SPLIT_MATCH_ORDERING_H

#include <stdbool.h>
#include <stdint.h>

// The two items from `count` on are the list's head and tail.
typedef struct {
    int32_t count;
    int32_t *previous, *next;
    int64_t *labels; // rise along the list, with gaps
} Ordering;

// `items` is a permutation.
Ordering ordering_new(const int32_t *items, int32_t count);
void ordering_free(Ordering *ordering);

static inline bool ordering_is_before(const Ordering *ordering, int32_t a, int32_t b) {
    return ordering->labels[a] < ordering->labels[b];
}

// Moves `items`, an stb_ds array, to just after or just before `anchor`, which is not one of them.
// They keep their order among themselves.
void ordering_move(Ordering *ordering, const int32_t *items, int32_t anchor, bool after);

#endif
