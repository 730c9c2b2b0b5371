#include "eda/liberty/liberty_syntax.h"

#include <stdbool.h>
#include <strings.h>

typedef struct {
    LibertyTree *tree;
    Input input;
    int file;
    const char *next;
} Parser;

static const LibertyNode **read_statements(Parser *parser, const LibertyNode **link, int depth);

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f' || c == '\\';
}

static _Noreturn void fail_unclosed(const Parser *parser, const char *start, const char *what) {
    text_fail(&parser->input, start, "this %s is never closed; the file may be cut short", what);
}

// Returns `c` itself if no comment starts there.
static const char *comment_end(const Parser *parser, const char *c) {
    if (c[0] != '/' || (c[1] != '/' && c[1] != '*'))
        return c;
    if (c[1] == '/')
        return c + strcspn(c, "\r\n");
    const char *end = strstr(c + 2, "*/");
    if (!end)
        fail_unclosed(parser, c, "comment");
    return end + 2;
}

static const char *string_end(const Parser *parser, const char *start) {
    const char *end = start;
    do
        end = strchr(end + 1, '"');
    while (end && end[-1] == '\\');
    if (!end)
        fail_unclosed(parser, start, "string");
    return end + 1;
}

static char peek(Parser *parser) {
    for (const char *start = NULL; start != parser->next;) {
        while (is_blank(*parser->next))
            parser->next++;
        start = parser->next;
        parser->next = comment_end(parser, start);
    }
    return *parser->next;
}

// Moves past the bracket that closes the one at hand. `stops` is the two brackets, " and /.
static void skip_brackets(Parser *parser, const char *stops) {
    const char *c = parser->next;
    for (int64_t depth = 0;; c += strcspn(c, stops)) {
        if (!*c)
            fail_unclosed(parser, parser->next, "bracket");
        if (*c == '"') {
            c = string_end(parser, c);
        } else if (*c == '/') {
            const char *end = comment_end(parser, c);
            c = end == c ? c + 1 : end;
        } else if ((depth += *c++ == stops[0] ? 1 : -1) == 0) {
            break;
        }
    }
    parser->next = c;
}

static Word between(const char *start, const char *end) {
    return (Word){start, (size_t)(end - start)};
}

// It ends with its line, or where the next attribute starts if its semicolon is missing.
static Word take_bare_value(Parser *parser) {
    const char *start = parser->next, *end = start, *end_of_previous = start, *c = start;
    for (; !strchr(";}\r\n", *c) && comment_end(parser, c) == c; c++) {
        if (*c == ':' && end_of_previous > start && !(c[1] >= '0' && c[1] <= '9' && c == end)) {
            end = end_of_previous;
            break;
        }
        if (*c == '\\')
            c += strspn(c + 1, " \t\r\n");
        if (is_blank(*c))
            continue;
        if (c > end)
            end_of_previous = end;
        end = c + 1;
    }
    parser->next = end;
    return between(start, end);
}

static Word take_value(Parser *parser) {
    if (peek(parser) != '"')
        return take_bare_value(parser);
    const char *start = parser->next;
    parser->next = string_end(parser, start);
    return between(start + 1, parser->next - 1);
}

static bool is_needed_group(Word name) {
    static const char *const NEEDED[] = {
        "library",   "cell",  "pin",   "bus",     "bundle",     "timing",     "cell_rise",
        "cell_fall", "ff",    "latch", "ff_bank", "latch_bank", "statetable", "lu_table_template",
        "type",      "pg_pin"};
    for (size_t i = 0; i < COUNT_OF(NEEDED); i++)
        if (words_equal(name, word_of(NEEDED[i])))
            return true;
    return false;
}

static void read_group_body(Parser *parser, LibertyNode *node, int depth) {
    const char *start = parser->next;
    if (!is_needed_group(node->name)) {
        skip_brackets(parser, "{}\"/");
        return;
    }
    parser->next++;
    read_statements(parser, &node->children, depth + 1);
    if (*parser->next++ != '}')
        fail_unclosed(parser, start, "group");
}

static _Noreturn void fail_statement(const Parser *parser, const char *start) {
    if (parser->next == parser->input.bytes + parser->input.size)
        fail_unclosed(parser, start, "statement");
    text_fail(&parser->input, start, "found '%.*s' where a Liberty attribute or group should be",
              SHOWN(between(start, start + strcspn(start, "\r\n"))));
}

