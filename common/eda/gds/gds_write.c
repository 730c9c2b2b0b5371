#include "eda/gds/gds_write.h"

#include <math.h>
#include <string.h>

#include "base/array.h"

typedef enum { NO_DATA = 0, SHORTS = 2, LONGS = 3, REALS = 5, CHARACTERS = 6 } DataType;

enum { RECORD_LIMIT = 32760, POINTS_PER_RECORD = RECORD_LIMIT / 8, RELEASE = 600 };

static void put_big_endian(FILE *file, uint64_t value, int size) {
    while (size--)
        putc((int)(value >> 8 * size & 0xff), file);
}

static void put_head(FILE *file, GdsRecordType type, DataType data, size_t size) {
    put_big_endian(file, size + 4, 2);
    putc(type, file);
    putc(data, file);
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
    fwrite(text, 1, length + length % 2, file);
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
    bool closed = corners[0].x == corners[count - 1].x && corners[0].y == corners[count - 1].y;
    put_head(file, GDS_BOUNDARY, NO_DATA, 0);
    put_short(file, GDS_LAYER, layer);
    put_short(file, GDS_DATATYPE, datatype);
    put_points(file, corners, count, count + !closed);
    put_head(file, GDS_ENDEL, NO_DATA, 0);
}

void gds_put_rect(FILE *file, int32_t layer, int32_t datatype, Rect rect) {
    const Point corners[] = {
        {rect.x0, rect.y0}, {rect.x1, rect.y0}, {rect.x1, rect.y1}, {rect.x0, rect.y1}};
    gds_put_polygon(file, layer, datatype, corners, COUNT_OF(corners));
}

void gds_put_text(FILE *file, int32_t layer, int32_t datatype, Point at, const char *text) {
    put_head(file, GDS_TEXT, NO_DATA, 0);
    put_short(file, GDS_LAYER, layer);
    put_short(file, GDS_TEXTTYPE, datatype);
    put_points(file, &at, 1, 1);
    put_string(file, GDS_STRING, text);
    put_head(file, GDS_ENDEL, NO_DATA, 0);
}
