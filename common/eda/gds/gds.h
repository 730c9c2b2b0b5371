// GDSII libraries. The reader keeps each element's place in the file, so that a writer can copy all
// that it does not change.
#ifndef FABVEIL_EDA_GDS_GDS_H
#define FABVEIL_EDA_GDS_GDS_H

#include "base/memory.h"
#include "geom/rect.h"

// The record types that are read or written.
typedef enum {
    GDS_HEADER = 0x00,
    GDS_BGNLIB = 0x01,
    GDS_LIBNAME = 0x02,
    GDS_UNITS = 0x03,
    GDS_ENDLIB = 0x04,
    GDS_BGNSTR = 0x05,
    GDS_STRNAME = 0x06,
    GDS_ENDSTR = 0x07,
    GDS_BOUNDARY = 0x08,
    GDS_PATH = 0x09,
    GDS_SREF = 0x0a,
    GDS_AREF = 0x0b,
    GDS_TEXT = 0x0c,
    GDS_LAYER = 0x0d,
    GDS_DATATYPE = 0x0e,
    GDS_WIDTH = 0x0f,
    GDS_XY = 0x10,
    GDS_ENDEL = 0x11,
    GDS_SNAME = 0x12,
    GDS_COLROW = 0x13,
    GDS_NODE = 0x15,
    GDS_TEXTTYPE = 0x16,
    GDS_STRING = 0x19,
    GDS_STRANS = 0x1a,
    GDS_MAG = 0x1b,
    GDS_ANGLE = 0x1c,
    GDS_PATHTYPE = 0x21,
    GDS_ELFLAGS = 0x26,
    GDS_PROPATTR = 0x2b,
    GDS_PROPVALUE = 0x2c,
    GDS_BOX = 0x2d,
    GDS_BOXTYPE = 0x2e,
    GDS_PLEX = 0x2f,
    GDS_BGNEXTN = 0x30,
    GDS_ENDEXTN = 0x31,
    GDS_LAST_TYPE = 0x3b,
} GdsRecordType;

enum { GDS_MIRRORED = 0x8000 }; // a bit of STRANS

enum { GDS_UNDEFINED = -1, GDS_DEPTH_LIMIT = 256, GDS_CORNER_LIMIT = 8192 };

// Bytes of the file.
typedef struct {
    size_t start, end;
} GdsSpan;

typedef struct {
    GdsRecordType kind; // the record that opens it
    GdsSpan span;
    int32_t layer, datatype;
    int32_t first_point, point_count; // in Gds.points
    const char *text;                 // a text's string, or the name of the structure placed

    int32_t width, path_type, extension[2];

    int32_t structure; // the one placed; GDS_UNDEFINED if the file lacks it
    int32_t columns, rows;
    bool mirrored;
    bool is_angle_absolute, is_magnification_absolute; // those of its parents do not count
    double magnification, degrees;
} GdsElement;

typedef struct {
    const char *name;
    GdsSpan span, name_span;
    size_t body_end;      // where its ENDSTR starts
    GdsElement *elements; // stb_ds array
    // The work of flattening it, in small shapes: its own elements', and that of all that it
    // places. The second is infinite if there is a polygon of over GDS_CORNER_LIMIT corners in
    // either.
    double own_size, placed_size;
    // In itself or in anything that it places.
    bool has_missing_part, has_absolute_angle;
} GdsStructure;

typedef struct {
    const char *name;
    const uint8_t *bytes;
    double metres_per_unit;
    GdsSpan preamble;         // all before the first structure
    GdsStructure *structures; // stb_ds array
    Point *points;            // stb_ds array
    Arena arena;
} Gds;

// `name` and `bytes` must outlive the result. Fails on a damaged file or a reference cycle.
Gds gds_parse(const char *name, const void *bytes, size_t size);
void gds_free(Gds *gds);

static inline bool gds_is_reference(const GdsElement *element) {
    return element->kind == GDS_SREF || element->kind == GDS_AREF;
}

#endif
