#include "split/match/ordering.h"

#include "base/array.h"

static void join(Ordering *ordering, int32_t a, int32_t b) {
    ordering->next[a] = b;
    ordering->previous[b] = a;
}

// Labels the `count` items between `start` and `end` evenly.
static void spread(Ordering *ordering, int32_t start, int32_t end, int64_t count) {
    int64_t step = (ordering->labels[end] - ordering->labels[start]) / (count + 1);
    for (int32_t item = start; ordering->next[item] != end; item = ordering->next[item])
        ordering->labels[ordering->next[item]] = ordering->labels[item] + step;
}

// Dietz and Sleator's rule: taking in neighbours until the gap exceeds the square of the items in
// it costs a logarithm for each item, in the long run.
static void relabel(Ordering *ordering, int32_t start, int32_t end, int64_t count) {
    const int32_t head = ordering->count, tail = head + 1;
    for (; ordering->labels[end] - ordering->labels[start] <= (count + 1) * (count + 1); count++) {
        if (end == tail) {
            spread(ordering, head, tail, ordering->count);
            return;
        }
        end = ordering->next[end];
    }
    spread(ordering, start, end, count);
}

Ordering ordering_new(const int32_t *items, int32_t count) {
    Ordering ordering = {count, NEW(int32_t, count + 2), NEW(int32_t, count + 2),
                         NEW(int64_t, count + 2)};
    const int32_t head = count, tail = head + 1;
    for (int32_t i = 0; i <= count; i++)
        join(&ordering, i > 0 ? items[i - 1] : head, i < count ? items[i] : tail);
    ordering.labels[tail] = INT64_MAX;
    spread(&ordering, head, tail, count);
    return ordering;
}

void ordering_free(Ordering *ordering) {
    free(ordering->previous);
    free(ordering->next);
    free(ordering->labels);
}

typedef struct {
    int64_t label;
    int32_t item;
} Labelled;

static int by_label(const void *a, const void *b) {
    return COMPARE(((const Labelled *)a)->label, ((const Labelled *)b)->label);
}

void ordering_move(Ordering *ordering, const int32_t *items, int32_t anchor, bool after) {
    Labelled *moving = NULL;
    foreach (item, items) {
        join(ordering, ordering->previous[*item], ordering->next[*item]);
        arrput(moving, ((Labelled){ordering->labels[*item], *item}));
    }
    SORT(moving, by_label);
    int32_t start = after ? anchor : ordering->previous[anchor];
    int32_t end = ordering->next[start], last = start;
    foreach (one, moving) {
        join(ordering, last, one->item);
        last = one->item;
    }
    join(ordering, last, end);
    relabel(ordering, start, end, LENGTH(moving));
    arrfree(moving);
}
