// Reads a rule file, as fabveil-rules(5) describes it.
#ifndef FABVEIL_CAPTIVE_LIBRARY_RULE_FILE_H
#define FABVEIL_CAPTIVE_LIBRARY_RULE_FILE_H

#include "captive/library/rules.h"

// Reads the built-in rule set of this name, or else a file. Texts go into `arena`.
Rules rules_load(const char *name_or_path, Arena *arena);

// `source` names the text in messages.
Rules rules_parse(const char *source, const char *text, Arena *arena);

#endif
