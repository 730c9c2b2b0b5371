#include "eda/gds/gds_join.h"

#include <math.h>

#include "base/array.h"
#include "eda/gds/gds_flatten.h"
#include "eda/gds/gds_write.h"
#include "eda/names.h"
#include "geom/cover.h"
#include "geom/polygon.h"

enum { MOST_COMPARED = 20000 }; // small shapes; comparing them takes quadratic time

typedef struct {
    const Gds *gds;
    const GdsStructure *structure;
} Definition;

// A polygon with a slanted edge has no exact rectangles, so its edges stand for it.
typedef enum { MARK_AREA, MARK_EDGE, MARK_TEXT } MarkKind;

typedef struct {
    MarkKind kind;
    int32_t layer, datatype;
    Rect place; // for an edge, its two ends
    const char *text;
} Mark;

static void add_edges(Mark **marks, const GdsElement *leaf, const Point *points, int32_t count) {
    for (int32_t i = 0, last = count - 1; i < count; last = i++) {
        Point a = points[last], b = points[i];
        bool rises = a.x < b.x || (a.x == b.x && a.y < b.y);
        Rect ends = rises ? (Rect){a.x, a.y, b.x, b.y} : (Rect){b.x, b.y, a.x, a.y};
        if (a.x != b.x || a.y != b.y)
            arrput(*marks, ((Mark){MARK_EDGE, leaf->layer, leaf->datatype, ends, ""}));
    }
}

static void add_marks(const GdsElement *leaf, const Point *points, int32_t count, void *context) {
    Mark **marks = context;
    Rect *rects = NULL;
    if (leaf->kind == GDS_TEXT)
        arrput(*marks,
               ((Mark){MARK_TEXT, leaf->layer, leaf->datatype, rect_at(*points), leaf->text}));
    else if (polygon_is_slanted(points, count))
        add_edges(marks, leaf, points, count);
    else
        polygon_to_rects(points, count, 1, &rects);
    foreach (rect, rects)
        arrput(*marks, ((Mark){MARK_AREA, leaf->layer, leaf->datatype, *rect, ""}));
    arrfree(rects);
}

static Mark *marks_of(Definition definition) {
    Mark *marks = NULL;
    foreach (element, definition.structure->elements)
        gds_flatten(definition.gds, element, add_marks, &marks);
    return marks;
}

static bool is_among(const Mark *mark, const Mark *marks) {
    Rect *areas = NULL;
    bool found = false;
    foreach (other, marks) {
        if (other->kind != mark->kind || other->layer != mark->layer ||
            other->datatype != mark->datatype)
            continue;
        found |= rects_equal(other->place, mark->place) && strcmp(other->text, mark->text) == 0;
        if (mark->kind == MARK_AREA && rects_overlap(other->place, mark->place))
            arrput(areas, other->place);
    }
    found = found || (areas && cover_holds(areas, mark->place));
    arrfree(areas);
    return found;
}

static bool are_among(const Mark *some, const Mark *marks) {
    foreach (mark, some)
        if (!is_among(mark, marks))
            return false;
    return true;
}

// All after the name, as the dates before it do not matter.
static Word content_of(Definition definition) {
    const GdsStructure *structure = definition.structure;
    return (Word){(const char *)definition.gds->bytes + structure->name_span.end,
                  structure->span.end - structure->name_span.end};
}

static bool can_compare(const GdsStructure *structure) {
    return !structure->has_missing_part &&
           structure->own_size + structure->placed_size <= MOST_COMPARED;
}

static bool are_drawn_alike(Definition a, Definition b) {
    if (words_equal(content_of(a), content_of(b)))
        return true;
    if (!can_compare(a.structure) || !can_compare(b.structure))
        return false;
    Mark *first = marks_of(a), *second = marks_of(b);
    bool alike = are_among(first, second) && are_among(second, first);
    arrfree(first);
    arrfree(second);
    return alike;
}

static void join_structures(FILE *file, const Gds *libraries) {
    Names names = {0};
    Definition *kept = NULL;
    foreach (gds, libraries)
        foreach (structure, gds->structures) {
            Definition definition = {gds, structure};
            int32_t known = names_find(&names, word_of(structure->name));
            if (known == NOT_FOUND) {
                names_set(&names, structure->name, LENGTH(kept));
                arrput(kept, definition);
                gds_copy(file, gds, structure->span);
            } else if (!are_drawn_alike(kept[known], definition)) {
                fail("%s: structure %s differs from the one in %s; give only one", gds->name,
                     structure->name, kept[known].gds->name);
            }
        }
    names_free(&names);
    arrfree(kept);
}

Input gds_read_joined(const char *const *paths, size_t count) {
    if (count == 1)
        return input_read(paths[0], ".gds");
    Input *inputs = NEW(Input, count), joined = {paths[0]};
    Gds *libraries = NULL;
    for (size_t i = 0; i < count; i++) {
        inputs[i] = input_read(paths[i], ".gds");
        arrput(libraries, gds_parse(inputs[i].name, inputs[i].bytes, inputs[i].size));
        if (fabs(libraries[i].metres_per_unit / libraries[0].metres_per_unit - 1) > 1e-6)
            fail("%s: the database unit differs from that of %s; read each file alone", paths[i],
                 paths[0]);
    }
    FILE *file = open_memstream(&joined.bytes, &joined.size);
    gds_copy(file, libraries, libraries->preamble);
    join_structures(file, libraries);
    gds_end_library(file);
    fclose(file);
    for (size_t i = 0; i < count; i++) {
        gds_free(&libraries[i]);
        input_free(&inputs[i]);
    }
    arrfree(libraries);
    free(inputs);
    return joined;
}
