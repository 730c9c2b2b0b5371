// The DEF that a foundry would receive.
#ifndef FABVEIL_SPLIT_EXPORT_FEOL_DEF_H
#define FABVEIL_SPLIT_EXPORT_FEOL_DEF_H

#include <stdio.h>

#include "split/design/design.h"

// Writes each fragment as a net. Nets, cells and vias are named by their numbers, which come from
// geometry alone, and so are the ports unless they and the design keep their names. Fails if the
// design is an estimate, or if one of the names that are kept cannot be written in DEF.
void design_write_def(FILE *file, const Design *design, bool keeps_names);

#endif
