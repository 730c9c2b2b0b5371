// Class maps, as they are typed or exported from a spreadsheet.
#include <fnmatch.h>
#include <strings.h>

#include "captive/library/classes.h"
#include "eda/word_lines.h"

// Where a header puts the two columns. Without one, the width is 0.
typedef struct {
    int32_t cell, class_name;
    int32_t width;
} Header;

static const char *trimmed(char *text) {
    text += strspn(text, BLANKS);
    for (size_t length = strlen(text); length && strchr(BLANKS, text[length - 1]);)
        text[--length] = '\0';
    return text;
}

// A new array, with empty fields too. Quotes are dropped, and hide the separators within them.
static const char **row_fields(const char *row, Arena *arena) {
    const char **fields = NULL;
    char *start = arena_copy(arena, row), *end = start;
    for (bool is_quoted = false;; row++) {
        if (*row == '"') {
            is_quoted = !is_quoted;
        } else if (*row && (is_quoted || !strchr(",;\t", *row))) {
            *end++ = *row;
        } else {
            *end++ = '\0';
            arrput(fields, trimmed(start));
            start = end;
        }
        if (!*row)
            return fields;
    }
}

static bool read_header(const char **fields, Header *header) {
    Header found = {NOT_FOUND, NOT_FOUND, LENGTH(fields)};
    for (int32_t i = 0; i < LENGTH(fields); i++) {
        found.cell = strcasecmp(fields[i], "cell") == 0 ? i : found.cell;
        found.class_name = strcasecmp(fields[i], "class") == 0 ? i : found.class_name;
    }
    bool is_header = found.cell != NOT_FOUND && found.class_name != NOT_FOUND;
    *header = is_header ? found : *header;
    return is_header;
}

// The row's two fields that are not empty, or else the two words of its only one.
static ClassPattern plain_entry(const WordLines *line, const char **fields) {
    const char *filled[2] = {0};
    int32_t count = 0;
    foreach (field, fields)
        if (**field && count++ < 2)
            filled[count - 1] = *field;
    if (count == 1) {
        WordLines words = {line->source, filled[0], BLANKS, line->arena};
        word_lines_next(&words);
        count = LENGTH(words.words);
        for (int32_t i = 0; i < MIN(count, 2); i++)
            filled[i] = words.words[i];
        arrfree(words.words);
    }
    bool is_hint = count == 1 && strcmp(filled[0], "sep=") == 0; // for a spreadsheet
    if (count && count != 2 && !is_hint)
        fail_at(line->source, line->number,
                "found %d fields; give two, a cell's name or pattern and its class, or a header "
                "with 'cell' and 'class'",
                count);
    return count == 2 ? (ClassPattern){filled[1], filled[0]} : (ClassPattern){0};
}

static ClassPattern headed_entry(const WordLines *line, const char **fields, Header header) {
    if (LENGTH(fields) <= MAX(header.cell, header.class_name))
        fail_at(line->source, line->number,
                "this row has fewer columns than the header; it may be cut short");
    for (int32_t i = header.width; i < LENGTH(fields); i++)
        if (*fields[i])
            fail_at(line->source, line->number,
                    "this row has more columns than the header; put quotes round a text with a "
                    "comma, a semicolon or a tab");
    ClassPattern entry = {fields[header.class_name], fields[header.cell]};
    return *entry.name && *entry.pattern ? entry : (ClassPattern){0};
}

// Its name is NULL if the line gives no class.
static ClassPattern map_entry(const WordLines *line, Header *header) {
    const char **fields = row_fields(line->words[0], line->arena);
    ClassPattern entry = {0};
    if (!read_header(fields, header))
        entry = header->width && LENGTH(fields) > 1 ? headed_entry(line, fields, *header)
                                                    : plain_entry(line, fields);
    arrfree(fields);
    return entry;
}

static bool matches_a_cell(const Library *library, const ClassPattern *pattern) {
    if (library_find_cell(library, pattern->pattern))
        return true;
    foreach (cell, library->cells)
        if (fnmatch(pattern->pattern, cell->name, 0) == 0)
            return true;
    return false;
}

// A map has no closing mark, but a cut within its last class leaves the start of another.
static void refuse_cut_class(const char *path, const char *text, const ClassPattern *patterns) {
    const char *last = arrlast(patterns).name, *longer = NULL;
    size_t length = strlen(last);
    if (strcmp(strchr(text, 0) - length, last) != 0)
        return;
    for (int32_t i = 0; i + 1 < LENGTH(patterns); i++) {
        if (strcmp(patterns[i].name, last) == 0)
            return;
        if (strncmp(patterns[i].name, last, length) == 0)
            longer = patterns[i].name;
    }
    if (longer)
        fail("%s: ends in '%s', which may be '%s' cut short; if it is whole, end the line", path,
             last, longer);
}

void classify_by_map(Library *library, const char *path) {
    ClassPattern *patterns = NULL;
    const char *text = word_lines_load(path, "", &library->arena), *example = NULL;
    int32_t unmatched = 0;
    Header header = {0};
    for (WordLines line = {path, text, "", &library->arena}; word_lines_next(&line);) {
        ClassPattern entry = map_entry(&line, &header);
        if (!entry.name)
            continue;
        arrput(patterns, entry);
        if (!matches_a_cell(library, &entry)) {
            unmatched++;
            example = entry.pattern;
        }
    }
    classify_by_name(library, patterns);
    if (!library->classes)
        fail("%s: no line matches a cell; give the cell first, then its class", path);
    refuse_cut_class(path, text, patterns);
    if (unmatched)
        note("%s: %d of its lines match no cell, such as '%s'", path, unmatched, example);
    arrfree(patterns);
}
