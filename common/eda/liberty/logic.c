#include "eda/liberty/logic.h"

#include <string.h>

#include "base/array.h"

enum { STEP_ZERO = -1, STEP_NOT = -2, STEP_XOR = -3, STEP_AND = -4, STEP_OR = -5 };

// Each level of nesting keeps at most one operand waiting for each binary operator.
enum { DEPTH_LIMIT = 64, STACK_SIZE = 3 * (DEPTH_LIMIT + 2) };

#define BLANKS " \t\r\n\\\""
#define OPERATORS "!~'^&*|+()"

typedef struct {
    const char *next;
    Logic *logic;
    int depth;
} Parser;

static bool parse_binary(Parser *parser, int32_t operation);

static char peek(Parser *parser) {
    parser->next += strspn(parser->next, BLANKS);
    return *parser->next;
}

static bool accept(Parser *parser, const char *symbols) {
    bool found = peek(parser) && strchr(symbols, *parser->next);
    parser->next += found;
    return found;
}

static int32_t variable_index(Logic *logic, const char *name, size_t length) {
    for (int32_t i = 0; i < LENGTH(logic->variables); i++)
        if (strncmp(logic->variables[i], name, length) == 0 && !logic->variables[i][length])
            return i;
    const char *copy = arena_text(&logic->arena, name, length);
    arrput(logic->variables, copy);
    return LENGTH(logic->variables) - 1;
}

size_t logic_name_length(const char *text) {
    return strcspn(text, BLANKS OPERATORS);
}

static bool parse_name(Parser *parser) {
    const char *name = parser->next;
    size_t length = logic_name_length(name);
    parser->next += length;
    bool is_constant = length == 1 && (*name == '0' || *name == '1');
    int32_t step = is_constant ? STEP_ZERO : variable_index(parser->logic, name, length);
    arrput(parser->logic->steps, step);
    if (is_constant && *name == '1')
        arrput(parser->logic->steps, STEP_NOT);
    return length > 0;
}

static bool parse_brackets(Parser *parser) {
    bool is_valid =
        ++parser->depth <= DEPTH_LIMIT && parse_binary(parser, STEP_OR) && accept(parser, ")");
    parser->depth--;
    return is_valid;
}

static bool parse_operand(Parser *parser) {
    bool inverted = false;
    while (accept(parser, "!~"))
        inverted = !inverted;
    bool is_valid = accept(parser, "(") ? parse_brackets(parser) : parse_name(parser);
    while (accept(parser, "'"))
        inverted = !inverted;
    if (inverted)
        arrput(parser->logic->steps, STEP_NOT);
    return is_valid;
}

static bool accept_operator(Parser *parser, int32_t operation) {
    if (operation != STEP_AND)
        return accept(parser, operation == STEP_OR ? "|+" : "^");
    return accept(parser, "&*") || (peek(parser) && !strchr("|+)", *parser->next));
}

// The operation codes are in order of precedence.
static bool parse_binary(Parser *parser, int32_t operation) {
    if (operation == STEP_NOT)
        return parse_operand(parser);
    if (!parse_binary(parser, operation + 1))
        return false;
    while (accept_operator(parser, operation)) {
        if (!parse_binary(parser, operation + 1))
            return false;
        arrput(parser->logic->steps, operation);
    }
    return true;
}

bool logic_parse(const char *text, Logic *logic) {
    *logic = (Logic){0};
    Parser parser = {text, logic};
    if (parse_binary(&parser, STEP_OR) && !peek(&parser))
        return true;
    logic_free(logic);
    return false;
}

static uint64_t combine(int32_t operation, uint64_t a, uint64_t b) {
    if (operation == STEP_AND)
        return a & b;
    return operation == STEP_OR ? a | b : a ^ b;
}

uint64_t logic_evaluate(const Logic *logic, const uint64_t *values) {
    uint64_t stack[STACK_SIZE], top = 0;
    int height = 0;
    foreach (step, logic->steps) {
        if (*step >= STEP_ZERO) {
            stack[height++] = top;
            top = *step == STEP_ZERO ? 0 : values[*step];
        } else if (*step == STEP_NOT) {
            top = ~top;
        } else if (height > 0) {
            top = combine(*step, stack[--height], top);
        }
    }
    return top;
}

void logic_free(Logic *logic) {
    arrfree(logic->variables);
    arrfree(logic->steps);
    arena_free(&logic->arena);
    *logic = (Logic){0};
}
