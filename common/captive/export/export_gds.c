#include "captive/export/export.h"
#include "captive/library/rule_file.h"

#include "captive/draw/pin_marks.h"
#include "captive/library/import.h"
#include "eda/gds/gds_flatten.h"
#include "eda/gds/gds_write.h"
#include "geom/cover.h"

typedef struct {
    FILE *file;
    const Library *library;
    int32_t unit;          // pm
    Rect *removed;         // in database units: the contacts that the present cell loses
    const Edit *redrawing; // the present cell's edits, if they begin with one
    int32_t *mark_layers;  // stb_ds array: those of its pin marks, if it is redrawn
    bool hit;
} Pen;

static Rect in_units(const Pen *pen, Rect rect) {
    return (Rect){rect.x0 / pen->unit, rect.y0 / pen->unit, rect.x1 / pen->unit,
                  rect.y1 / pen->unit};
}

static void put_rect(const Pen *pen, int32_t layer, Rect rect) {
    if (layer == NO_LAYER || !edit_has(rect) || pen->library->layers[layer].number == NO_LAYER)
        return;
    gds_put_rect(pen->file, pen->library->layers[layer].number,
                 pen->library->layers[layer].datatype, in_units(pen, rect));
}

static void put_additions(const Pen *pen, const Edit *edits) {
    foreach (edit, edits) {
        put_rect(pen, pen->library->rules.layer_of[ROLE_METAL], edit->metal);
        put_rect(pen, pen->library->rules.layer_of[ROLE_CONTACT], edit->contact);
    }
}

static void put_edited_layer(const Pen *pen, const Cell *cell, const Edit *edits, int32_t layer) {
    Rect *rects = edited_rects(&pen->library->rules, cell, edits, layer);
    foreach (rect, rects)
        put_rect(pen, layer, *rect);
    arrfree(rects);
}

static bool is_on_layer(const Pen *pen, const GdsElement *leaf, int32_t layer) {
    return layer != NO_LAYER && leaf->layer == pen->library->layers[layer].number &&
           leaf->datatype == pen->library->layers[layer].datatype;
}

static bool is_on(const Pen *pen, const GdsElement *leaf, Role role) {
    return is_on_layer(pen, leaf, pen->library->rules.layer_of[role]);
}

static Point text_place(const Pen *pen, const GdsElement *leaf, Point at) {
    if (!pen->redrawing || !is_on(pen, leaf, ROLE_LABEL))
        return at;
    Point moved = label_moved(pen->redrawing, (Point){at.x * pen->unit, at.y * pen->unit});
    return (Point){moved.x / pen->unit, moved.y / pen->unit};
}

// A redrawn cell's metal, contacts and pin marks are all written anew.
static bool is_removed(const Pen *pen, const GdsElement *leaf, const Point *points, int32_t count) {
    foreach (layer, pen->mark_layers)
        if (is_on_layer(pen, leaf, *layer))
            return true;
    if (pen->redrawing)
        return is_on(pen, leaf, ROLE_METAL) || is_on(pen, leaf, ROLE_CONTACT);
    if (!is_on(pen, leaf, ROLE_CONTACT))
        return false;
    Rect extent = rect_between(points[0], points[0]);
    for (int32_t i = 1; i < count; i++)
        extent = rect_hull(extent, rect_between(points[i], points[i]));
    return rect_area(extent) > 0 && cover_holds(pen->removed, extent);
}

static void notice_change(const GdsElement *leaf, const Point *points, int32_t count,
                          void *context) {
    Pen *pen = context;
    if (leaf->kind == GDS_TEXT) {
        Point at = text_place(pen, leaf, *points);
        pen->hit |= at.x != points->x || at.y != points->y;
    } else {
        pen->hit |= is_removed(pen, leaf, points, count);
    }
}

static void put_unless_removed(const GdsElement *leaf, const Point *points, int32_t count,
                               void *context) {
    const Pen *pen = context;
    if (leaf->kind == GDS_TEXT)
        gds_put_text(pen->file, leaf->layer, leaf->datatype, text_place(pen, leaf, *points),
                     leaf->text);
    else if (!is_removed(pen, leaf, points, count))
        gds_put_polygon(pen->file, leaf->layer, leaf->datatype, points, count);
}

