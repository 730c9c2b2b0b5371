// The extent scan, fields and tables.
#include <msgpack.h>
#include <string.h>

#include "base/random.h"
#include "child.h"
#include "record/extent.h"
#include "record/reader.h"
#include "record/table.h"
#include "unit.h"

// Any tag, with enough zeros among them that long forms get small lengths.
static void fill_with_tags(Random *random, uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = random_below(random, 3) ? random_below(random, 2) : random_below(random, 256);
    bytes[0] = random_below(random, 256);
}

TEST(the_extent_scan_agrees_with_msgpack_c) {
    Random random = random_from_seed(1);
    int whole_by_tag[256] = {0};
    for (int trial = 0; trial < 60000; trial++) {
        uint8_t bytes[96];
        fill_with_tags(&random, bytes, sizeof bytes);
        Extent extent = {0};
        ExtentStatus status = extent_scan(&extent, bytes, sizeof bytes);
        // msgpack-c would reserve memory for every item that a header promises.
        if (status == EXTENT_OVER_LIMIT || extent.items > 1000)
            continue;
        msgpack_unpacked unpacked = {0};
        size_t size = 0;
        int verdict = msgpack_unpack_next(&unpacked, (const char *)bytes, sizeof bytes, &size);
        msgpack_unpacked_destroy(&unpacked);
        assert_int_equal(status == EXTENT_WHOLE, verdict == MSGPACK_UNPACK_SUCCESS);
        assert_int_equal(status == EXTENT_INVALID, verdict == MSGPACK_UNPACK_PARSE_ERROR);
        if (status == EXTENT_WHOLE)
            assert_int_equal(extent.size, size);
        whole_by_tag[bytes[0]] += status == EXTENT_WHOLE;
    }
    for (int tag = 0; tag < 256; tag++)
        assert_int_equal(whole_by_tag[tag] > 0, tag != 0xc1);
}

TEST(the_extent_scan_resumes_at_any_byte) {
    Random random = random_from_seed(2);
    for (int trial = 0; trial < 20000; trial++) {
        uint8_t bytes[96];
        fill_with_tags(&random, bytes, sizeof bytes);
        Extent at_once = {0}, stepwise = {0};
        ExtentStatus status = EXTENT_PARTIAL;
        size_t available = 0;
        for (; status == EXTENT_PARTIAL && available <= sizeof bytes; available++)
            status = extent_scan(&stepwise, bytes, available);
        assert_int_equal(status, extent_scan(&at_once, bytes, sizeof bytes));
        assert_int_equal(stepwise.size, at_once.size);
        if (status == EXTENT_WHOLE)
            assert_int_equal(at_once.size, available - 1);
    }
}

TEST(the_extent_scan_keeps_the_limits) {
    uint8_t nested[RECORD_DEPTH_LIMIT + 2] = {0};
    memset(nested, 0x91, RECORD_DEPTH_LIMIT + 1);
    assert_int_equal(extent_scan(&(Extent){0}, nested + 1, sizeof nested - 1), EXTENT_WHOLE);
    assert_int_equal(extent_scan(&(Extent){0}, nested, sizeof nested), EXTENT_OVER_LIMIT);

    // Either array's items fit in the limit once decoded, but not both together.
    const uint8_t arrays[] = {0xdd, 0, 0x80, 0, 0, 0xdd, 0, 0x80, 0, 0};
    assert_int_equal(extent_scan(&(Extent){0}, arrays, 5), EXTENT_PARTIAL);
    assert_int_equal(extent_scan(&(Extent){0}, arrays, 10), EXTENT_OVER_LIMIT);
}

typedef struct {
    bool flag;
    uint8_t byte;
    int32_t integer, unlisted;
    float real;
    const char *text;
} Row;

static const Table ROWS = TABLE("rows", Row, MEMBER(Row, flag), MEMBER(Row, byte),
                                MEMBER(Row, integer), MEMBER(Row, real), MEMBER(Row, text));

static Row row_at(int32_t index) {
    static const char *const TEXTS[] = {NULL, "", "a\\[3\\]", "\xff"};
    uint64_t bits = scramble(index);
    return (Row){bits & 1, bits >> 8, (int32_t)(bits >> 32), 1, (float)index / 7, TEXTS[index % 4]};
}

static void write_rows(int32_t count) {
    Row *rows = NULL;
    for (int32_t i = 0; i < count; i++)
        arrput(rows, row_at(i));
    Writer *writer = writer_open("stream");
    table_write(writer, &ROWS, rows, count);
    writer_close(writer);
    arrfree(rows);
}

