// The DEF that a foundry would receive.
#ifndef FABVEIL_SPLIT_DEF_WRITER_H
#define FABVEIL_SPLIT_DEF_WRITER_H

#include <stdio.h>

#include "split/design.h"

// Writes each fragment as a net. Nets, cells and vias are named by their numbers, which come from
// geometry alone. Fails if one of the names that are kept cannot be written in DEF.
void design_write_def(FILE *file, const Design *design);

#endif
