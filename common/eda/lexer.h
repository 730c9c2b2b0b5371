// The tokeniser of LEF and DEF. Tokens point into the file's text. Keywords match in any case.
#ifndef FABVEIL_EDA_LEXER_H
#define FABVEIL_EDA_LEXER_H

#include <stdbool.h>

#include "eda/names.h"
#include "eda/text.h"
#include "geom/orientation.h"

// Of a scaled coordinate. Several of them can be added without overflow.
enum { COORDINATE_LIMIT = 500000000 };

typedef struct {
    const Input *input;
    Word token;           // the next one to be taken; empty at the end of the file
    const char *previous; // where the last one taken ends
    int32_t scale;        // what lengths are multiplied by
    bool is_def;          // a DEF name may hold a semicolon
    const char *stop;     // where the text ends, if that is before the end of the file
    bool *overflow;       // if given, a length past the limit sets this and is no error
} Lexer;

Lexer lexer_open(const Input *input, bool is_def, int32_t scale);
void lexer_seek(Lexer *lexer, const char *place);

// Takes a quoted string, and returns a lexer of the text within the quotes.
Lexer lexer_take_string(Lexer *lexer);

// Reports a length past COORDINATE_LIMIT through `overflow`. False if the caller must fail instead.
bool lexer_excuses_overflow(const Lexer *lexer);

// Fails with "found TOKEN where `expected` should be".
_Noreturn void lexer_fail(const Lexer *lexer, const char *expected);

// Fails on the line of the last token taken.
#define LEXER_FAIL(lexer, ...) text_fail((lexer)->input, (lexer)->previous, __VA_ARGS__)

static inline bool lexer_at_end(const Lexer *lexer) {
    return lexer->token.length == 0;
}

// Whether `keyword`, which is in capitals, comes next.
static inline bool lexer_at(const Lexer *lexer, const char *keyword) {
    if (lexer->token.length != strlen(keyword))
        return false;
    for (size_t i = 0; i < lexer->token.length; i++) {
        char c = lexer->token.text[i];
        if ((c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c) != keyword[i])
            return false;
    }
    return true;
}

// `keywords` ends with NULL.
bool lexer_at_any(const Lexer *lexer, const char *const *keywords);

// Takes any token; fails at the end of the file.
Word lexer_take(Lexer *lexer);

static inline bool lexer_accept(Lexer *lexer, const char *keyword) {
    return lexer_at(lexer, keyword) && lexer_take(lexer).length;
}

void lexer_expect(Lexer *lexer, const char *keyword);

// Takes one character, even if a number touches it.
bool lexer_accept_mark(Lexer *lexer, char mark);
void lexer_expect_mark(Lexer *lexer, char mark);

// Takes any token but a semicolon.
Word lexer_name(Lexer *lexer);

bool lexer_at_number(const Lexer *lexer);

// A decimal times the lexer's scale, exactly, rounded to the nearest unit.
int32_t lexer_length(Lexer *lexer);
int32_t lexer_size(Lexer *lexer); // a length that is not negative
Point lexer_pair(Lexer *lexer);   // two lengths, in brackets or not
int32_t lexer_count(Lexer *lexer, int32_t least, int32_t most);

bool lexer_accept_orientation(Lexer *lexer, Orientation *orientation);

// Skips none or more of the numbers that come next, faster than taking them.
void lexer_skip_numbers(Lexer *lexer);

// Skips up to and including the next semicolon.
void lexer_skip_statement(Lexer *lexer);

// Skips up to and including "END name".
void lexer_skip_block(Lexer *lexer, Word name);

// Skips up to and including ENDEXT.
void lexer_skip_extension(Lexer *lexer);

#endif
