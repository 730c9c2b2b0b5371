#include "base/input.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/random.h"
#include "child.h"
#include "unit.h"

// The files are made by the formats' own tools. a.def spans several of the reader's blocks, and
// the padding of small.tar puts its checksum well past its last member.
static const char MAKE_FILES[] =
    "seq 50000 > a.def && seq 400 > small.def && echo other > b.lef && : > empty &&"
    "for tool in gzip bzip2 xz zstd; do"
    "  $tool -1 < a.def > a.$tool && $tool -1 < small.def > small.$tool &&"
    "  $tool -1 < empty > empty.$tool && cat small.$tool small.$tool > twice.$tool &&"
    "  tar cb 512 --mtime=@0 --owner=:0 --group=:0 small.def | $tool -1 > small.tar.$tool || exit "
    "1;"
    "done &&"
    "cat small.def small.def > twice.def && cp a.def 'odd!name' && cp a.gzip a.def.gz &&"
    "cp a.def µ.def &&"
    "mkdir old.def && cp b.lef old.def/notes && cp b.lef ._a.def &&"
    "tar cf a.tar ./b.lef ./._a.def ./old.def ./a.def && gzip -1 < a.tar > a.tgz &&"
    "zip -q1 a.zip b.lef a.def && zip -q small.zip small.def && tar cf one.tar b.lef &&"
    "tar cf two.tar a.def small.def && tar cf nested.tar b.lef a.def.gz a.zstd &&"
    "/usr/bin/python3 -X utf8 -m zipfile -c utf8.zip b.lef µ.def &&"
    "head -c 100000 a.tar > cut.tar && truncate -s 4G huge";

static int make_files(void **state) {
    return scratch_folder_enter(state) || system(MAKE_FILES);
}

// Read without the code under test.
static Input raw_bytes(const char *path) {
    enum { CAPACITY = 1 << 20 };
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    Input input = {path, NEW(char, CAPACITY), 0};
    input.size = fread(input.bytes, 1, CAPACITY - 1, file);
    fclose(file);
    return input;
}

static bool reads_as(const char *path, const char *plain_path) {
    Input input = input_read(path, ".def"), plain = raw_bytes(plain_path);
    bool same = input.size == plain.size && memcmp(input.bytes, plain.bytes, plain.size + 1) == 0;
    input_free(&input);
    input_free(&plain);
    return same;
}

static void read_path(const void *path) {
    Input input = input_read(path, ".def");
    input_free(&input);
}

