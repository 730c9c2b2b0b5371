// A table as spreadsheets save it: tabs, semicolons or commas between cells, and quotes round some.
#ifndef FABVEIL_EDA_SPREADSHEET_H
#define FABVEIL_EDA_SPREADSHEET_H

#include "base/array.h"

typedef struct {
    long line;
    Span cells;
} SpreadsheetRow;

// Lists are stb_ds arrays. Empty when zeroed.
typedef struct {
    const char *file;
    char separator;
    SpreadsheetRow *rows;
    const char **cells; // without their quotes and the blanks round them
    Arena arena;
} Spreadsheet;

// Leaves out rows with only empty cells, and comments: lines that start with `#`, unless that is a
// whole cell, as over a column of row numbers.
Spreadsheet spreadsheet_read(const char *path);
void spreadsheet_free(Spreadsheet *sheet);

#endif
