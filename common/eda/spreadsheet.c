#include "eda/spreadsheet.h"

#include <string.h>

#include "base/error.h"
#include "base/input.h"

typedef struct {
    Spreadsheet *sheet;
    const char *next;
    long line;
} Scanner;

static const char SEPARATORS[] = "\t;,";

// With the no-break space that pasted text brings.
static size_t blank_at(const char *c) {
    return c[0] == '\xc2' && c[1] == '\xa0' ? 2 : c[0] == ' ';
}

static const char *past_blanks(const char *c) {
    while (blank_at(c))
        c += blank_at(c);
    return c;
}

static bool is_line_end(char c) {
    return !c || c == '\r' || c == '\n';
}

static bool is_comment(const char *line) {
    line += strspn(line, " \t");
    return line[0] == '#' && (!line[1] || !strchr(SEPARATORS, line[1]));
}

// The one that the most lines have, outside quotes and comments.
static char find_separator(const char *c) {
    long lines[sizeof SEPARATORS] = {0};
    for (; *c; c += strcspn(c, "\r\n"), c += strspn(c, "\r\n")) {
        if (is_comment(c))
            continue;
        bool is_quoted = false, is_seen[sizeof SEPARATORS] = {0};
        for (c += strspn(c, " \t"); *c && (is_quoted || !is_line_end(*c)); c++) {
            is_quoted ^= *c == '"';
            for (size_t i = 0; SEPARATORS[i]; i++)
                is_seen[i] |= !is_quoted && *c == SEPARATORS[i];
        }
        for (size_t i = 0; SEPARATORS[i]; i++)
            lines[i] += is_seen[i];
    }
    size_t best = 0;
    for (size_t i = 1; SEPARATORS[i]; i++)
        best = lines[i] > lines[best] ? i : best;
    return SEPARATORS[best];
}

// Two quotes stand for one.
static void take_quoted(Scanner *scanner, char **text) {
    long line = scanner->line;
    const char *c = scanner->next + 1;
    for (; *c != '"' || c[1] == '"'; c += 1 + (*c == '"')) {
        if (!*c)
            fail_at(scanner->sheet->file, line, "this quote is never closed; add the closing one");
        scanner->line += *c == '\n';
        arrput(*text, *c);
    }
    scanner->next = c + 1;
}

// Returns whether the cell has any text.
static bool take_cell(Scanner *scanner) {
    char *text = NULL;
    scanner->next = past_blanks(scanner->next);
    if (*scanner->next == '"')
        take_quoted(scanner, &text);
    for (; *scanner->next != scanner->sheet->separator && !is_line_end(*scanner->next);
         scanner->next++)
        arrput(text, *scanner->next);
    arrput(text, '\0');
    const char *start = past_blanks(text), *end = start;
    while (*past_blanks(end))
        end = past_blanks(end) + 1;
    const char *cell = arena_text(&scanner->sheet->arena, start, (size_t)(end - start));
    arrput(scanner->sheet->cells, cell);
    arrfree(text);
    return *cell;
}

static void take_row(Scanner *scanner) {
    Spreadsheet *sheet = scanner->sheet;
    long line = scanner->line;
    int32_t first = LENGTH(sheet->cells);
    bool has_text = take_cell(scanner);
    while (*scanner->next == sheet->separator) {
        scanner->next++;
        has_text |= take_cell(scanner);
    }
    if (has_text)
        arrput(sheet->rows, ((SpreadsheetRow){line, SPAN_SINCE(sheet->cells, first)}));
}

Spreadsheet spreadsheet_read(const char *path) {
    Input input = input_read(path, ".txt");
    if (strlen(input.bytes) != input.size)
        fail("%s: this is not a text file; save it as CSV or plain text, in UTF-8", input.name);
    const char *text = input.bytes + (strncmp(input.bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    Spreadsheet sheet = {input.name, find_separator(text)};
    Scanner scanner = {&sheet, text, 1};
    for (; *scanner.next; scanner.line++) {
        if (is_comment(scanner.next) || (scanner.line == 1 && strncmp(text, "sep=", 4) == 0))
            scanner.next += strcspn(scanner.next, "\r\n");
        else
            take_row(&scanner);
        scanner.next += *scanner.next == '\r';
        scanner.next += *scanner.next == '\n';
    }
    input_free(&input);
    return sheet;
}

void spreadsheet_free(Spreadsheet *sheet) {
    arrfree(sheet->rows);
    arrfree(sheet->cells);
    arena_free(&sheet->arena);
}
