// DEF's patterns of names: * stands for any characters and % for one. Brackets are plain.
#include "eda/def/def_parser.h"

bool def_is_pattern(Word name) {
    for (size_t i = 0; i < name.length; i += name.text[i] == '\\' ? 2 : 1)
        if (name.text[i] == '*' || name.text[i] == '%')
            return true;
    return false;
}

// The character that is meant at `c`, past any backslash.
static const char *unescaped(const char *c) {
    return c + (c[0] == '\\' && c[1]);
}

bool def_pattern_matches(const char *pattern, const char *name) {
    const char *after_star = NULL, *star_end = NULL; // in the pattern, and in the name
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = name;
        } else if (*pattern == '%' || *unescaped(pattern) == *unescaped(name)) {
            pattern = unescaped(pattern) + 1;
            name = unescaped(name) + 1;
        } else if (after_star) {
            pattern = after_star;
            name = star_end = unescaped(star_end) + 1;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}
