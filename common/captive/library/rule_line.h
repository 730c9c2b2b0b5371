// The values on one line of a rule file. Each function fails, naming the line, if the value is
// wrong.
#ifndef FABVEIL_CAPTIVE_LIBRARY_RULE_LINE_H
#define FABVEIL_CAPTIVE_LIBRARY_RULE_LINE_H

#include "captive/library/rules.h"
#include "eda/word_lines.h"

// The one word after the keyword.
const char *line_only_value(const WordLines *line);

// A number of at least `least`; `unit` is for the message.
double line_number(const WordLines *line, const char *word, double least, const char *unit);

// A word in nanometres, as picometres. It may be 0 if so allowed, but nothing between that and 1.
int32_t line_length(const WordLines *line, const char *word, bool may_be_zero);

// The index of a layer that the rules have declared.
int32_t line_layer(const WordLines *line, const Rules *rules, const char *name);

#endif
