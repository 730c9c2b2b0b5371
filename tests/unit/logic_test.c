#include "unit.h"

#include "eda/liberty/logic.h"

static const uint64_t A = 0xaa, B = 0xcc, C = 0xf0;

// Variables are told apart by their first letter.
static uint64_t table_of(const char *text) {
    Logic logic;
    assert_true(logic_parse(text, &logic));
    uint64_t values[8];
    for (int32_t i = 0; i < LENGTH(logic.variables); i++)
        values[i] = (uint64_t[]){A, B, C}[*logic.variables[i] - 'A'];
    uint64_t table = logic_evaluate(&logic, values);
    logic_free(&logic);
    return table;
}

TEST(every_spelling_of_each_operator) {
    assert_int_equal(table_of("A&B * C"), A & B & C);
    assert_int_equal(table_of("A B(C)"), A & B & C);
    assert_int_equal(table_of("A|B + C[3]"), A | B | C);
    assert_int_equal(table_of("!A B' !C''"), ~A & ~B & ~C);
    assert_int_equal(table_of("(A 1) + \\\n 0"), A);
}

TEST(not_binds_tightest_then_xor_then_and) {
    assert_int_equal(table_of("A + B C"), A | (B & C));
    assert_int_equal(table_of("A & B ^ C"), A & (B ^ C));
    assert_int_equal(table_of("!A ^ B + (A + C)'"), (~A ^ B) | ~(A | C));
}

TEST(what_is_no_expression_is_refused) {
    const char *const texts[] = {"", "A +", "(A", "A)", "A & & B", "()", "'"};
    Logic logic;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_false(logic_parse(texts[i], &logic));
}

TEST(nesting_works_up_to_the_limit) {
    Arena arena = {0};
    const char *text = "A+B&C^A";
    uint64_t expected = A | (B & (C ^ A));
    for (int depth = 0; depth < 64; depth++) {
        text = arena_format(&arena, "A+B&C^(%s)", text);
        expected = A | (B & (C ^ expected));
    }
    assert_int_equal(table_of(text), expected);
    Logic logic;
    assert_false(logic_parse(arena_format(&arena, "(%s)", text), &logic));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_of_each_operator),
        cmocka_unit_test(not_binds_tightest_then_xor_then_and),
        cmocka_unit_test(what_is_no_expression_is_refused),
        cmocka_unit_test(nesting_works_up_to_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
