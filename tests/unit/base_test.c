// Arenas, random numbers, messages and output files.
#include <glob.h>
#include <math.h>
#include <signal.h>
#include <stdalign.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/output.h"
#include "base/provenance.h"
#include "base/random.h"
#include "child.h"
#include "cli/process.h"
#include "unit.h"

TEST(arena_pieces_are_zeroed_aligned_and_apart) {
    enum { PIECES = 250 };
    Random random = random_from_seed(1);
    Arena arena = {0};
    uint8_t *pieces[PIECES];
    size_t sizes[PIECES];
    for (int i = 0; i < PIECES; i++) {
        sizes[i] = random_below(&random, 1U << random_below(&random, 18));
        pieces[i] = ARENA_NEW(&arena, uint8_t, sizes[i]);
        assert_int_equal((uintptr_t)pieces[i] % alignof(max_align_t), 0);
        for (size_t j = 0; j < sizes[i]; j++)
            pieces[i][j] += i + 1;
    }
    for (int i = 0; i < PIECES; i++)
        for (size_t j = 0; j < sizes[i]; j++)
            assert_int_equal(pieces[i][j], i + 1);
    arena_free(&arena);
}

TEST(arena_texts_are_terminated) {
    Arena arena = {0};
    assert_string_equal(arena_text(&arena, "metal3", 5), "metal");
    assert_string_equal(arena_text(&arena, NULL, 0), "");
    assert_string_equal(arena_format(&arena, "%s%d", "via", 12), "via12");
    assert_int_equal(strlen(arena_format(&arena, "%100000d", 1)), 100000);
    arena_free(&arena);
}

static void allocate_overflowing_size(const void *count) {
    Arena arena = {0};
    arena_allocate(&arena, *(const size_t *)count, 16);
}

TEST(a_size_that_overflows_is_refused) {
    assert_child_fails(allocate_overflowing_size, &(size_t){SIZE_MAX / 16 + 2}, 1, "out of memory");
}

TEST(random_bits_are_splitmix64) {
    Random random = {0};
    assert_int_equal(random_bits(&random), 0xe220a8397b1dcdafU);
    assert_int_equal(random_bits(&random), 0x6e789e6aa1b965f4U);
}

TEST(a_secret_gives_the_start_of_its_sha256) { // the example of FIPS 180
    assert_int_equal(random_from_secret("abc", 3).key, 0xba7816bf8f01cfeaU);
}

