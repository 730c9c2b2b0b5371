#include "eda/gds/gds.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "eda/names.h"

enum { HEADER_START = 0x00060002 };
enum { ABSOLUTE_MAGNIFICATION = 0x0004, ABSOLUTE_ANGLE = 0x0002 }; // of STRANS

typedef struct {
    Gds *gds;
    size_t size;
    GdsSpan span; // of the present record
    GdsRecordType type;
} Parser;

static _Noreturn void fail_damaged(const Parser *parser, const char *found) {
    fail("%s: byte %zu: %s; the GDSII file is damaged, so get a new copy", parser->gds->name,
         parser->span.start, found);
}

static uint64_t big_endian(const uint8_t *bytes, size_t count) {
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value << 8 | bytes[i];
    return value;
}

static GdsRecordType next_record(Parser *parser) {
    size_t start = parser->span.start = parser->span.end;
    if (parser->size - start < 4)
        fail_damaged(parser, "the file ends before ENDLIB");
    size_t length = big_endian(parser->gds->bytes + start, 2);
    parser->type = parser->gds->bytes[start + 2];
    if (length < 4 || length % 2 || parser->type > GDS_LAST_TYPE)
        fail_damaged(parser, "a record has an impossible length or type");
    if (length > parser->size - start)
        fail_damaged(parser, "the file ends inside a record");
    parser->span.end = start + length;
    return parser->type;
}

static size_t data_size(const Parser *parser) {
    return parser->span.end - parser->span.start - 4;
}

static uint64_t item(const Parser *parser, size_t index, size_t size) {
    if ((index + 1) * size > data_size(parser))
        fail_damaged(parser, "a record is too short for its type");
    return big_endian(parser->gds->bytes + parser->span.start + 4 + index * size, size);
}

static int32_t short_item(const Parser *parser, size_t index) {
    return (int32_t)item(parser, index, 2);
}

static int32_t long_item(const Parser *parser, size_t index) {
    return (int32_t)(uint32_t)item(parser, index, 4);
}

// A sign, a power of 16 in excess-64 form, and a 56-bit fraction.
static double real_item(const Parser *parser, size_t index) {
    uint64_t bits = item(parser, index, 8);
    double value = ldexp((double)(bits << 8 >> 8), 4 * ((int)(bits >> 56 & 0x7f) - 64) - 56);
    return bits >> 63 ? -value : value;
}

static const char *text_item(const Parser *parser) {
    return arena_text(&parser->gds->arena,
                      (const char *)parser->gds->bytes + parser->span.start + 4, data_size(parser));
}

// A long outline may go on in further XY records.
static void read_points(const Parser *parser, GdsElement *element) {
    if (data_size(parser) % 8)
        fail_damaged(parser, "an XY record holds half a point");
    for (size_t i = 0; i < data_size(parser) / 4; i += 2, element->point_count++)
        arrput(parser->gds->points, ((Point){long_item(parser, i), long_item(parser, i + 1)}));
}

static bool opens_element(GdsRecordType type) {
    return (type >= GDS_BOUNDARY && type <= GDS_TEXT) || type == GDS_NODE || type == GDS_BOX;
}

static void read_attribute(const Parser *parser, GdsElement *element) {
    switch (parser->type) {
    case GDS_LAYER:
        element->layer = short_item(parser, 0);
        break;
    case GDS_DATATYPE:
    case GDS_TEXTTYPE:
    case GDS_BOXTYPE:
        element->datatype = short_item(parser, 0);
        break;
    case GDS_XY:
        read_points(parser, element);
        break;
    case GDS_SNAME:
    case GDS_STRING:
        element->text = text_item(parser);
        break;
    case GDS_WIDTH:
        element->width = long_item(parser, 0);
        break;
    case GDS_PATHTYPE:
        element->path_type = short_item(parser, 0);
        break;
    case GDS_BGNEXTN:
    case GDS_ENDEXTN:
        element->extension[parser->type == GDS_ENDEXTN] = long_item(parser, 0);
        break;
    case GDS_COLROW:
        element->columns = short_item(parser, 0);
        element->rows = short_item(parser, 1);
        break;
    case GDS_STRANS:
        element->mirrored = short_item(parser, 0) & GDS_MIRRORED;
        element->is_magnification_absolute = short_item(parser, 0) & ABSOLUTE_MAGNIFICATION;
        element->is_angle_absolute = short_item(parser, 0) & ABSOLUTE_ANGLE;
        break;
    case GDS_MAG:
        element->magnification = real_item(parser, 0);
        break;
    case GDS_ANGLE:
        element->degrees = real_item(parser, 0);
        break;
    default:
        if (opens_element(parser->type) || parser->type <= GDS_ENDSTR)
            fail_damaged(parser, "an element lacks its ENDEL");
    }
}

static GdsElement read_element(Parser *parser) {
    GdsElement element = {.kind = parser->type,
                          .span = parser->span,
                          .layer = GDS_UNDEFINED,
                          .first_point = LENGTH(parser->gds->points),
                          .structure = GDS_UNDEFINED,
                          .columns = 1,
                          .rows = 1,
                          .magnification = 1};
    while (next_record(parser) != GDS_ENDEL)
        read_attribute(parser, &element);
    element.span.end = parser->span.end;
    if (element.point_count < (element.kind == GDS_AREF ? 3 : 1))
        fail_damaged(parser, "an element lacks its coordinates");
    if (!element.text && (gds_is_reference(&element) || element.kind == GDS_TEXT))
        fail_damaged(parser, "a reference or text lacks its name");
    if (element.layer == GDS_UNDEFINED && !gds_is_reference(&element))
        fail_damaged(parser, "an element lacks its layer");
    return element;
}

