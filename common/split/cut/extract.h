// From layout files to a split design.
#ifndef FABVEIL_SPLIT_CUT_EXTRACT_H
#define FABVEIL_SPLIT_CUT_EXTRACT_H

#include "eda/def/def.h"
#include "eda/liberty/liberty.h"
#include "split/design/design.h"

// The level of the routing layer that has this name, or this number counted from 1.
int32_t split_layer_named(const Lef *lef, const char *name);

typedef struct {
    Lef lef;
    Liberty liberty;
    int32_t split;
} Technology;

// Splits the layout that was read from `file`, and tells in notes what will not be scored. The key
// is left empty if the layers above the split were already missing from the file.
void design_extract(const Technology *technology, const Def *def, const char *file, Design *design,
                    AnswerKey *key);

#endif
