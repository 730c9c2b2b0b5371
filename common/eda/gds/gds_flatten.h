// The shapes and texts of a GDSII element as they appear in its structure, in database units.
#ifndef FABVEIL_EDA_GDS_GDS_FLATTEN_H
#define FABVEIL_EDA_GDS_GDS_FLATTEN_H

#include "eda/gds/gds.h"

// Any distance within it fits int32_t.
enum { GDS_FLAT_REACH = (1 << 30) - 1 };

// Gets a polygon, whose last corner may repeat its first, or the one point of a text. `leaf` is the
// element that it comes from; a path comes as several polygons. Coordinates are clamped to
// GDS_FLAT_REACH.
typedef void GdsVisitor(const GdsElement *leaf, const Point *points, int32_t count, void *context);

// Follows references. Check the structure's `placed_size` first: a small file can hold vast arrays.
void gds_flatten(const Gds *gds, const GdsElement *element, GdsVisitor *visit, void *context);

#endif