static GdsStructure read_structure(Parser *parser) {
    GdsStructure structure = {.span = parser->span};
    if (next_record(parser) != GDS_STRNAME)
        fail_damaged(parser, "a structure lacks its name");
    structure.name = text_item(parser);
    structure.name_span = parser->span;
    while (next_record(parser) != GDS_ENDSTR)
        if (opens_element(parser->type))
            arrput(structure.elements, read_element(parser));
        else if (parser->type < GDS_ENDSTR)
            fail_damaged(parser, "a structure lacks its ENDSTR");
        else if (parser->type <= GDS_COLROW)
            fail_damaged(parser, "part of an element stands outside any");
    structure.body_end = parser->span.start;
    structure.span.end = parser->span.end;
    return structure;
}

static void resolve_references(Gds *gds) {
    Names names = {0};
    foreach (structure, gds->structures) {
        if (names_find(&names, word_of(structure->name)) != NOT_FOUND)
            fail("%s: structure %s is defined twice; remove one", gds->name, structure->name);
        names_set(&names, structure->name, (int32_t)(structure - gds->structures));
    }
    foreach (structure, gds->structures)
        foreach (element, structure->elements)
            if (gds_is_reference(element))
                element->structure = names_find(&names, word_of(element->text));
    names_free(&names);
}

// heights[i] counts the levels of structure i: 0 until it is reached, BEING_MEASURED within it.
enum { BEING_MEASURED = -1 };

static void measure(Gds *gds, int32_t index, int32_t *heights, int32_t depth) {
    GdsStructure *structure = &gds->structures[index];
    if (heights[index] == BEING_MEASURED)
        fail("%s: structure %s places itself, directly or through others; break the cycle",
             gds->name, structure->name);
    if (depth + heights[index] > GDS_DEPTH_LIMIT)
        fail("%s: structures are nested over %d deep at %s; flatten some", gds->name,
             GDS_DEPTH_LIMIT, structure->name);
    if (heights[index])
        return;
    heights[index] = BEING_MEASURED;
    int32_t height = 1;
    structure->own_size = 1;
    for (int32_t i = 0; i < LENGTH(structure->elements); i++) {
        const GdsElement *element = &structure->elements[i];
        structure->own_size += MAX(1, element->point_count / (element->kind == GDS_PATH ? 2 : 5));
        if (element->kind != GDS_PATH && element->point_count > GDS_CORNER_LIMIT)
            structure->placed_size = INFINITY;
        structure->has_missing_part |=
            gds_is_reference(element) && element->structure == GDS_UNDEFINED;
        if (element->structure == GDS_UNDEFINED)
            continue;
        measure(gds, element->structure, heights, depth + 1);
        height = MAX(height, heights[element->structure] + 1);
        const GdsStructure *placed = &gds->structures[element->structure];
        structure->has_missing_part |= placed->has_missing_part;
        structure->has_absolute_angle |= element->is_angle_absolute || placed->has_absolute_angle;
        structure->placed_size += (placed->own_size + placed->placed_size) *
                                  MAX(1, element->columns) * MAX(1, element->rows);
    }
    heights[index] = height;
}

static void read_preamble(Parser *parser) {
    Gds *gds = parser->gds;
    if (parser->size < 6 || big_endian(gds->bytes, 4) != HEADER_START)
        fail("%s: this is not a GDSII file: it %s", gds->name,
             parser->size ? "does not open with a HEADER record; a LEF goes after --lef"
                          : "is empty");
    while (next_record(parser) != GDS_BGNSTR && parser->type != GDS_ENDLIB)
        if (parser->type == GDS_UNITS)
            gds->metres_per_unit = real_item(parser, 1);
    if (gds->metres_per_unit <= 0)
        fail_damaged(parser, "the library lacks its UNITS");
    gds->preamble.end = parser->span.start;
}

// What follows ENDLIB is padding, and must not be a library that would go unread.
static void refuse_second_library(const Parser *parser) {
    const uint8_t *bytes = parser->gds->bytes;
    size_t next = parser->span.end;
    while (next + 4 <= parser->size && big_endian(bytes + next, 2) == 0)
        next += 2;
    if (next + 4 <= parser->size && big_endian(bytes + next, 4) == HEADER_START)
        fail(
            "%s: byte %zu: a second library follows ENDLIB; name the files instead of joining them",
            parser->gds->name, next);
}

Gds gds_parse(const char *name, const void *bytes, size_t size) {
    Gds gds = {.name = name, .bytes = bytes};
    Parser parser = {.gds = &gds, .size = size};
    for (read_preamble(&parser); parser.type != GDS_ENDLIB; next_record(&parser)) {
        if (parser.type != GDS_BGNSTR)
            fail_damaged(&parser, "a record stands outside any structure");
        arrput(gds.structures, read_structure(&parser));
    }
    refuse_second_library(&parser);
    resolve_references(&gds);
    int32_t *heights = NEW(int32_t, arrlenu(gds.structures));
    for (int32_t i = 0; i < LENGTH(gds.structures); i++)
        measure(&gds, i, heights, 0);
    free(heights);
    return gds;
}

void gds_free(Gds *gds) {
    for (int32_t i = 0; i < LENGTH(gds->structures); i++)
        arrfree(gds->structures[i].elements);
    arrfree(gds->structures);
    arrfree(gds->points);
    arena_free(&gds->arena);
}