TEST(compression_is_found_whatever_the_name) {
    const char *paths[] = {"a.def", "a.gzip", "a.bzip2", "a.xz", "a.zstd", "odd!name"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_true(reads_as(paths[i], "a.def"));
}

TEST(joined_compressed_files_are_read_to_the_end) {
    const char *paths[] = {"twice.gzip", "twice.bzip2", "twice.xz", "twice.zstd"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_true(reads_as(paths[i], "twice.def"));
}

TEST(a_damaged_second_gzip_member_is_noticed) {
    assert_int_equal(system("{ cat small.gzip; head -c 99 /dev/zero; } > padded.gzip &&"
                            "{ cat small.gzip; printf X; tail -c +2 small.gzip; } > spoilt.gzip"),
                     0);
    assert_true(reads_as("padded.gzip", "small.def"));
    assert_child_fails(read_path, "spoilt.gzip", 1, "the gzip data is damaged");
}

TEST(empty_files_are_empty) {
    const char *paths[] = {"empty", "empty.gzip", "empty.bzip2", "empty.xz", "empty.zstd"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_true(reads_as(paths[i], "empty"));
}

TEST(a_member_is_chosen_by_its_extension) {
    assert_true(reads_as("a.tar", "a.def"));
    assert_true(reads_as("a.tgz", "a.def"));
    assert_true(reads_as("a.zip", "a.def"));
    assert_true(reads_as("utf8.zip", "a.def"));
    assert_true(reads_as("one.tar", "b.lef"));
    assert_child_fails(read_path, "two.tar", 1, "has 2 .def files; name one member");
}

TEST(a_member_is_chosen_by_its_name) {
    assert_true(reads_as("two.tar!small.def", "small.def"));
    assert_true(reads_as("a.tgz!b.lef", "b.lef"));
    assert_true(reads_as("a.tgz!./b.lef", "b.lef"));
    assert_true(reads_as("a.zip!b.lef", "b.lef"));
    assert_child_fails(read_path, "a.zip!c.def", 1, "has no member 'c.def'");
}

TEST(a_member_may_be_compressed) {
    assert_true(reads_as("nested.tar", "a.def"));
    assert_true(reads_as("nested.tar!a.zstd", "a.def"));
}

TEST(a_dash_is_stdin) {
    assert_non_null(freopen("a.xz", "rb", stdin));
    assert_true(reads_as("-", "a.def"));
}

TEST(unreadable_files_are_named) {
    assert_child_fails(read_path, "absent", 1, "absent: No such file");
    assert_child_fails(read_path, "old.def", 1, "old.def: Is a directory");
    assert_child_fails(read_path, "huge", 1, "huge: holds more than the limit");
    assert_child_fails(read_path, "cut.tar", 1, "cut short");
}

enum { STATUS_MISREAD = 3, MAGIC_SIZE = 14, TRIALS = 24 };

static const char *const PACKED[] = {
    "small.gzip",     "small.bzip2",     "small.xz",     "small.zstd",     "small.zip",
    "small.tar.gzip", "small.tar.bzip2", "small.tar.xz", "small.tar.zstd",
};

static void read_damaged(const void *plain_path) {
    exit(reads_as("damaged", plain_path) ? EXIT_SUCCESS : STATUS_MISREAD);
}

// Returns whether the file was refused. If it was not, the damage must have been harmless.
static bool is_refused(const Input *packed, size_t size, size_t place) {
    FILE *file = fopen("damaged", "wb");
    fwrite(packed->bytes, 1, size, file);
    fclose(file);
    ChildOutcome outcome = child_run(read_damaged, "small.def");
    if (outcome.status > 1)
        print_error("%s, byte %zu of %zu\n", packed->name, place, packed->size);
    assert_in_range(outcome.status, 0, 1);
    return strstr(outcome.message, "damaged: ") != NULL;
}

// A file without its magic number is a plain one, so the damage comes after that.
static void damage_each_format(bool cut) {
    Random random = random_from_seed(1);
    for (size_t i = 0; i < COUNT_OF(PACKED); i++) {
        Input packed = raw_bytes(PACKED[i]);
        int refused = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            size_t place = MAGIC_SIZE + random_below(&random, packed.size - MAGIC_SIZE);
            int flip = cut ? 0 : 1 << random_below(&random, 8);
            packed.bytes[place] ^= flip;
            refused += is_refused(&packed, cut ? place : packed.size, place);
            packed.bytes[place] ^= flip;
        }
        assert_true(refused > TRIALS / 2);
        input_free(&packed);
    }
}

TEST(a_cut_file_is_never_misread) {
    damage_each_format(true);
}

TEST(a_flipped_bit_is_never_misread) {
    damage_each_format(false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compression_is_found_whatever_the_name),
        cmocka_unit_test(joined_compressed_files_are_read_to_the_end),
        cmocka_unit_test(a_damaged_second_gzip_member_is_noticed),
        cmocka_unit_test(empty_files_are_empty),
        cmocka_unit_test(a_member_is_chosen_by_its_extension),
        cmocka_unit_test(a_member_is_chosen_by_its_name),
        cmocka_unit_test(a_member_may_be_compressed),
        cmocka_unit_test(a_dash_is_stdin),
        cmocka_unit_test(unreadable_files_are_named),
        cmocka_unit_test(a_cut_file_is_never_misread),
        cmocka_unit_test(a_flipped_bit_is_never_misread),
    };
    return cmocka_run_group_tests(tests, make_files, scratch_folder_leave);
}
