#include "cli/usage.h"

#include <inttypes.h>

static bool in_range(const Option *option, double value) {
    return value >= option->least && value <= option->most;
}

const char *option_value_text(const Option *option, Arena *arena) {
    if (option->flag && *option->flag)
        return "true";
    if (option->integer && in_range(option, *option->integer))
        return arena_format(arena, "%d", *option->integer);
    if (option->real && in_range(option, *option->real))
        return arena_format(arena, "%.15g", *option->real);
    if (option->choice && *option->choice >= 0)
        return option->choices[*option->choice];
    if (option->seed)
        return arena_format(arena, "%" PRIu64, *option->seed);
    return option->text ? *option->text : NULL;
}

const char *option_choices_text(const Option *option, Arena *arena) {
    const char *text = option->choices[0];
    for (const char *const *choice = option->choices + 1; *choice; choice++)
        text = arena_format(arena, "%s, %s", text, *choice);
    return text;
}

// What the option accepts and its default, each part led by "; ".
static const char *describe_values(const Option *option, Arena *arena) {
    const char *text = "";
    if (option->choice)
        text = arena_format(arena, "; one of %s", option_choices_text(option, arena));
    if (option->integer || option->real)
        text = arena_format(arena, "; %.15g to %.15g", option->least, option->most);
    if (option->paths || option->texts)
        text = "; may be repeated";
    if (option->required)
        return arena_format(arena, "%s; required", text);
    const char *value = option_value_text(option, arena);
    return value ? arena_format(arena, "%s; default %s", text, value) : text;
}

static void print_option(FILE *file, const Option *option, Arena *arena) {
    const char *letter = option->letter ? arena_format(arena, "-%c,", option->letter) : "";
    const char *form =
        arena_format(arena, "%s %s", option->name, option->flag ? "" : option->value);
    fprintf(file, "  %3s --%-18s %s\n", letter, form, option->help);
    const char *values = describe_values(option, arena);
    if (*values)
        fprintf(file, "%27s(%s)\n", "", values + 2);
}

void usage_print(FILE *file, const Tool *tool, const Option *options, size_t count) {
    fprintf(file, "usage: %s [OPTION]...%s%s\n%s\n\n", tool->name, tool->operands ? " " : "",
            tool->operands ? tool->operands : "", tool->summary);
    if (tool->reads)
        fprintf(file, "stdin:  %s\n", tool->reads);
    if (tool->writes)
        fprintf(file, "stdout: %s\n", tool->writes);
    fputc('\n', file);
    Arena arena = {0};
    for (size_t i = 0; i < count; i++)
        print_option(file, &options[i], &arena);
    arena_free(&arena);
}