static void begin_version(Pen *pen, const Cell *cell, const Edit *edits) {
    pen->redrawing = redrawing_length(edits) ? edits : NULL;
    CLEAR(pen->removed);
    foreach (edit, edits)
        if (edit_has(edit->removed))
            arrput(pen->removed, in_units(pen, edit->removed));
    CLEAR(pen->mark_layers);
    for (int32_t layer = 0; pen->redrawing && layer < LENGTH(pen->library->layers); layer++)
        if (marks_pins(pen->library, cell, layer))
            arrput(pen->mark_layers, layer);
}

static void put_redrawn_layers(const Pen *pen, const Cell *cell) {
    for (Role role = ROLE_METAL; role <= ROLE_CONTACT; role++)
        put_edited_layer(pen, cell, pen->redrawing, pen->library->rules.layer_of[role]);
    foreach (layer, pen->mark_layers) {
        Rect *marks = pin_marks_redrawn(cell, pen->redrawing, *layer);
        foreach (mark, marks)
            put_rect(pen, *layer, *mark);
        arrfree(marks);
    }
}

// A placed cell's labels name its own pins, not its parent's.
static void put_shape_unless_removed(const GdsElement *leaf, const Point *points, int32_t count,
                                     void *context) {
    if (leaf->kind != GDS_TEXT)
        put_unless_removed(leaf, points, count, context);
}

static bool places_redrawn(const Export *export, const Gds *gds, const GdsElement *element) {
    if (element->structure == GDS_UNDEFINED)
        return false;
    const CellVersion *versions = export_versions(export, gds->structures[element->structure].name);
    return versions && redrawing_length(versions->edits) > 0;
}

// A reference that holds something which goes or moves is written flat. So is one to a redrawn
// cell, as it was, because the parent's vias and labels lie on the old pins.
static void put_version(Pen *pen, const Export *export, const Gds *gds,
                        const GdsStructure *structure, const CellVersion *version) {
    const Cell *cell = library_find_cell(pen->library, structure->name);
    begin_version(pen, cell, version->edits);
    size_t done = version->variant ? structure->name_span.end : structure->span.start;
    if (version->variant)
        gds_begin_structure(pen->file, version->name);
    foreach (element, structure->elements) {
        pen->hit = false;
        if ((pen->redrawing || LENGTH(pen->removed)) && is_flattened(structure))
            gds_flatten(gds, element, notice_change, pen);
        if (!pen->hit && !places_redrawn(export, gds, element))
            continue;
        gds_copy(pen->file, gds, (GdsSpan){done, element->span.start});
        gds_flatten(gds, element, pen->hit ? put_unless_removed : put_shape_unless_removed, pen);
        done = element->span.end;
    }
    gds_copy(pen->file, gds, (GdsSpan){done, structure->body_end});
    if (pen->redrawing)
        put_redrawn_layers(pen, cell);
    else
        put_additions(pen, version->edits);
    gds_end_structure(pen->file);
}

static Gds source_gds(const Export *export) {
    const char *bytes = export->sources->pieces[SOURCE_GDS]->bytes;
    return gds_parse("the stream's GDSII", bytes, arrlenu(bytes));
}

static void tell_stock_drawings(const Export *export) {
    Gds gds = source_gds(export);
    foreach (parent, gds.structures)
        foreach (element, parent->elements)
            if (places_redrawn(export, &gds, element)) {
                note("%s keeps the stock drawing of the redrawn cells that it places, such as %s",
                     parent->name, gds.structures[element->structure].name);
                break;
            }
    gds_free(&gds);
}

static void put_edited_source(FILE *file, const Export *export) {
    Gds gds = source_gds(export);
    Pen pen = {file, export->library, gds_unit_in_pm(&gds)};
    gds_copy(file, &gds, gds.preamble);
    foreach (structure, gds.structures) {
        const CellVersion *versions = export_versions(export, structure->name);
        if (!versions)
            gds_copy(file, &gds, structure->span);
        foreach (version, versions)
            put_version(&pen, export, &gds, structure, version);
    }
    gds_end_library(file);
    arrfree(pen.removed);
    arrfree(pen.mark_layers);
    gds_free(&gds);
}

