#include "captive/library/rule_line.h"

#include <math.h>

enum { LENGTH_LIMIT_NM = 20000 };

const char *line_only_value(const WordLines *line) {
    if (LENGTH(line->words) != 2)
        fail_at(line->source, line->number, "'%s' takes one value and has %d; see fabveil-rules(5)",
                line->words[0], LENGTH(line->words) - 1);
    return line->words[1];
}

double line_number(const WordLines *line, const char *word, double least, const char *unit) {
    char *end = NULL;
    double value = strtod(word, &end);
    if (end == word || *end || !(value >= least && value <= LENGTH_LIMIT_NM))
        fail_at(line->source, line->number, "'%s' is '%s'; give %s from %g to %d, without the unit",
                line->words[0], word, unit, least, LENGTH_LIMIT_NM);
    return value;
}

// The least length catches micrometres, which would make every rule a thousand times too lax.
int32_t line_length(const WordLines *line, const char *word, bool may_be_zero) {
    double least = may_be_zero && strtod(word, NULL) == 0 ? 0 : 1;
    return (int32_t)lround(line_number(line, word, least, "nanometres") * PM_PER_NM);
}

int32_t line_layer(const WordLines *line, const Rules *rules, const char *name) {
    int32_t layer = layers_find(rules->layers, name);
    if (layer == NO_LAYER)
        fail_at(line->source, line->number,
                "layer '%s' is unknown; declare it above, as in 'layer %s 11/0'", name, name);
    return layer;
}
