#include "eda/gds/gds_write.h"

#include <endian.h>
#include <math.h>
#include <string.h>

#include "base/array.h"

typedef enum { NO_DATA = 0, BITS = 1, SHORTS = 2, LONGS = 3, REALS = 5, CHARACTERS = 6 } DataType;

enum { RECORD_LIMIT = 32760, POINTS_PER_RECORD = RECORD_LIMIT / 8, RELEASE = 600 };

// A chip has millions of small records, so the file is not locked for each byte.
static inline void put_big_endian(FILE *file, uint64_t value, int size) {
    while (size--)
        putc_unlocked((int)(value >> 8 * size & 0xff), file);
}

static inline uint32_t head(GdsRecordType type, DataType data, size_t size) {
    return (uint32_t)(size + 4) << 16 | type << 8 | data;
}

static void put_head(FILE *file, GdsRecordType type, DataType data, size_t size) {
    put_big_endian(file, head(type, data, size), 4);
}

static void put_short(FILE *file, GdsRecordType type, int32_t value) {
    put_head(file, type, SHORTS, 2);
    put_big_endian(file, (uint64_t)value, 2);
}

static void put_string(FILE *file, GdsRecordType type, const char *text) {
    size_t length = strlen(text);
    if (length > RECORD_LIMIT)
        fail("the name %.40s... is too long for GDSII; shorten it", text);
    put_head(file, type, CHARACTERS, length + length % 2);
    fwrite_unlocked(text, 1, length + length % 2, file);
}

static void put_positive_real(FILE *file, double value) {
    int power = (int)floor(log2(value) / 4) + 1;
    put_big_endian(file, (uint64_t)(power + 64) << 56 | (uint64_t)ldexp(value, 56 - 4 * power), 8);
}

// The times of the last change and the last access.
static void put_dates(FILE *file, GdsRecordType type) {
    const uint64_t date[] = {2000, 1, 1, 0, 0, 0};
    put_head(file, type, SHORTS, 4 * COUNT_OF(date));
    for (size_t i = 0; i < 2 * COUNT_OF(date); i++)
        put_big_endian(file, date[i % COUNT_OF(date)], 2);
}

// Writes `total` points, starting again at the first after `count`.
static void put_points(FILE *file, const Point *points, int32_t count, int32_t total) {
    for (int32_t i = 0; i < total; i++) {
        if (i % POINTS_PER_RECORD == 0)
            put_head(file, GDS_XY, LONGS, 8 * (size_t)MIN(total - i, POINTS_PER_RECORD));
        put_big_endian(file, (uint32_t)points[i % count].x, 4);
        put_big_endian(file, (uint32_t)points[i % count].y, 4);
    }
}

void gds_copy(FILE *file, const Gds *gds, GdsSpan span) {
    fwrite(gds->bytes + span.start, 1, span.end - span.start, file);
}

void gds_copy_bare(FILE *file, const Gds *gds, const GdsElement *element, const char *name) {
    for (GdsSpan record = element->span; record.start < element->span.end;
         record.start = record.end) {
        const uint8_t *bytes = gds->bytes + record.start;
        GdsRecordType type = bytes[2];
        record.end = record.start + (size_t)(bytes[0] << 8 | bytes[1]);
        if (type == GDS_SNAME && gds_is_reference(element))
            put_string(file, GDS_SNAME, name);
        else if (type != GDS_PROPATTR && type != GDS_PROPVALUE && type != GDS_ELFLAGS &&
                 type != GDS_PLEX)
            gds_copy(file, gds, record);
    }
}

void gds_begin_library(FILE *file, const char *name, double metres_per_unit) {
    put_short(file, GDS_HEADER, RELEASE);
    put_dates(file, GDS_BGNLIB);
    put_string(file, GDS_LIBNAME, name);
    put_head(file, GDS_UNITS, REALS, 16);
    put_positive_real(file, metres_per_unit * 1e6);
    put_positive_real(file, metres_per_unit);
}

void gds_end_library(FILE *file) {
    put_head(file, GDS_ENDLIB, NO_DATA, 0);
}

void gds_begin_structure(FILE *file, const char *name) {
    put_dates(file, GDS_BGNSTR);
    put_string(file, GDS_STRNAME, name);
}

void gds_end_structure(FILE *file) {
    put_head(file, GDS_ENDSTR, NO_DATA, 0);
}

void gds_put_polygon(FILE *file, int32_t layer, int32_t datatype, const Point *corners,
                     int32_t count) {
    bool closed = points_equal(corners[0], corners[count - 1]);
    put_head(file, GDS_BOUNDARY, NO_DATA, 0);
    put_short(file, GDS_LAYER, layer);
    put_short(file, GDS_DATATYPE, datatype);
    put_points(file, corners, count, count + !closed);
    put_head(file, GDS_ENDEL, NO_DATA, 0);
}

// What gds_put_polygon() would write, in one piece, as most of a chip's file is this.
void gds_put_rect(FILE *file, int32_t layer, int32_t datatype, Rect rect) {
    uint32_t datatype_head = head(GDS_DATATYPE, SHORTS, 2);
    uint32_t x0 = (uint32_t)rect.x0, y0 = (uint32_t)rect.y0;
    uint32_t x1 = (uint32_t)rect.x1, y1 = (uint32_t)rect.y1;
    // clang-format off
    uint32_t words[] = {
        head(GDS_BOUNDARY, NO_DATA, 0), head(GDS_LAYER, SHORTS, 2),
        (uint32_t)layer << 16 | datatype_head >> 16, datatype_head << 16 | (uint16_t)datatype,
        head(GDS_XY, LONGS, 5 * sizeof(Point)), x0, y0, x1, y0, x1, y1, x0, y1, x0, y0,
        head(GDS_ENDEL, NO_DATA, 0)};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = htobe32(words[i]);
    fwrite_unlocked(words, sizeof words, 1, file);
}

void gds_put_text(FILE *file, int32_t layer, int32_t datatype, Point at, const char *text) {
    put_head(file, GDS_TEXT, NO_DATA, 0);
    put_short(file, GDS_LAYER, layer);
    put_short(file, GDS_TEXTTYPE, datatype);
    put_points(file, &at, 1, 1);
    put_string(file, GDS_STRING, text);
    put_head(file, GDS_ENDEL, NO_DATA, 0);
}

void gds_put_reference(FILE *file, const char *name, Placement placement) {
    put_head(file, GDS_SREF, NO_DATA, 0);
    put_string(file, GDS_SNAME, name);
    if (placement.orientation != ORIENT_N) {
        put_head(file, GDS_STRANS, BITS, 2);
        put_big_endian(file, placement.orientation & ORIENT_FS ? GDS_MIRRORED : 0, 2);
    }
    if (placement.orientation % 4) {
        put_head(file, GDS_ANGLE, REALS, 8);
        put_positive_real(file, 90 * (placement.orientation % 4));
    }
    put_points(file, &placement.offset, 1, 1);
    put_head(file, GDS_ENDEL, NO_DATA, 0);
}
