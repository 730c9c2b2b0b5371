// Small text files as lines of words: rule files, class maps and stream-out maps. `#` starts a
// comment.
#ifndef FABVEIL_EDA_WORD_LINES_H
#define FABVEIL_EDA_WORD_LINES_H

#include "base/memory.h"

// Set the first four members.
typedef struct {
    const char *source;     // for messages
    const char *rest;       // the text still to read
    const char *separators; // of words
    Arena *arena;           // gets the words
    long number;
    const char **words; // stb_ds array
} WordLines;

#define BLANKS " \t\r\f"

// The text of a file, with plain line ends and no byte-order mark. Fails if it is empty or not
// text.
const char *word_lines_load(const char *path, const char *extension, Arena *arena);

// Moves to the next line that has a word. At the end, frees `words` and returns false.
bool word_lines_next(WordLines *lines);

#endif
