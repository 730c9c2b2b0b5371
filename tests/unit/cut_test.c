// A file cut at any byte is refused, or gives what the whole file gives.
#include <stdio.h>
#include <string.h>

#include "base/embed.h"
#include "child.h"
#include "eda/gds/gds_write.h"
#include "split/cut/extract.h"
#include "split/design/design_stream.h"
#include "unit.h"

EMBED(lef_text, "tests/fixtures/forms/forms.lef");
EMBED(def_text, "tests/fixtures/forms/forms.def");
EMBED(liberty_text, "tests/fixtures/forms/forms.lib");

static void save(const char *path, const char *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fwrite(bytes, 1, size, file);
    fclose(file);
}

static void split_files(const void *result) {
    Technology technology = {0};
    lef_read(&technology.lef, (const char *[]){"lef"}, 1);
    liberty_read(&technology.liberty, (const char *[]){"lib"}, 1);
    technology.split = split_layer_named(&technology.lef, "2");
    Input input = input_read("def", ".def");
    Def def;
    Design design;
    AnswerKey key;
    def_read(&def, &input, &technology.lef);
    design_extract(&technology, &def, "def", &design, &key);
    Writer *writer = writer_open_unframed(result);
    design_write(writer, &design);
    answer_key_write(writer, &key);
    writer_close_unframed(writer);
    _Exit(EXIT_SUCCESS);
}

static void assert_same_files(const char *a, const char *b) {
    Input first = input_read(a, ""), second = input_read(b, "");
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.bytes, second.bytes, first.size);
    input_free(&first);
    input_free(&second);
}

// Every eleventh byte, unless EVERY_BYTE is set, as each cut costs a process.
static void cut_everywhere(const char *path, const char *text) {
    save("lef", lef_text, EMBEDDED_SIZE(lef_text));
    save("def", def_text, EMBEDDED_SIZE(def_text));
    save("lib", liberty_text, EMBEDDED_SIZE(liberty_text));
    assert_int_equal(child_run(split_files, "whole").status, 0);
    size_t whole = strlen(text), step = getenv("EVERY_BYTE") ? 1 : 11, refused = 0;
    for (size_t lost = 1; lost <= whole; lost += step) {
        save(path, text, whole - lost);
        ChildOutcome outcome = child_run(split_files, "part");
        assert_in_range(outcome.status, 0, 1);
        assert_true(outcome.status == 0 || *outcome.message);
        refused += outcome.status;
        if (outcome.status == 0)
            assert_same_files("part", "whole");
    }
    assert_true(refused > whole / step * 9 / 10);
}

TEST(a_cut_lef) {
    cut_everywhere("lef", lef_text);
}

TEST(a_cut_def) {
    cut_everywhere("def", def_text);
}

TEST(a_cut_liberty) {
    cut_everywhere("lib", liberty_text);
}

static void parse_gds(const void *context) {
    const Input *input = context;
    gds_parse("gds", input->bytes, input->size);
}

TEST(a_cut_gds) {
    Input whole = {0};
    FILE *file = open_memstream(&whole.bytes, &whole.size);
    gds_begin_library(file, "library", 1e-9);
    gds_begin_structure(file, "cell");
    gds_put_rect(file, 1, 0, (Rect){0, 0, 9, 9});
    gds_end_structure(file);
    gds_end_library(file);
    fclose(file);
    for (Input part = {.bytes = whole.bytes}; part.size < whole.size; part.size++)
        assert_child_fails(parse_gds, &part, 1, "GDSII file");
    input_free(&whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_lef),
        cmocka_unit_test(a_cut_def),
        cmocka_unit_test(a_cut_liberty),
        cmocka_unit_test(a_cut_gds),
    };
    return cmocka_run_group_tests(tests, scratch_folder_enter, scratch_folder_leave);
}
