#include "base/array.h"
#include "split/model/specialists.h"
#include "unit.h"

enum { SINK, OTHER_SINK, NEAR, FAR, THIRD, FRAGMENTS };

#define LIST(...) list_of((Connection[]){__VA_ARGS__}, COUNT_OF(((Connection[]){__VA_ARGS__})))

static Connection *list_of(const Connection *items, size_t count) {
    Connection *list = NULL;
    APPEND(list, items, count);
    return list;
}

TEST(a_blend_ranks_the_sources_of_either_by_their_mean) {
    Connection *general = LIST({SINK, NEAR, 0.5F}, {SINK, FAR, 0.25F}, {OTHER_SINK, FAR, 0.5F}),
               *special = LIST({SINK, FAR, 0.75F}, {SINK, THIRD, 0.25F}),
               *expected = LIST({SINK, FAR, 0.5F}, {SINK, NEAR, 0.25F}, {SINK, THIRD, 0.125F},
                                {OTHER_SINK, FAR, 0.25F}),
               *blend = specialist_blend(general, special, FRAGMENTS);
    assert_int_equal(LENGTH(blend), LENGTH(expected));
    assert_memory_equal(blend, expected, arrlenu(blend) * sizeof *blend);
    arrfree(blend);
    arrfree(expected);
    arrfree(special);
    arrfree(general);
}

// Frees `special`.
static bool is_credible(Connection *special) {
    Connection *general =
        LIST({SINK, NEAR, 0.5F}, {SINK, FAR, 0.48F}, {SINK, THIRD, 0.02F}, {OTHER_SINK, FAR, 0.9F});
    bool answer = specialist_is_credible(general, special, FRAGMENTS);
    arrfree(special);
    arrfree(general);
    return answer;
}

TEST(a_specialist_may_differ_only_where_the_general_model_doubts) {
    assert_true(is_credible(LIST({SINK, FAR, 1}, {OTHER_SINK, FAR, 1})));
    assert_false(is_credible(LIST({SINK, THIRD, 1}, {SINK, NEAR, 0}, {OTHER_SINK, FAR, 1})));
    assert_false(is_credible(LIST({SINK, NEAR, 1})));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blend_ranks_the_sources_of_either_by_their_mean),
        cmocka_unit_test(a_specialist_may_differ_only_where_the_general_model_doubts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
