#include "eda/lexer.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static bool is_blank(char c) {
    return (uint8_t)(c - 1) < ' ';
}

static bool ends_word(char c) {
    return (uint8_t)c <= ' ';
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static const char *skip_blanks_and_comments(const char *c) {
    for (;;) {
        while (is_blank(*c))
            c++;
        if (*c != '#')
            return c;
        c += strcspn(c, "\r\n");
    }
}

static const char *string_end(const Lexer *lexer, const char *start) {
    const char *c = start + 1;
    for (; *c != '"'; c += *c == '\\' && c[1] ? 2 : 1)
        if (!*c)
            text_fail(lexer->input, start, "this string is never closed; add the closing quote");
    return c + 1;
}

static const char *word_end(const Lexer *lexer, const char *c) {
    for (;; c++) {
        while (!ends_word(*c) && *c != ';')
            c++;
        bool is_in_name =
            *c == ';' && (c[-1] == '\\' || (lexer->is_def && !ends_word(c[1]) && c[1] != '#'));
        if (!is_in_name)
            return c;
    }
}

void lexer_seek(Lexer *lexer, const char *place) {
    const char *start = skip_blanks_and_comments(place), *end = start;
    if (lexer->stop && start >= lexer->stop)
        start = end = lexer->stop;
    else if (*start == ';')
        end++;
    else if (*start == '"')
        end = string_end(lexer, start);
    else if (*start)
        end = word_end(lexer, start);
    else if (start != lexer->input->bytes + lexer->input->size)
        text_fail(lexer->input, start, "found a NUL byte; give a %s file, which is text",
                  lexer->is_def ? "DEF" : "LEF");
    if (lexer->stop)
        end = MIN(end, lexer->stop);
    lexer->previous = place;
    lexer->token = (Word){start, (size_t)(end - start)};
}

Lexer lexer_open(const Input *input, bool is_def, int32_t scale) {
    Lexer lexer = {.input = input, .scale = scale, .is_def = is_def};
    lexer_seek(&lexer, text_start(input, is_def ? "DEF" : "LEF"));
    return lexer;
}

Lexer lexer_take_string(Lexer *lexer) {
    if (*lexer->token.text != '"')
        lexer_fail(lexer, "a string in quotes");
    Lexer inner = *lexer;
    Word string = lexer_take(lexer);
    inner.stop = string.text + string.length - 1;
    lexer_seek(&inner, string.text + 1);
    return inner;
}

bool lexer_excuses_overflow(const Lexer *lexer) {
    if (lexer->overflow)
        *lexer->overflow = true;
    return lexer->overflow;
}

void lexer_fail(const Lexer *lexer, const char *expected) {
    if (lexer_at_end(lexer) && lexer->stop)
        LEXER_FAIL(lexer, "this string ends where %s should be", expected);
    if (lexer_at_end(lexer))
        LEXER_FAIL(lexer, "the file ends where %s should be; it may be cut short", expected);
    text_fail(lexer->input, lexer->token.text, "found '%.*s' where %s should be",
              SHOWN(lexer->token), expected);
}

Word lexer_take(Lexer *lexer) {
    Word token = lexer->token;
    if (lexer_at_end(lexer))
        lexer_fail(lexer, "the rest of a statement");
    lexer_seek(lexer, token.text + token.length);
    return token;
}

bool lexer_at_any(const Lexer *lexer, const char *const *keywords) {
    while (*keywords && !lexer_at(lexer, *keywords))
        keywords++;
    return *keywords;
}

void lexer_expect(Lexer *lexer, const char *keyword) {
    if (lexer_accept(lexer, keyword))
        return;
    char quoted[40];
    snprintf(quoted, sizeof quoted, "'%s'", keyword);
    lexer_fail(lexer, quoted);
}

bool lexer_accept_mark(Lexer *lexer, char mark) {
    if (*lexer->token.text != mark)
        return false;
    lexer_seek(lexer, lexer->token.text + 1);
    return true;
}

void lexer_expect_mark(Lexer *lexer, char mark) {
    if (!lexer_accept_mark(lexer, mark))
        lexer_fail(lexer, (char[]){'\'', mark, '\'', '\0'});
}

Word lexer_name(Lexer *lexer) {
    if (lexer_at_end(lexer) || *lexer->token.text == ';')
        lexer_fail(lexer, "a name");
    return lexer_take(lexer);
}

bool lexer_at_number(const Lexer *lexer) {
    const char *c = lexer->token.text;
    c += *c == '-' || *c == '+';
    return is_digit(c[*c == '.']);
}

typedef struct {
    int64_t digits, exponent; // of ten
    const char *end;
} Decimal;

static Decimal scan_decimal(const char *c) {
    const int64_t enough = 1000000000000; // further digits cannot change a scaled length
    Decimal decimal = {0};
    for (bool in_fraction = false; is_digit(*c) || (*c == '.' && !in_fraction); c++) {
        if (*c == '.') {
            in_fraction = true;
        } else if (decimal.digits < enough) {
            decimal.digits = decimal.digits * 10 + (*c - '0');
            decimal.exponent -= in_fraction;
        } else {
            decimal.exponent += !in_fraction;
        }
    }
    if ((*c == 'e' || *c == 'E') && is_digit(c[1 + (c[1] == '-' || c[1] == '+')])) {
        char *end = NULL;
        long exponent = strtol(c + 1, &end, 10);
        decimal.exponent += MAX(-99, MIN(exponent, 99));
        c = end;
    }
    decimal.end = c;
    return decimal;
}

// So many times, rounded to the nearest.
static int64_t divided_by_ten(int64_t value, int64_t times) {
    static const int64_t POWERS[] = {1, 10, 100, 1000, 10000, 100000};
    for (; times > 5; times--)
        value /= 10;
    return (value + POWERS[times] / 2) / POWERS[times];
}

static int32_t take_scaled(Lexer *lexer, int32_t scale) {
    const char *start = lexer->token.text;
    Decimal decimal = scan_decimal(start + (*start == '-' || *start == '+'));
    char after = *decimal.end;
    bool is_whole = ends_word(after) || after == ')' || after == ';' || decimal.end == lexer->stop;
    if (!lexer_at_number(lexer) || !is_whole)
        lexer_fail(lexer, "a number");
    int64_t value = decimal.digits * scale;
    for (; decimal.exponent > 0 && value && value <= COORDINATE_LIMIT; decimal.exponent--)
        value *= 10;
    if (decimal.exponent < 0)
        value = divided_by_ten(value, -decimal.exponent);
    if (value > COORDINATE_LIMIT && !lexer_excuses_overflow(lexer))
        text_fail(lexer->input, start, "%.*s is beyond the limit of %d", SHOWN(lexer->token),
                  COORDINATE_LIMIT / scale);
    lexer_seek(lexer, decimal.end);
    value = MIN(value, COORDINATE_LIMIT);
    return (int32_t)(*start == '-' ? -value : value);
}

int32_t lexer_length(Lexer *lexer) {
    return take_scaled(lexer, lexer->scale);
}

int32_t lexer_size(Lexer *lexer) {
    int32_t size = lexer_length(lexer);
    if (size < 0)
        LEXER_FAIL(lexer, "this size is negative");
    return size;
}

Point lexer_pair(Lexer *lexer) {
    bool in_brackets = lexer_accept_mark(lexer, '(');
    int32_t x = lexer_length(lexer), y = lexer_length(lexer);
    if (in_brackets)
        lexer_expect_mark(lexer, ')');
    return (Point){x, y};
}

int32_t lexer_count(Lexer *lexer, int32_t least, int32_t most) {
    int32_t count = take_scaled(lexer, 1);
    if (count < least || count > most)
        LEXER_FAIL(lexer, "%d is outside the limits of %d to %d", count, least, most);
    return count;
}

bool lexer_accept_orientation(Lexer *lexer, Orientation *orientation) {
    for (Orientation each = 0; lexer->token.length <= 2 && each < ORIENTATIONS; each++)
        if (lexer_accept(lexer, orientation_name(each))) {
            *orientation = each;
            return true;
        }
    return false;
}

void lexer_skip_numbers(Lexer *lexer) {
    const char *start = lexer->token.text, *end = start + strspn(start, "0123456789. -");
    while (end > start && end[-1] != ' ')
        end--;
    if (end > start)
        lexer_seek(lexer, end - 1);
}

void lexer_skip_statement(Lexer *lexer) {
    while (*lexer_take(lexer).text != ';')
        ;
}

void lexer_skip_block(Lexer *lexer, Word name) {
    const char *start = lexer->previous;
    while (!lexer_at_end(lexer)) {
        if (!lexer_accept(lexer, "END")) {
            lexer_take(lexer);
        } else if (lexer->token.length == name.length &&
                   strncasecmp(lexer->token.text, name.text, name.length) == 0) {
            lexer_take(lexer);
            return;
        }
    }
    text_fail(lexer->input, start, "'%.*s' has no 'END %.*s'; the file may be cut short",
              SHOWN(name), SHOWN(name));
}

void lexer_skip_extension(Lexer *lexer) {
    while (!lexer_accept(lexer, "ENDEXT"))
        lexer_take(lexer);
}
