// Splitting again one layer lower must give what splitting there at once gives.
#include "unit.h"

#include "split/cut/extract.h"
#include "split/cut/resplit.h"
#include "split/design/design_check.h"

static void split_example(int32_t split, Design *design, AnswerKey *key) {
    Technology technology = {.split = split};
    lef_read(&technology.lef, (const char *[]){"examples/library/demo.lef"}, 1);
    Input input = input_read("examples/designs/uart.def.gz", ".def");
    Def def;
    def_read(&def, &input, &technology.lef);
    design_extract(&technology, &def, input.name, design, key);
    def_free(&def);
    input_free(&input);
    lef_free(&technology.lef);
}

static void assert_same_fragments(const Design *a, const Design *b) {
    assert_int_equal(LENGTH(a->fragments), LENGTH(b->fragments));
    assert_int_equal(LENGTH(a->virtual_pins), LENGTH(b->virtual_pins));
    for (int32_t i = 0; i < LENGTH(a->fragments); i++) {
        assert_int_equal(a->fragments[i].kind, b->fragments[i].kind);
        assert_memory_equal(&a->fragments[i].pins, &b->fragments[i].pins, 5 * sizeof(Span));
    }
    for (int32_t i = 0; i < LENGTH(a->virtual_pins); i++)
        assert_memory_equal(&a->virtual_pins[i].pad, &b->virtual_pins[i].pad, sizeof(Rect));
}

// What the lower key says must be true, and it must know some sinks' sources but not all.
static void assert_partial_truth(const Design *lower, const AnswerKey *key,
                                 const AnswerKey *truth) {
    int32_t *true_nets = NEW(int32_t, arrlenu(key->fragments)), known = 0, unknown = 0;
    for (int32_t i = 0; i < LENGTH(key->fragments); i++) {
        FragmentKey found = key->fragments[i], real = truth->fragments[i];
        if (!true_nets[found.net])
            true_nets[found.net] = real.net + 1;
        assert_int_equal(true_nets[found.net], real.net + 1);
        assert_true(found.source == NONE || found.source == real.source);
        if (lower->fragments[i].kind == FRAGMENT_SINK)
            ++*(found.source == NONE ? &unknown : &known);
    }
    assert_true(known > 20 && unknown > 20);
    free(true_nets);
}

TEST(splitting_lower_equals_splitting_low) {
    for (int32_t split = 1; split <= 2; split++) {
        Design upper, lower, direct;
        AnswerKey upper_key, key, truth;
        split_example(split, &upper, &upper_key);
        split_example(split - 1, &direct, &truth);
        design_split_lower(&upper, &lower, &key);
        design_free(&upper);
        assert_null(design_invalid_row(&lower).list);
        assert_null(answer_key_invalid_row(&lower, &key).list);
        assert_same_fragments(&lower, &direct);
        assert_partial_truth(&lower, &key, &truth);
        design_free(&lower);
        design_free(&direct);
        answer_key_free(&upper_key);
        answer_key_free(&key);
        answer_key_free(&truth);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(splitting_lower_equals_splitting_low)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
