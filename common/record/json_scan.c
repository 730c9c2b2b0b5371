#include "record/json_scan.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "base/memory.h"

// Room for a block of a source file with a number a line, as jq prints it. Jansson takes several
// times as much memory.
#define TEXT_SIZE_LIMIT ((size_t)128 << 20)

static int next_byte(JsonScanner *scanner) {
    int byte = getchar_unlocked();
    if (byte == EOF && ferror(stdin))
        fail("stdin: %s", strerror(errno));
    scanner->newlines += byte == '\n';
    return byte;
}

// Passes over white space and byte-order marks, of which joined files hold several.
static int next_visible_byte(JsonScanner *scanner) {
    int byte = 0;
    do
        byte = next_byte(scanner);
    while (isspace(byte) ||
           (byte == 0xef && next_byte(scanner) == 0xbb && next_byte(scanner) == 0xbf));
    return byte;
}

static const char *advice_for(int first_byte) {
    if (first_byte == '[')
        return "found an array; give one object for each record, as jq '.[]' does";
    if (first_byte == 0x1f)
        return "found gzip data, not JSON; pass it through zcat";
    if (first_byte == 0xfe || first_byte == 0xff)
        return "found UTF-16 text; save it as UTF-8";
    if (first_byte >= 0x80)
        return "found binary data, not JSON; give the output of rec2json";
    return "found text that is not a JSON object; give one object for each record";
}

// jq prints whole reals without a point, and Jansson would read -0 as 0 and refuse one that is
// too large for an integer. Gives such a number, which ends the text, its point back.
static void restore_point(char **text, size_t start) {
    size_t length = arrlenu(*text) - start;
    if (length < sizeof "9223372036854775807" - 1 && (length != 2 || (*text)[start] != '-'))
        return;
    arrput(*text, '\0');
    char *end = NULL;
    errno = 0;
    long long value = strtoll(*text + start, &end, 10);
    bool is_real = !*end && (errno == ERANGE || value == 0);
    (void)arrpop(*text);
    if (is_real)
        memcpy(arraddnptr(*text, 2), ".0", 2);
}

// Collects the text up to the brace that closes the one just read, or up to where none can.
static char *read_object_text(JsonScanner *scanner) {
    char *text = NULL;
    arrput(text, '{');
    size_t depth = 1, word_start = 1;
    bool in_string = false, escaped = false;
    for (int byte = 0; depth > 0 && (byte = next_byte(scanner)) != EOF;) {
        bool is_word = !in_string && (isalnum(byte) || byte == '-' || byte == '+' || byte == '.');
        if (!is_word)
            restore_point(&text, word_start);
        arrput(text, (char)byte);
        if (!is_word)
            word_start = arrlenu(text);
        if (arrlenu(text) > TEXT_SIZE_LIMIT)
            fail_at("stdin", scanner->object_line, "this object passes the limit of %zu MiB",
                    TEXT_SIZE_LIMIT >> 20);
        if (in_string && byte == '\n')
            break;
        if (!in_string)
            depth += (byte == '{') - (byte == '}');
        in_string ^= byte == '"' && !escaped;
        escaped = byte == '\\' && !escaped;
    }
    return text;
}

json_t *scan_object(JsonScanner *scanner) {
    int byte = next_visible_byte(scanner);
    if (byte == EOF)
        return NULL;
    scanner->object_line = scanner->newlines + 1;
    if (byte != '{')
        fail_at("stdin", scanner->object_line, "%s", advice_for(byte));
    char *text = read_object_text(scanner);
    json_error_t error;
    json_t *object =
        json_loadb(text, arrlenu(text), JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
    if (!object)
        fail_at("stdin", scanner->object_line + error.line - 1,
                "%s; mend the JSON object that begins on line %ld", error.text,
                scanner->object_line);
    arrfree(text);
    return object;
}
