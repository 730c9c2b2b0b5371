#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <string.h>
#include <unistd.h>

#include "base/input.h"
#include "base/output.h"
#include "base/provenance.h"
#include "base/threads.h"
#include "cli/process.h"
#include "cli/usage.h"

enum { MOST_OPTIONS = 64, FIRST_LONG_CODE = 256 };

typedef struct {
    Option options[MOST_OPTIONS];
    const char *given[MOST_OPTIONS]; // each option's argument, "" for a flag; NULL if absent
    size_t count;
} OptionSet;

static const char *given_names[MOST_OPTIONS]; // NULL where the option is absent

static double parse_number(const Option *option, const char *argument) {
    char *end = NULL;
    double value = option->integer ? (double)strtoll(argument, &end, 10) : strtod(argument, &end);
    if (end == argument || *end || !(value >= option->least && value <= option->most))
        fail_usage("--%s is '%s'; give a %snumber from %.15g to %.15g", option->name, argument,
                   option->integer ? "whole " : "", option->least, option->most);
    return value;
}

static uint64_t parse_seed(const Option *option, const char *argument) {
    char *end = NULL;
    errno = 0;
    uint64_t seed = strtoull(argument, &end, 10);
    if (!isdigit((unsigned char)*argument) || *end || errno)
        fail_usage("--%s is '%s'; give a whole number from 0 up", option->name, argument);
    return seed;
}

static int parse_choice(const Option *option, const char *argument) {
    for (int i = 0; option->choices[i]; i++)
        if (strcmp(option->choices[i], argument) == 0)
            return i;
    Arena arena = {0};
    fail_usage("--%s is '%s'; give one of %s", option->name, argument,
               option_choices_text(option, &arena));
}

static void store(const Option *option, const char *argument) {
    if (option->flag)
        *option->flag = true;
    else if (option->integer)
        *option->integer = (int)parse_number(option, argument);
    else if (option->real)
        *option->real = parse_number(option, argument);
    else if (option->choice)
        *option->choice = parse_choice(option, argument);
    else if (option->seed)
        *option->seed = parse_seed(option, argument);
    else if (option->paths)
        arrput(*option->paths, argument);
    else if (option->texts)
        arrput(*option->texts, argument);
    else
        *(option->text ? option->text : option->path) = argument;
}

static int code_of(const OptionSet *set, size_t index) {
    return set->options[index].letter ? set->options[index].letter : FIRST_LONG_CODE + (int)index;
}

static void accept_option(OptionSet *set, int code) {
    size_t index = 0;
    while (code_of(set, index) != code)
        index++;
    const Option *option = &set->options[index];
    // Keeping only the last of two files would lose the other without a word.
    if (option->path && set->given[index])
        fail_usage("--%s is given twice; it takes one file", option->name);
    set->given[index] = option->flag ? "" : optarg;
    given_names[index] = option->name;
    store(option, optarg);
}

// `code` is getopt's optopt: 0 for an unknown long option, and a flag's if it was given a value.
static _Noreturn void reject_option(const OptionSet *set, int code, const char *argument) {
    if (!code)
        fail_usage("unknown option '%s'", argument);
    for (size_t i = 0; i < set->count; i++)
        if (code_of(set, i) == code)
            fail_usage("--%s takes no value", set->options[i].name);
    fail_usage("unknown option '-%c'", code);
}

// The tables from which getopt_long works.
typedef struct {
    struct option long_forms[MOST_OPTIONS + 1];
    char short_forms[2 * MOST_OPTIONS + 2];
} Grammar;

static Grammar grammar_of(const OptionSet *set) {
    Grammar grammar = {.short_forms = ":"};
    char *next_short = grammar.short_forms + 1;
    for (size_t i = 0; i < set->count; i++) {
        const Option *option = &set->options[i];
        int argument = option->flag ? no_argument : required_argument;
        grammar.long_forms[i] = (struct option){option->name, argument, NULL, code_of(set, i)};
        if (option->letter)
            *next_short++ = option->letter;
        if (option->letter && !option->flag)
            *next_short++ = ':';
    }
    return grammar;
}

