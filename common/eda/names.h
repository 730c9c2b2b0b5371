// A hash map from names to indices. Unlike stb_ds's, it takes names that end in no NUL, and many
// threads may search it at once.
#ifndef FABVEIL_EDA_NAMES_H
#define FABVEIL_EDA_NAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Part of a longer text.
typedef struct {
    const char *text;
    size_t length;
} Word;

// The arguments of a "%.*s" in a message.
#define SHOWN(word) (int)((word).length < 80 ? (word).length : 80), (word).text

static inline Word word_of(const char *text) {
    return (Word){text, strlen(text)};
}

static inline int words_equal(Word a, Word b) {
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

// Whether a pattern fits the whole name: * stands for any characters and `any_one` for one. Unlike
// fnmatch(), it takes brackets for themselves, as in `key[*]`, and skips the name's escapes too.
bool name_matches(const char *pattern, const char *name, char any_one);

enum { NOT_FOUND = -1 };

// Empty when zeroed.
typedef struct {
    struct NameSlot *slots;
    size_t capacity, count;
} Names;

int32_t names_find(const Names *names, Word name);

// Gives `name`, which must outlive the map, a new or another index.
void names_set(Names *names, const char *name, int32_t index);

void names_free(Names *names);

#endif
