// Writes GDSII, from the parts of a file that was read or anew. Coordinates are database units.
#ifndef FABVEIL_EDA_GDS_GDS_WRITE_H
#define FABVEIL_EDA_GDS_GDS_WRITE_H

#include <stdio.h>

#include "eda/gds/gds.h"
#include "geom/orientation.h"

// Copies a preamble, a structure or an element.
void gds_copy(FILE *file, const Gds *gds, GdsSpan span);

// Copies an element without its properties and flags. A reference then places the structure `name`.
void gds_copy_bare(FILE *file, const Gds *gds, const GdsElement *element, const char *name);

// A preamble for a library that has none to copy. Its dates are fixed, as are a structure's.
void gds_begin_library(FILE *file, const char *name, double metres_per_unit);
void gds_end_library(FILE *file);

void gds_begin_structure(FILE *file, const char *name);
void gds_end_structure(FILE *file);

// A long outline is spread over several records, each under 32,768 bytes.
void gds_put_polygon(FILE *file, int32_t layer, int32_t datatype, const Point *corners,
                     int32_t count);
void gds_put_rect(FILE *file, int32_t layer, int32_t datatype, Rect rect);
void gds_put_text(FILE *file, int32_t layer, int32_t datatype, Point at, const char *text);
void gds_put_reference(FILE *file, const char *name, Placement placement);

#endif