static int32_t unit_holding(int32_t unit, Rect rect) {
    return common_divisor(common_divisor(common_divisor(unit, rect.x0), rect.y0),
                          common_divisor(rect.x1, rect.y1));
}

// A nanometre, or the largest part of one that holds every coordinate.
static int32_t unit_for(const Library *library) {
    int32_t unit = common_divisor(PM_PER_NM, MAX(0, library->rules.grid));
    foreach (cell, library->cells) {
        unit = unit_holding(unit, cell->outline);
        foreach (shape, cell->shapes)
            unit = unit_holding(unit, shape->rect);
    }
    return unit;
}

static void put_abstract(const Pen *pen, const Cell *cell, const CellVersion *version) {
    const Rules *rules = &pen->library->rules;
    gds_begin_structure(pen->file, version->name);
    put_rect(pen, rules->layer_of[ROLE_OUTLINE], cell->outline);
    for (int32_t layer = 0; layer < LENGTH(rules->layers); layer++)
        put_edited_layer(pen, cell, version->edits, layer);
    int32_t text = rules->layer_of[ROLE_LABEL];
    foreach (label, cell->labels) {
        Point at = label_moved(version->edits, label->at);
        if (text != NO_LAYER)
            gds_put_text(pen->file, rules->layers[text].number, rules->layers[text].datatype,
                         (Point){at.x / pen->unit, at.y / pen->unit}, label->name);
    }
    gds_end_structure(pen->file);
}

static void put_abstracts(FILE *file, const Export *export) {
    Pen pen = {file, export->library, unit_for(export->library)};
    gds_begin_library(file, export->library->rules.name, pen.unit * 1e-12);
    foreach (cell, export->library->cells)
        foreach (version, export_versions(export, cell->name))
            put_abstract(&pen, cell, version);
    gds_end_library(file);
}

// The edits were checked against the stream's cell, so the file must hold just that cell.
static void verify_version(const Rules *rules, const Cell *cell, const CellVersion *version,
                           const Library *written) {
    const Cell *found = library_find_cell(written, version->name);
    if (!found)
        fail("cell %s is not in the stream's GDSII; run lib2cell again", cell->name);
    for (Role role = 0; role < ROLE_OUTLINE && version->edits; role++) {
        Rect *meant = edited_rects(rules, cell, version->edits, rules->layer_of[role]);
        Rect *actual = cell_rects(found, rules->layer_of[role]);
        if (!covers_equal(meant, actual))
            fail("cell %s would differ on layer %s from what was checked; run lib2cell again, and "
                 "do not edit both a cell and a structure that it places",
                 version->name, rules->layers[rules->layer_of[role]].name);
        arrfree(meant);
        arrfree(actual);
    }
}

static Input gds_in_memory(const Export *export) {
    Input stream = {"the new GDSII"};
    FILE *file = open_memstream(&stream.bytes, &stream.size);
    if (export->sources->pieces[SOURCE_GDS])
        put_edited_source(file, export);
    else
        put_abstracts(file, export);
    fclose(file);
    return stream;
}

static Library read_back(const Export *export, const Input *stream) {
    Arena arena = {0};
    Rules rules = rules_parse("the stream's rules", export->library->rules.text, &arena);
    Library written = library_new(rules, arena);
    Gds gds = gds_parse(stream->name, stream->bytes, stream->size);
    import_gds(&written, &gds, &(Lef){0});
    foreach (cell, export->library->cells)
        foreach (version, export_versions(export, cell->name))
            verify_version(&rules, cell, version, &written);
    gds_free(&gds);
    return written;
}

Library export_as_written(const Export *export) {
    Input stream = gds_in_memory(export);
    Library written = read_back(export, &stream);
    input_free(&stream);
    return written;
}

void export_gds(FILE *file, const Export *export) {
    if (!export->sources->pieces[SOURCE_GDS])
        note("the library was read from LEF, so its GDSII holds only pins and obstructions");
    else
        tell_stock_drawings(export);
    Input stream = gds_in_memory(export);
    Library written = read_back(export, &stream);
    fwrite(stream.bytes, 1, stream.size, file);
    library_free(&written);
    input_free(&stream);
}
