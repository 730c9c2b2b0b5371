#include "split/net_list.h"

#include "base/array.h"

static void read_line(NetList *list, char *text, long line) {
    text += strspn(text, " \t");
    text[strcspn(text, "\t")] = '\0';
    for (const char *word = NULL; (word = strsep(&text, " ,\"\r")) && *word != '#';)
        if (*word)
            arrput(list->nets, ((ListedNet){word, line}));
}

NetList net_list_read(const char *path) {
    Input input = input_read(path, ".txt");
    if (strlen(input.bytes) != input.size)
        fail("%s: this is not a text file; save it as ASCII or UTF-8", input.name);
    NetList list = {input.name};
    size_t mark = strncmp(input.bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    char *rest = arena_text(&list.arena, input.bytes + mark, input.size - mark);
    input_free(&input);
    for (long line = 1; rest; line++)
        read_line(&list, strsep(&rest, "\n"), line);
    return list;
}

void net_list_free(NetList *list) {
    arrfree(list->nets);
    arena_free(&list->arena);
}

static const char *without_escapes(const char *name, Arena *arena) {
    char *plain = ARENA_NEW(arena, char, strlen(name) + 1), *next = plain;
    for (; *name; name++)
        if (*name != '\\')
            *next++ = *name;
    return plain;
}

bool *net_list_mark(const NetList *list, const Def *def) {
    Arena arena = {0};
    Names names = {0};
    for (int32_t i = 0; i < LENGTH(def->nets); i++)
        names_set(&names, without_escapes(def->nets[i].name, &arena), i);
    for (int32_t i = 0; i < LENGTH(def->nets); i++) // the exact spelling wins
        names_set(&names, def->nets[i].name, i);
    bool *marks = NEW(bool, arrlenu(def->nets));
    foreach (listed, list->nets) {
        int32_t net = names_find(&names, word_of(listed->name));
        if (net == NOT_FOUND)
            fail_at(list->file, listed->line, "design '%s' has no net '%.80s'; name it as in NETS",
                    def->name, listed->name);
        marks[net] = true;
    }
    names_free(&names);
    arena_free(&arena);
    return marks;
}