static void assert_rows_return(int32_t count, int expected_blocks) {
    write_rows(count);
    Row *rows = NULL;
    Arena arena = {0};
    int blocks = 0;
    Reader *reader = reader_open("stream");
    for (const Record *record = NULL; (record = reader_next(reader));)
        blocks += table_read(record, &ROWS, &rows, &arena);
    reader_close(reader);
    assert_int_equal(blocks, expected_blocks);
    assert_int_equal(LENGTH(rows), count);
    for (int32_t i = 0; i < count; i++) {
        Row row = rows[i], sent = row_at(i);
        assert_true(row.flag == sent.flag && row.byte == sent.byte && row.integer == sent.integer &&
                    row.real == sent.real && row.unlisted == 0);
        assert_string_equal(row.text, sent.text ? sent.text : "");
    }
    arrfree(rows);
    arena_free(&arena);
}

TEST(tables_return_over_any_number_of_blocks) {
    assert_rows_return(0, 1);
    assert_rows_return(1, 1);
    assert_rows_return(65536, 1);
    assert_rows_return(2 * 65536 + 1, 3);
}

// Writes one record with a field of each kind, and opens it.
static Reader *open_fields(void) {
    Writer *writer = writer_open("stream");
    record_begin(writer, "rows");
    put_integer(writer, "rows", 1);
    put_integer(writer, "least", INT64_MIN);
    put_real(writer, "real", 0.1);
    put_flag(writer, "yes", true);
    put_texts(writer, "texts", (const char *[]){"a", ""}, 2);
    put_items(writer, "flag", COLUMN_U8, (uint8_t[]){2}, 1);
    put_items(writer, "pair", COLUMN_I32, (int32_t[]){-1, 7}, 2);
    record_end(writer);
    writer_close(writer);
    return reader_open("stream");
}

TEST(fields_return_and_a_record_can_be_unread) {
    Reader *reader = open_fields();
    reader_next(reader);
    reader_unread(reader);
    const Record *record = reader_next(reader);
    Arena arena = {0};
    size_t count = 0;
    int32_t pair[2];
    assert_true(get_integer(record, "least", INT64_MIN, 0) == INT64_MIN);
    assert_true(record_has(record, "real") && get_integer(record, "rows", 0, 1) == 1);
    assert_true(get_flag(record, "yes") && !record_has(record, "ye"));
    assert_string_equal(get_texts(record, "texts", &arena, &count)[0], "a");
    assert_int_equal(count, 2);
    get_items(record, "pair", COLUMN_I32, pair, 2);
    assert_true(pair[0] == -1 && pair[1] == 7);
    assert_true(record_is(reader_next(reader), "history"));
    assert_null(reader_next(reader));
    reader_close(reader);
    arena_free(&arena);
}

static void get_small_integer(const void *key) {
    get_integer(reader_next(open_fields()), key, 0, 9);
}

static void get_three_items(const void *key) {
    get_items(reader_next(open_fields()), key, COLUMN_I32, (int32_t[3]){0}, 3);
}

static void read_table(const void *table) {
    table_read(reader_next(open_fields()), table, &(Row *){NULL}, &(Arena){0});
}

TEST(a_wrong_field_is_named) {
    const Table uneven = {"rows", sizeof(Row), (const Member[]){{"pair", MEMBER_I32, 0}, {0}}};
    assert_child_fails(get_small_integer, "absent", 1, "stream:2: this record's 'absent' is miss");
    assert_child_fails(get_small_integer, "least", 1, "not a whole number from 0 to 9");
    assert_child_fails(get_small_integer, "real", 1, "not a whole number");
    assert_child_fails(get_three_items, "flag", 1, "not a column of i32");
    assert_child_fails(get_three_items, "pair", 1, "has 2 items instead of 3");
    assert_child_fails(read_table, &ROWS, 1, "'flag' must hold only 0 and 1");
    assert_child_fails(read_table, &uneven, 1, "'pair' has 2 items for 1 rows");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_extent_scan_agrees_with_msgpack_c),
        cmocka_unit_test(the_extent_scan_resumes_at_any_byte),
        cmocka_unit_test(the_extent_scan_keeps_the_limits),
        cmocka_unit_test(tables_return_over_any_number_of_blocks),
        cmocka_unit_test(fields_return_and_a_record_can_be_unread),
        cmocka_unit_test(a_wrong_field_is_named),
    };
    return cmocka_run_group_tests(tests, scratch_folder_enter, scratch_folder_leave);
}
