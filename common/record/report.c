#include "record/report.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"
#include "base/output.h"

void report_start_row(Report *report) {
    if (!report->rows)
        *report = (Report){json_array(), json_object()};
    json_array_append_new(report->rows, json_object());
}

static void add(Report *report, const char *key, const char *heading, json_t *value) {
    json_object_set_new(json_array_get(report->rows, json_array_size(report->rows) - 1), key,
                        value);
    if (heading)
        json_object_set_new(report->headings, key, json_string(heading));
}

static char *replace_bytes(Arena *arena, const char *text, unsigned least, unsigned most) {
    char *copy = arena_copy(arena, text);
    for (char *c = copy; *c; c++)
        if ((unsigned char)*c >= least && (unsigned char)*c <= most)
            *c = '?';
    return copy;
}

void report_text(Report *report, const char *key, const char *heading, const char *text) {
    Arena arena = {0};
    json_t *value = text ? json_string(text) : json_null(); // NULL unless the text is UTF-8
    add(report, key, heading, value ? value : json_string(replace_bytes(&arena, text, 0x80, 0xff)));
    arena_free(&arena);
}

void report_flag(Report *report, const char *key, const char *heading, bool flag) {
    add(report, key, heading, json_boolean(flag));
}

void report_count(Report *report, const char *key, const char *heading, int64_t count) {
    add(report, key, heading, count < 0 ? json_null() : json_integer(count));
}

static json_t *real_or_null(double value) {
    return isnan(value) ? json_null() : json_real(value);
}

void report_real(Report *report, const char *key, const char *heading, double value) {
    add(report, key, heading, real_or_null(value));
}

void report_reals(Report *report, const char *key, const double *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, real_or_null(values[i]));
    add(report, key, NULL, list);
}

double percent(double part, double whole) {
    return whole > 0 ? 100 * part / whole : NAN;
}

static const char *cell_text(const json_t *value, Arena *arena) {
    if (json_is_string(value))
        return replace_bytes(arena, json_string_value(value), 1, ' ' - 1);
    if (json_is_integer(value))
        return arena_format(arena, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value))
        return arena_format(arena, "%.1f", json_real_value(value));
    if (json_is_boolean(value))
        return json_is_true(value) ? "yes" : "no";
    return "-";
}

// Negative for a column of text, which printf then aligns left.
static int column_width(const Report *report, const char *key, Arena *arena) {
    size_t width = json_string_length(json_object_get(report->headings, key)), r = 0;
    const json_t *row = NULL, *value = NULL;
    json_array_foreach(report->rows, r, row) {
        value = json_object_get(row, key);
        size_t length = strlen(cell_text(value, arena));
        width = MAX(width, length);
    }
    return json_is_string(value) ? -(int)width : (int)width;
}

static void print_table(FILE *file, const Report *report) {
    Arena arena = {0};
    int *widths = NULL;
    const char *key = NULL;
    const json_t *heading = NULL;
    json_object_foreach(report->headings, key, heading) {
        arrput(widths, column_width(report, key, &arena));
    }
    for (size_t line = 0; line <= json_array_size(report->rows); line++) {
        const json_t *row = line ? json_array_get(report->rows, line - 1) : report->headings;
        int column = 0;
        json_object_foreach(report->headings, key, heading) {
            fprintf(file, "%s%*s", column ? "  " : "", widths[column],
                    cell_text(json_object_get(row, key), &arena));
            column++;
        }
        fputc('\n', file);
    }
    arrfree(widths);
    arena_free(&arena);
}

void report_write(Report *report, FILE *file, bool as_json) {
    if (!as_json)
        print_table(file, report);
    for (size_t r = 0; as_json && r < json_array_size(report->rows); r++) {
        json_dumpf(json_array_get(report->rows, r), file, JSON_COMPACT | JSON_REAL_PRECISION(6));
        fputc('\n', file);
    }
    json_decref(report->rows);
    json_decref(report->headings);
    *report = (Report){0};
}

void report_print(Report *report, bool as_json) {
    report_write(report, output_open("-"), as_json);
    output_commit();
}