static int compare_bits(const void *a, const void *b) {
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

TEST(forks_ignore_draws_and_do_not_overlap) {
    Random drawn = random_from_seed(7);
    random_bits(&drawn);
    assert_int_equal(random_fork(drawn, 3).key, random_fork(random_from_seed(7), 3).key);
    assert_int_not_equal(random_fork_named(drawn, "ab").key, random_fork_named(drawn, "ba").key);

    uint64_t *draws = NULL;
    for (int i = 0; i < 32 * 32; i++) {
        Random fork = random_fork(random_from_seed(i / 32), i % 32);
        for (int j = 0; j < 16; j++)
            arrput(draws, random_bits(&fork));
    }
    SORT(draws, compare_bits);
    for (int i = 1; i < LENGTH(draws); i++)
        assert_int_not_equal(draws[i - 1], draws[i]);
    arrfree(draws);
}

// Each tolerance is about five standard errors.
TEST(distributions_have_their_moments) {
    enum { DRAWS = 100000 };
    Random random = random_from_seed(2);
    double uniform_sum = 0, normal_sum = 0, normal_squares = 0, within_one = 0;
    for (int i = 0; i < DRAWS; i++) {
        double uniform = random_uniform(&random), normal = random_normal(&random);
        assert_true(uniform >= 0 && uniform < 1);
        uniform_sum += uniform;
        normal_sum += normal;
        normal_squares += normal * normal;
        within_one += fabs(normal) < 1;
    }
    assert_true(fabs(uniform_sum / DRAWS - 0.5) < 0.005);
    assert_true(fabs(normal_sum / DRAWS) < 0.016);
    assert_true(fabs(normal_squares / DRAWS - 1) < 0.023);
    assert_true(fabs(within_one / DRAWS - 0.6827) < 0.008);
}

TEST(every_permutation_is_as_likely) {
    Random random = random_from_seed(3);
    int counts[3][3] = {{0}};
    for (int i = 0; i < 60000; i++) {
        int32_t order[3];
        random_permutation(&random, order, 3);
        assert_int_equal(1 << order[0] | 1 << order[1] | 1 << order[2], 7);
        counts[order[0]][order[1]]++;
    }
    for (int first = 0; first < 3; first++)
        for (int step = 1; step < 3; step++)
            assert_in_range(counts[first][(first + step) % 3], 9500, 10500);
}

TEST(input_checksums_are_crc32_in_sorted_order) {
    provenance_add_input("123456789", 9);
    provenance_add_input("", 0);
    assert_string_equal(provenance()->inputs[0], "00000000:0");
    assert_string_equal(provenance()->inputs[1], "cbf43926:9");
}

static void fail_quoting(const void *text) {
    messages_set_tool("tool");
    fail_at("a.def", 12, "found '%s'", (const char *)text);
}

TEST(messages_name_the_place_and_hold_no_control_characters) {
    assert_child_fails(fail_quoting, "\033[2J\n", 1, "tool: a.def:12: found '?[2J?'\n");
}

static void write_output(const void *path) {
    fputs("old", output_open(path));
    output_commit();
}

static void assert_untouched(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_size, strlen("old"));
    glob_t found;
    assert_int_equal(glob("*.??????", 0, NULL, &found), GLOB_NOMATCH);
}

static void fill_the_disk_beside(const void *path) {
    process_prepare("tool", false);
    fputs("newer", output_open("/dev/full"));
    fputs("newer", output_open(path));
    output_commit();
}

static void be_interrupted(const void *path) {
    process_prepare("tool", false);
    fputs("newer", output_open(path));
    raise(SIGTERM);
}

static void open_twice(const void *other_name) {
    process_prepare("tool", false);
    output_open("twice");
    output_open(other_name);
}

TEST(failed_output_leaves_files_as_they_were) {
    write_output("kept");
    assert_child_fails(fill_the_disk_beside, "kept", 1, "cannot write /dev/full: No space");
    assert_untouched("kept");
    assert_int_equal(child_run(be_interrupted, "kept").status, 128 + SIGTERM);
    assert_untouched("kept");
    assert_child_fails(write_output, "absent/file", 1, "cannot write absent/file: No such");
    assert_child_fails(open_twice, "twice", 2, "named for two outputs");
    assert_child_fails(open_twice, "./twice", 2, "named for two outputs");
    assert_untouched("kept");
}

TEST(output_keeps_links_and_permissions) {
    write_output("target");
    assert_int_equal(chmod("target", 0640) | truncate("target", 0) | symlink("target", "link"), 0);
    write_output("link");
    assert_untouched("target");
    struct stat status;
    assert_int_equal(stat("target", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arena_pieces_are_zeroed_aligned_and_apart),
        cmocka_unit_test(arena_texts_are_terminated),
        cmocka_unit_test(a_size_that_overflows_is_refused),
        cmocka_unit_test(random_bits_are_splitmix64),
        cmocka_unit_test(a_secret_gives_the_start_of_its_sha256),
        cmocka_unit_test(forks_ignore_draws_and_do_not_overlap),
        cmocka_unit_test(distributions_have_their_moments),
        cmocka_unit_test(every_permutation_is_as_likely),
        cmocka_unit_test(input_checksums_are_crc32_in_sorted_order),
        cmocka_unit_test(messages_name_the_place_and_hold_no_control_characters),
        cmocka_unit_test(failed_output_leaves_files_as_they_were),
        cmocka_unit_test(output_keeps_links_and_permissions),
    };
    return cmocka_run_group_tests(tests, scratch_folder_enter, scratch_folder_leave);
}
