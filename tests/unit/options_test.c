#include "cli/options.h"

#include <string.h>

#include "base/provenance.h"
#include "child.h"
#include "unit.h"

// Starts a tool with the blank-separated arguments, and reports what it then knows.
static void start_tool(const void *arguments) {
    bool blind = false;
    int count = 5, method = 0;
    double rate = 0.5;
    uint64_t seed = 1;
    const char *model = NULL, **lefs = NULL;
    const Option options[] = {
        {"blind", .help = "", .flag = &blind},
        {"count", "N", "", .integer = &count, .least = 1, .most = 9},
        {"rate", "X", "", .real = &rate, .least = 0, .most = 1},
        {"method", "NAME", "", .choice = &method, .choices = (const char *[]){"a", "b", NULL}},
        SEED_OPTION(&seed),
        {"model", "FILE", "", .path = &model, .letter = 'm', .required = true},
        {"lef", "FILE", "", .paths = &lefs},
        {0},
    };
    Arena arena = {0};
    char *argv[32] = {"tool"}, *rest = arena_format(&arena, "%s", (const char *)arguments);
    int argc = 1;
    while (rest)
        argv[argc++] = strsep(&rest, " ");
    char **operands =
        tool_start(&(Tool){"tool", "", .operands = "DEF...", .options = options}, argc, argv);
    const char *settings = "";
    for (int i = 0; i < LENGTH(provenance()->settings); i++)
        settings = arena_format(&arena, "%s%s ", settings, provenance()->settings[i]);
    note("%s| %s, %d lef, %s", settings, model, LENGTH(lefs), operands[0]);
}

TEST(history_gets_defaults_but_no_paths_or_threads) {
    assert_string_equal(child_run(start_tool, "-m m --threads 3 x").message,
                        "tool: count=5 rate=0.5 method=a seed=1 | m, 0 lef, x\n");
}

TEST(options_may_follow_operands) {
    const char *arguments = "x --blind --count=9 --rate 1e-3 --method b --lef a --lef b -mm "
                            "--seed 18446744073709551615";
    assert_string_equal(
        child_run(start_tool, arguments).message,
        "tool: blind=true count=9 rate=0.001 method=b seed=18446744073709551615 | m, 2 lef, x\n");
}

TEST(quiet_silences_notes) {
    ChildOutcome outcome = child_run(start_tool, "-q -m m x");
    assert_int_equal(outcome.status, 0);
    assert_string_equal(outcome.message, "");
}

TEST(wrong_usage_names_its_cause) {
    const char *cases[][2] = {
        {"--count 10", "--count is '10'; give a whole number from 1 to 9"},
        {"--count 2.5", "--count is '2.5'"},
        {"--count=", "--count is ''"},
        {"--rate nan", "--rate is 'nan'"},
        {"--seed -1", "--seed is '-1'"},
        {"--seed 18446744073709551616", "--seed is"},
        {"--method c", "give one of a, b"},
        {"--count", "--count needs a value"},
        {"--colour", "unknown option '--colour'"},
        {"-blind", "unknown option '-b'"},
        {"--blind=yes", "--blind takes no value"},
        {"-m a -m b", "--model is given twice"},
        {"x", "--model FILE is missing"},
        {"-m m", "no file is named"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_child_fails(start_tool, cases[i][0], 2, cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(history_gets_defaults_but_no_paths_or_threads),
        cmocka_unit_test(options_may_follow_operands),
        cmocka_unit_test(quiet_silences_notes),
        cmocka_unit_test(wrong_usage_names_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
