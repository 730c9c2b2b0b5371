// Figures for each design, printed as a table or as JSON Lines.
#ifndef FABVEIL_RECORD_REPORT_H
#define FABVEIL_RECORD_REPORT_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Zeroed when empty.
typedef struct {
    json_t *rows;
    json_t *headings; // by key
} Report;

void report_start_row(Report *report);

// Each adds a figure to the last row. With a NULL heading it stays out of the table.
// A NULL text, a negative count and a NaN mean "no such figure": null in JSON, "-" in the table.
void report_text(Report *report, const char *key, const char *heading, const char *text);
void report_flag(Report *report, const char *key, const char *heading, bool flag);
void report_count(Report *report, const char *key, const char *heading, int64_t count);
void report_real(Report *report, const char *key, const char *heading, double value);
// A list of numbers, which only JSON shows.
void report_reals(Report *report, const char *key, const double *values, size_t count);

// NaN if the whole is 0.
double percent(double part, double whole);

// Prints to stdout and empties the report. Call it only once the input has ended properly.
void report_print(Report *report, bool as_json);

// The same to a file of the caller's.
void report_write(Report *report, FILE *file, bool as_json);

#endif
