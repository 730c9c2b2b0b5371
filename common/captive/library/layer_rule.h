// The general statements of a rule file: enclose, space and margin. Each says what a contact, or
// new metal, must keep to, wherever it lies or only where it lands on certain layers.
#ifndef FABVEIL_CAPTIVE_LIBRARY_LAYER_RULE_H
#define FABVEIL_CAPTIVE_LIBRARY_LAYER_RULE_H

#include "captive/library/rules.h"
#include "eda/word_lines.h"

// Adds the line to rules->layer_rules, if it is one of these statements.
bool layer_rule_read(Rules *rules, const WordLines *line);

#endif
