#include "split/cut/net_list.h"

#include <ctype.h>

typedef struct {
    const NetList *list;
    const char *design;
    const char **nets; // stb_ds array
    Names names;       // of the nets, with and without their escapes
    long *lines;
    Arena arena;
} Matcher;

// A cell of a list, by its row and its place in that.
typedef struct {
    int32_t row, column;
} Heading;

static const char BETWEEN_NAMES[] = " \t,;\"\r\n";

static const char *without_escapes(const char *name, Arena *arena) {
    char *plain = ARENA_NEW(arena, char, strlen(name) + 1), *next = plain;
    for (; *name; name++)
        if (*name != '\\')
            *next++ = *name;
    return plain;
}

// A whole cell may be a name with a comma in it. Empty after the last name.
static Word take_name(const Matcher *matcher, const char **cell, bool is_first) {
    Word name = word_of(*cell);
    if (!is_first && **cell == '\t')
        name.length = 0;
    else if (!is_first || names_find(&matcher->names, name) == NOT_FOUND) {
        name.text += strspn(name.text, BETWEEN_NAMES);
        name.length = *name.text == '#' ? 0 : strcspn(name.text, BETWEEN_NAMES);
    }
    *cell = name.text + name.length;
    return name;
}

static bool is_bus(Word name) {
    return memmem(name.text, name.length, "[*]", 3) || memmem(name.text, name.length, "[*\\]", 4);
}

static bool names_net(const Matcher *matcher, const char *cell) {
    Word name = take_name(matcher, &cell, true);
    return names_find(&matcher->names, name) != NOT_FOUND || is_bus(name);
}

static bool any_names_net(const Matcher *matcher, Span cells) {
    foreach (cell, matcher->list->cells, cells)
        if (names_net(matcher, *cell))
            return true;
    return false;
}

// How surely a cell heads the column of nets; 0 if it does not. It must not be taken for a misspelt
// net, as "net_12" would be.
static int heading_rank(const char *cell) {
    static const char *const HEADINGS[] = {"name",    "names", "signal",   "signals", "signalname",
                                           "netlist", "nets",  "netnames", "netname", "net"};
    char plain[64] = "", words[sizeof plain + 2] = " ";
    size_t length = 0, i = 0;
    for (; cell[i] && i + 1 < sizeof plain; i++) {
        words[i + 1] = (char)tolower((uint8_t)cell[i]);
        if (!strchr(" _-:*", cell[i]))
            plain[length++] = words[i + 1];
    }
    words[i + 1] = ' ';
    for (i = 0; i < COUNT_OF(HEADINGS); i++)
        if (strcmp(plain, HEADINGS[i]) == 0)
            return (int)i + 2;
    return strstr(words, " net ") || strstr(words, " nets ");
}

// The best one above the first net. Rows above it are titles. Its row is NOT_FOUND if there is
// none.
static Heading find_heading(const Matcher *matcher) {
    const NetList *list = matcher->list;
    Heading best = {NOT_FOUND};
    int best_rank = 1;
    for (int32_t row = 0; row < LENGTH(list->rows); row++) {
        Span cells = list->rows[row].cells;
        if (any_names_net(matcher, cells))
            break;
        for (int32_t column = cells.count - 1; column >= 0; column--) {
            int rank = heading_rank(list->cells[cells.first + column]);
            if (rank >= best_rank) {
                best = (Heading){row, column};
                best_rank = rank;
            }
        }
    }
    return best;
}

// From the first cell that is not empty.
static Span filled_cells(const NetList *list, Span cells) {
    while (!*list->cells[cells.first])
        cells = (Span){cells.first + 1, cells.count - 1};
    return cells;
}

// One row alone does not show that: its second cell may be a misspelt net.
static bool has_only_remarks_beside(const Matcher *matcher) {
    const NetList *list = matcher->list;
    int32_t remarks = 0;
    foreach (row, list->rows) {
        Span cells = filled_cells(list, row->cells);
        if (any_names_net(matcher, (Span){cells.first + 1, cells.count - 1}))
            return false;
        remarks += cells.count > 1;
    }
    return remarks > 1;
}

// Returns whether there is such a bus.
static bool mark_bus(Matcher *matcher, Word name, long line) {
    const char *pattern =
        without_escapes(arena_text(&matcher->arena, name.text, name.length), &matcher->arena);
    bool is_found = false;
    for (int32_t net = 0; net < LENGTH(matcher->nets); net++)
        if (name_matches(pattern, matcher->nets[net], '?')) {
            matcher->lines[net] = line;
            is_found = true;
        }
    return is_found;
}

// Returns whether the row goes on after the cell.
static bool mark_cell(Matcher *matcher, const char *cell, long line) {
    for (Word name = take_name(matcher, &cell, true); name.length;
         name = take_name(matcher, &cell, false)) {
        int32_t net = names_find(&matcher->names, name);
        if (net != NOT_FOUND)
            matcher->lines[net] = line;
        else if (!is_bus(name) || !mark_bus(matcher, name, line))
            fail_at(matcher->list->file, line,
                    "design '%s' has no net '%.*s'; name it as in NETS, and in a table head the "
                    "column of nets 'net'",
                    matcher->design, SHOWN(name));
    }
    return !*cell;
}

static void mark_column(Matcher *matcher, Heading heading) {
    const NetList *list = matcher->list;
    foreach (row, list->rows, SPAN_SINCE(list->rows, heading.row + 1))
        if (heading.column < row->cells.count && *list->cells[row->cells.first] != '#')
            mark_cell(matcher, list->cells[row->cells.first + heading.column], row->line);
}

static void mark_rows(Matcher *matcher) {
    const NetList *list = matcher->list;
    bool is_table = list->separator == '\t' || has_only_remarks_beside(matcher);
    foreach (row, list->rows) {
        Span cells = filled_cells(list, row->cells);
        foreach (cell, list->cells, cells)
            if (!mark_cell(matcher, *cell, row->line) || is_table)
                break;
    }
}

long *net_list_lines_among(const NetList *list, const char *design, const char **nets) {
    Matcher matcher = {list, design, nets, .lines = NEW(long, arrlenu(nets))};
    for (int32_t i = 0; i < LENGTH(nets); i++)
        names_set(&matcher.names, without_escapes(nets[i], &matcher.arena), i);
    for (int32_t i = 0; i < LENGTH(nets); i++) // the exact spelling wins
        names_set(&matcher.names, nets[i], i);
    Heading heading = find_heading(&matcher);
    if (heading.row == NOT_FOUND)
        mark_rows(&matcher);
    else
        mark_column(&matcher, heading);
    names_free(&matcher.names);
    arena_free(&matcher.arena);
    for (int32_t i = 0; i < LENGTH(nets); i++)
        if (matcher.lines[i])
            return matcher.lines;
    fail("%s: it names no net; list some, or leave it out", list->file);
}

long *net_list_lines(const NetList *list, const Def *def) {
    const char **names = NULL;
    foreach (net, def->nets)
        arrput(names, net->name);
    long *lines = net_list_lines_among(list, def->name, names);
    arrfree(names);
    return lines;
}
