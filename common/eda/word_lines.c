#include "eda/word_lines.h"

#include <string.h>

#include "base/array.h"
#include "base/input.h"

const char *word_lines_load(const char *path, const char *extension, Arena *arena) {
    Input input = input_read(path, extension);
    if (!input.size)
        fail("%s: this file is empty", input.name);
    if (strlen(input.bytes) != input.size)
        fail("%s: this is UTF-16 or not text at all; save it as UTF-8", input.name);
    size_t mark = strncmp(input.bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    char *text = arena_text(arena, input.bytes + mark, input.size - mark);
    for (char *c = text; (c = strchr(c, '\r')); c++)
        *c = c[1] == '\n' ? ' ' : '\n';
    input_free(&input);
    return text;
}

bool word_lines_next(WordLines *lines) {
    CLEAR(lines->words);
    while (*lines->rest && LENGTH(lines->words) == 0) {
        char *line = arena_text(lines->arena, lines->rest, strcspn(lines->rest, "#\n"));
        lines->rest += strcspn(lines->rest, "\n");
        lines->rest += *lines->rest == '\n';
        lines->number++;
        char *place = NULL;
        for (char *word = strtok_r(line, lines->separators, &place); word;
             word = strtok_r(NULL, lines->separators, &place))
            arrput(lines->words, word);
    }
    if (LENGTH(lines->words) == 0)
        arrfree(lines->words);
    return lines->words != NULL;
}
