// Makes one GDSII library of several files.
#ifndef FABVEIL_EDA_GDS_GDS_JOIN_H
#define FABVEIL_EDA_GDS_GDS_JOIN_H

#include "base/input.h"

// Reads files of one database unit and returns them as one, which the caller frees. Of a structure
// that several draw alike, however they spell it, the first is kept. A single file stays as it is.
Input gds_read_joined(const char *const *paths, size_t count);

#endif