static LibertyNode *read_statement(Parser *parser, int depth) {
    LibertyNode *node = ARENA_NEW(&parser->tree->arena, LibertyNode, 1);
    const char *start = parser->next;
    parser->next += strcspn(start, " \t\r\n\\:(){};\"/");
    *node = (LibertyNode){between(start, parser->next), .file = parser->file};
    char mark = peek(parser);
    if (!node->name.length || (mark != ':' && mark != '('))
        fail_statement(parser, start);
    const char *opening = parser->next;
    if (mark == ':') {
        parser->next++;
        node->value = take_value(parser);
    } else {
        skip_brackets(parser, "()\"/");
        node->value = between(opening + 1, parser->next - 1);
        if (peek(parser) == '{')
            read_group_body(parser, node, depth);
        else if (liberty_is(node, "library"))
            fail_statement(parser, start);
    }
    node->end = parser->next;
    return node;
}

static const LibertyNode **read_file(LibertyTree *tree, Input input, const LibertyNode **link,
                                     int depth) {
    Parser parser = {tree, input, LENGTH(tree->files)};
    arrput(tree->files, parser.input);
    parser.next = text_start(&parser.input, "Liberty");
    link = read_statements(&parser, link, depth);
    if (parser.next != parser.input.bytes + parser.input.size)
        fail_statement(&parser, parser.next);
    return link;
}

// A relative path starts from the folder of the file that names it.
static const char *included_path(const Parser *parser, const LibertyNode *node) {
    if (LENGTH(parser->tree->files) > LIBERTY_INCLUDE_LIMIT)
        text_fail(&parser->input, node->name.text, "more files are included than the limit of %d",
                  LIBERTY_INCLUDE_LIMIT);
    Word name = node->value;
    while (name.length && strchr(" \t\"", *name.text))
        name = (Word){name.text + 1, name.length - 1};
    while (name.length && strchr(" \t\"", name.text[name.length - 1]))
        name.length--;
    const char *parent = parser->input.name, *slash = strrchr(parent, '/');
    int folder = slash && *name.text != '/' ? (int)(slash + 1 - parent) : 0;
    return arena_format(&parser->tree->arena, "%s%.*s%.*s", slash || *name.text == '/' ? "" : "./",
                        folder, parent, (int)name.length, name.text);
}

// Reads up to a closing brace or the end of the text. Returns the link to fill in next.
static const LibertyNode **read_statements(Parser *parser, const LibertyNode **link, int depth) {
    if (depth > LIBERTY_DEPTH_LIMIT)
        text_fail(&parser->input, parser->next,
                  "groups and included files nest deeper than the limit of %d",
                  LIBERTY_DEPTH_LIMIT);
    while (peek(parser) && *parser->next != '}') {
        if (*parser->next == ';') {
            parser->next++;
            continue;
        }
        LibertyNode *node = read_statement(parser, depth);
        if (parser->tree->follows_includes && liberty_is(node, "include_file")) {
            Input included = input_read(included_path(parser, node), ".lib");
            link = read_file(parser->tree, included, link, depth + 1);
        } else {
            *link = node;
            link = &node->next;
        }
    }
    return link;
}

LibertyTree liberty_tree_read(const char *path) {
    LibertyTree tree = {.follows_includes = true};
    read_file(&tree, input_read(path, ".lib"), &tree.root, 0);
    return tree;
}

LibertyTree liberty_tree_parse(Input text) {
    LibertyTree tree = {0};
    read_file(&tree, text, &tree.root, 0);
    return tree;
}

void liberty_tree_free(LibertyTree *tree) {
    arrfree(tree->files);
    arena_free(&tree->arena);
}

bool liberty_is(const LibertyNode *node, const char *name) {
    return words_equal(node->name, word_of(name));
}

bool liberty_is_pin_group(const LibertyNode *node) {
    return liberty_is(node, "pin") || liberty_is(node, "bus") || liberty_is(node, "bundle");
}

bool liberty_has_value(const LibertyNode *group, const char *name, const char *value) {
    const LibertyNode *node = liberty_node(group->children, name);
    return node && node->value.length == strlen(value) &&
           strncasecmp(node->value.text, value, node->value.length) == 0;
}

const LibertyNode *liberty_node(const LibertyNode *nodes, const char *name) {
    Word wanted = word_of(name);
    while (nodes && !words_equal(nodes->name, wanted))
        nodes = nodes->next;
    return nodes;
}

static bool divides_items(char c) {
    return c == ',' || c == '"' || is_blank(c);
}

// The length of the comment that `list` starts with, if any.
static size_t leading_comment(Word list) {
    bool is_comment = list.length >= 4 && list.text[0] == '/' && list.text[1] == '*';
    const char *end = is_comment ? memmem(list.text + 2, list.length - 2, "*/", 2) : NULL;
    return end ? (size_t)(end + 2 - list.text) : 0;
}

Word liberty_next_item(Word *list) {
    const char *c = list->text, *end = c + list->length;
    while (c < end && (divides_items(*c) || leading_comment(between(c, end))))
        c += *c == '/' ? leading_comment(between(c, end)) : 1;
    const char *start = c;
    while (c < end && !divides_items(*c))
        c++;
    *list = between(c, end);
    return between(start, c);
}