static void parse(const Tool *tool, OptionSet *set, int argc, char **argv) {
    // Printed now, while the targets still hold their defaults.
    char *help = NULL;
    size_t help_size = 0;
    FILE *help_file = open_memstream(&help, &help_size);
    usage_print(help_file, tool, set->options, set->count);
    fclose(help_file);

    Grammar grammar = grammar_of(set);
    int code = 0;
    while ((code = getopt_long(argc, argv, grammar.short_forms, grammar.long_forms, NULL)) != -1) {
        if (code == ':')
            fail_usage("%s needs a value", argv[optind - 1]);
        if (code == '?')
            reject_option(set, optopt, argv[optind - 1]);
        if (code == 'h' || code == 'V') {
            FILE *file = output_open("-");
            if (code == 'h')
                fputs(help, file);
            else
                fprintf(file, "%s (fabveil) %s\n", tool->name, FABVEIL_VERSION);
            output_commit();
            exit(EXIT_SUCCESS);
        }
        accept_option(set, code);
    }
    if (tool->reads && isatty(STDIN_FILENO)) {
        fputs(help, stderr);
        fail_usage("stdin is a terminal; give it %s", tool->reads);
    }
    free(help);
}

static void check_complete(const Tool *tool, const OptionSet *set, char *const *operands) {
    for (size_t i = 0; i < set->count; i++)
        if (set->options[i].required && !set->given[i])
            fail_usage("--%s %s is missing", set->options[i].name, set->options[i].value);
    if (tool->operands && *tool->operands != '[' && !*operands)
        fail_usage("no file is named; give %s", tool->operands);
    if (!tool->operands && *operands)
        fail_usage("unexpected argument '%s'; input comes from stdin, as in '%s < FILE'", *operands,
                   tool->name);
}

// The library would refuse too, but only when it opens the file, perhaps after long work.
static void check_outputs(const Tool *tool, char *const *operands) {
    const char **outputs = NULL;
    if (tool->reads)
        input_protect("-");
    for (; *operands; operands++)
        input_protect(*operands);
    for (const Option *option = tool->options; option && option->name; option++) {
        const char *path = option->path ? *option->path : NULL;
        if (path && (option->is_output || option->letter == 'o'))
            arrput(outputs, path);
        else if (path)
            input_protect(path);
        for (int32_t i = 0; option->paths && i < LENGTH(*option->paths); i++)
            input_protect((*option->paths)[i]);
    }
    output_rehearse(outputs, arrlenu(outputs));
    arrfree(outputs);
}

static void record_settings(const Tool *tool) {
    Arena arena = {0};
    provenance_set_tool(tool->name);
    for (const Option *option = tool->options; option && option->name; option++) {
        const char *value = option_value_text(option, &arena);
        if (value)
            provenance_add_setting(option->name, value);
        for (int32_t i = 0; option->texts && i < LENGTH(*option->texts); i++)
            provenance_add_setting(option->name, (*option->texts)[i]);
    }
    arena_free(&arena);
}

char **tool_start(const Tool *tool, int argc, char **argv) {
    process_prepare(tool->name, tool->runs_networks);

    int threads = 0;
    bool quiet = false, handled = false;
    const Option common[] = {
        {"threads", "N", "threads to use, instead of OpenMP's default", .integer = &threads,
         .least = 1, .most = 1024},
        {"quiet", .letter = 'q', .help = "print no notes or progress", .flag = &quiet},
        {"help", .letter = 'h', .help = "print this help", .flag = &handled},
        {"version", .letter = 'V', .help = "print the version", .flag = &handled},
    };
    OptionSet set = {0};
    for (const Option *option = tool->options; option && option->name; option++)
        set.options[set.count++] = *option;
    for (size_t i = 0; i < COUNT_OF(common); i++)
        set.options[set.count++] = common[i];

    parse(tool, &set, argc, argv);
    check_complete(tool, &set, argv + optind);
    check_outputs(tool, argv + optind);
    record_settings(tool);
    messages_set_quiet(quiet);
    if (threads)
        threads_set_count(threads);
    return argv + optind;
}

bool option_given(const char *name) {
    for (size_t i = 0; i < MOST_OPTIONS; i++)
        if (given_names[i] && strcmp(given_names[i], name) == 0)
            return true;
    return false;
}

void options_refuse_listed(const char *where, const char *const *names) {
    for (; *names; names++)
        if (option_given(*names))
            fail_usage("--%s does not apply %s; leave it out", *names, where);
}
