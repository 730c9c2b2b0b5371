#include "base/array.h"
#include "split/design/choice.h"
#include "unit.h"

enum { SINK, OTHER_SINK, NEAR, FAR, THIRD, FRAGMENTS };

#define LIST(...) list_of((Connection[]){__VA_ARGS__}, COUNT_OF(((Connection[]){__VA_ARGS__})))

static Connection *list_of(const Connection *items, size_t count) {
    Connection *list = NULL;
    APPEND(list, items, count);
    return list;
}

// Frees both.
static void assert_same(Connection *found, Connection *expected) {
    assert_int_equal(LENGTH(found), LENGTH(expected));
    assert_memory_equal(found, expected, arrlenu(found) * sizeof *found);
    arrfree(found);
    arrfree(expected);
}

TEST(a_mixture_ranks_the_sources_of_either_by_their_weighted_mean) {
    Connection *mixed = LIST({SINK, NEAR, 0.5F}, {SINK, FAR, 0.25F}, {OTHER_SINK, FAR, 0.5F});
    candidates_mix(&mixed, LIST({SINK, FAR, 0.75F}, {SINK, THIRD, 0.25F}), 0.75F, FRAGMENTS);
    assert_same(mixed, LIST({SINK, FAR, 0.625F}, {SINK, THIRD, 0.1875F}, {SINK, NEAR, 0.125F},
                            {OTHER_SINK, FAR, 0.125F}));
}

TEST(keeping_the_likeliest_leaves_earlier_sinks_alone) {
    Connection *list = LIST({SINK, NEAR, 0.125F}, {OTHER_SINK, NEAR, 0.125F},
                            {OTHER_SINK, FAR, 0.25F}, {OTHER_SINK, THIRD, 0.5F});
    candidates_keep_likeliest(&list, 1, 2);
    assert_same(list,
                LIST({SINK, NEAR, 0.125F}, {OTHER_SINK, THIRD, 0.5F}, {OTHER_SINK, FAR, 0.25F}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mixture_ranks_the_sources_of_either_by_their_weighted_mean),
        cmocka_unit_test(keeping_the_likeliest_leaves_earlier_sinks_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
