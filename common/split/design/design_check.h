// The rules that let every user of a Design follow its indices and add its coordinates unchecked.
#ifndef FABVEIL_SPLIT_DESIGN_DESIGN_CHECK_H
#define FABVEIL_SPLIT_DESIGN_DESIGN_CHECK_H

#include "split/design/design.h"

// The first item that breaks a rule. `list` is NULL if none does.
typedef struct {
    const char *list; // as its records are called
    int32_t row;
} InvalidRow;

InvalidRow design_invalid_row(const Design *design);
InvalidRow answer_key_invalid_row(const Design *design, const AnswerKey *key);

// What a fragment's pins and virtual pins make it.
FragmentKind fragment_kind(const Design *design, const Fragment *fragment);

#endif
