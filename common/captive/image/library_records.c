#include "captive/image/library_records.h"
#include "captive/library/rule_file.h"

#include <string.h>

#include "base/array.h"
#include "geom/cover.h"
#include "record/table.h"

enum { RECT_ITEMS = sizeof(Rect) / sizeof(int32_t) };

static const char *const STAGE_NAMES[IMAGE_STAGES + 1] = {"original", "perturbed",  "proposed",
                                                          "legal",    "paper-rule", NULL};

static const Table LAYERS = TABLE(NULL, MaskLayer, NAMED_MEMBER("layer_names", MaskLayer, name),
                                  NAMED_MEMBER("layer_numbers", MaskLayer, number),
                                  NAMED_MEMBER("layer_datatypes", MaskLayer, datatype));
static const Table SHAPES = TABLE(NULL, Shape, NAMED_MEMBER("shape_layers", Shape, layer),
                                  NAMED_MEMBER("shape_rects", Shape, rect));
static const Table LABELS = TABLE(NULL, PinLabel, NAMED_MEMBER("label_names", PinLabel, name),
                                  NAMED_MEMBER("label_points", PinLabel, at));
static const Table EDITS =
    TABLE(NULL, Edit, NAMED_MEMBER("edit_metal", Edit, metal),
          NAMED_MEMBER("edit_contact", Edit, contact), NAMED_MEMBER("edit_removed", Edit, removed));

static void check_rect(const Record *record, const char *key, Rect rect) {
    if (rect.x0 > rect.x1 || rect.y0 > rect.y1 || !rect_holds(EVERYWHERE, rect) ||
        (rect.x0 == rect.x1) != (rect.y0 == rect.y1))
        record_fail(record,
                    "this record's '%s' holds a rectangle that is inverted, flat or "
                    "too far out; see fabveil-library(5)",
                    key);
}

static int index_of_name(const Record *record, const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    record_fail(record, "'%s' is no stage or kind of edit; see fabveil-library(5)", name);
}

static void cell_write(Writer *writer, const Cell *cell) {
    record_begin(writer, "cell");
    put_text(writer, "name", cell->name);
    put_text(writer, "class", cell->class_name);
    put_text(writer, "frozen", cell->frozen);
    put_flag(writer, "block", cell->block);
    put_items(writer, "outline", COLUMN_I32, &cell->outline, RECT_ITEMS);
    put_rows(writer, &SHAPES, cell->shapes, arrlenu(cell->shapes));
    put_rows(writer, &LABELS, cell->labels, arrlenu(cell->labels));
    record_end(writer);
}

Cell cell_from_record(const Record *record, Library *library) {
    Arena *arena = &library->arena;
    Cell cell = {.name = get_text(record, "name", arena),
                 .class_name = get_text(record, "class", arena),
                 .frozen = get_text(record, "frozen", arena),
                 .block = get_flag(record, "block"),
                 .shapes = get_rows(record, &SHAPES, arena),
                 .labels = get_rows(record, &LABELS, arena)};
    get_items(record, "outline", COLUMN_I32, &cell.outline, RECT_ITEMS);
    check_rect(record, "outline", cell.outline);
    foreach (shape, cell.shapes) {
        check_rect(record, "shape_rects", shape->rect);
        if (shape->layer < 0 || shape->layer >= LENGTH(library->layers))
            record_fail(record, "this cell uses layer %d, which its library lacks", shape->layer);
    }
    foreach (label, cell.labels)
        if (!rect_holds(EVERYWHERE, rect_between(label->at, label->at)))
            record_fail(record, "this cell's label %s lies too far out", label->name);
    return cell;
}

void library_write(Writer *writer, const Library *library) {
    record_begin(writer, "library");
    put_text(writer, "rules", library->rules.text ? library->rules.text : "");
    put_integer(writer, "unit", library->unit);
    put_texts(writer, "classes", library->classes, arrlenu(library->classes));
    put_rows(writer, &LAYERS, library->layers, arrlenu(library->layers));
    record_end(writer);
    for (int32_t i = 0; i < LENGTH(library->cells); i++)
        cell_write(writer, &library->cells[i]);
}

Library library_from_record(const Record *record) {
    Arena start = {0};
    Rules rules = rules_parse("the stream's rules", get_text(record, "rules", &start), &start);
    Library library = library_new(rules, start);
    if (record_has(record, "unit"))
        library_set_unit(&library, (int32_t)get_integer(record, "unit", 0, 2 * PM_PER_UM));
    Arena *arena = &library.arena;
    size_t count = 0;
    const char **classes = get_texts(record, "classes", arena, &count);
    APPEND(library.classes, classes, count);
    MaskLayer *layers = get_rows(record, &LAYERS, arena);
    for (int32_t i = 0; i < LENGTH(rules.layers); i++)
        if (i >= LENGTH(layers) || strcmp(layers[i].name, rules.layers[i].name) != 0)
            record_fail(record, "this library's layers do not start with those of its rules");
    foreach (layer, layers, SPAN_SINCE(layers, LENGTH(rules.layers)))
        arrput(library.layers, *layer);
    arrfree(layers);
    return library;
}

static void put_edits(Writer *writer, const Edit *edits) {
    const char **kinds = NULL;
    for (int32_t i = 0; i < LENGTH(edits); i++)
        arrput(kinds, EDIT_KIND_NAMES[edits[i].kind]);
    put_texts(writer, "edit_kinds", kinds, arrlenu(kinds));
    put_rows(writer, &EDITS, edits, arrlenu(edits));
    arrfree(kinds);
}

static Edit *get_edits(const Record *record) {
    Arena scratch = {0};
    size_t count = 0;
    const char **kinds = get_texts(record, "edit_kinds", &scratch, &count);
    if (count > EDIT_LIMIT)
        record_fail(record, "this image has %zu edits; the limit is %d", count, EDIT_LIMIT);
    Edit *edits = get_rows(record, &EDITS, &scratch);
    if (arrlenu(edits) != count)
        record_fail(record, "this image has %zu 'edit_kinds' for %zu edits", count, arrlenu(edits));
    foreach (edit, edits) {
        check_rect(record, "edit_metal", edit->metal);
        check_rect(record, "edit_contact", edit->contact);
        check_rect(record, "edit_removed", edit->removed);
        edit->kind = index_of_name(record, EDIT_KIND_NAMES, kinds[edit - edits]);
    }
    arena_free(&scratch);
    return edits;
}

static size_t row_size(int32_t width) {
    return (size_t)(width + 7) / 8;
}

static void put_planes(Writer *writer, const Image *image) {
    int32_t width = image->planes[0].width, height = image->planes[0].height;
    uint8_t *bytes = NULL;
    for (int32_t plane = 0; plane < image->plane_count; plane++)
        for (int32_t y = 0; y < height; y++)
            memcpy(arraddnptr(bytes, row_size(width)), bitmap_row(&image->planes[plane], y),
                   row_size(width));
    put_integer(writer, "width", width);
    put_integer(writer, "height", height);
    put_items(writer, "bits", COLUMN_U8, bytes, arrlenu(bytes));
    arrfree(bytes);
}

static void get_planes(const Record *record, Image *image) {
    int32_t width = (int32_t)get_integer(record, "width", 1, BITMAP_SIDE_LIMIT);
    int32_t height = (int32_t)get_integer(record, "height", 1, BITMAP_SIDE_LIMIT);
    Column bits = get_column(record, "bits", COLUMN_U8);
    image->plane_count = planes_named(image->layers);
    if (image->plane_count > IMAGE_PLANE_LIMIT ||
        bits.count != row_size(width) * (size_t)height * (size_t)image->plane_count)
        record_fail(record, "this image's 'bits' do not match its size and layers");
    if (image->cell && (int64_t)MAX(width, height) * image->pixel > 2 * CELL_REACH)
        record_fail(record, "this image's 'pixel' is too large for a cell");
    const uint8_t *row = bits.bytes;
    for (Bitmap *plane = image->planes; plane < image->planes + image->plane_count; plane++) {
        *plane = bitmap_new(width, height);
        for (int32_t y = 0; y < height; y++, row += row_size(width))
            memcpy(bitmap_row(plane, y), row, row_size(width));
        bitmap_trim(plane);
    }
}

// Each of these fields is left out where it does not apply.
static void put_edit_history(Writer *writer, const Image *image) {
    if (image->twinned || image->edits)
        put_flag(writer, "twinned", image->twinned);
    if (image->shares_metal)
        put_flag(writer, "shares_metal", true);
    if (image->searched || image->edits)
        put_flag(writer, "searched", image->searched);
    if (image->searched)
        put_integer(writer, "earlier_edits", image->earlier_edits);
    if (image->origin)
        put_text(writer, "origin", image->origin);
}

// Where the record does not say, contacts that were edited against no model may be a twin's.
static void get_edit_history(const Record *record, Image *image, Arena *arena) {
    image->twinned = record_has(record, "twinned")
                         ? get_flag(record, "twinned")
                         : edits_change_contacts(image->edits) && !*image->against;
    image->shares_metal = record_has(record, "shares_metal") && get_flag(record, "shares_metal");
    image->searched =
        record_has(record, "searched") ? get_flag(record, "searched") : *image->against != '\0';
    if (record_has(record, "earlier_edits"))
        image->earlier_edits = (int32_t)get_integer(record, "earlier_edits", 0, EDIT_LIMIT);
    if (record_has(record, "origin"))
        image->origin = get_text(record, "origin", arena);
    else if (!image->cell)
        image->origin = arena_format(arena, "%s/%s", image->class_name, image->name);
}

void put_instance(Writer *writer, const Image *image) {
    if (!image->instance)
        return;
    put_text(writer, "design", image->design);
    put_text(writer, "instance", image->instance);
    put_text(writer, "orientation", MIRRORING_NAMES[image->mirroring]);
}

void image_write(Writer *writer, const Image *image) {
    record_begin(writer, "image");
    put_text(writer, "name", image->name);
    put_text(writer, "class", image->class_name);
    put_text(writer, "layers", image->layers);
    put_integer(writer, "pixel", image->pixel);
    put_integer(writer, "copy", image->copy);
    put_integer(writer, "variant", image->variant);
    put_text(writer, "stage", STAGE_NAMES[image->stage]);
    put_text(writer, "against", image->against ? image->against : "");
    put_edit_history(writer, image);
    put_instance(writer, image);
    put_edits(writer, image->edits);
    put_planes(writer, image);
    record_end(writer);
}

Image image_from_record(const Record *record, const Library *library, Arena *arena) {
    Image image = {.library = library,
                   .name = get_text(record, "name", arena),
                   .class_name = get_text(record, "class", arena),
                   .layers = get_text(record, "layers", arena),
                   .against = get_text(record, "against", arena),
                   .pixel = (int32_t)get_integer(record, "pixel", PM_PER_NM / 10, CELL_REACH),
                   .copy = (int32_t)get_integer(record, "copy", 0, INT32_MAX),
                   .variant = (int32_t)get_integer(record, "variant", 0, INT32_MAX),
                   .stage = index_of_name(record, STAGE_NAMES, get_text(record, "stage", arena)),
                   .edits = get_edits(record)};
    image.cell = library_find_cell(library, image.name);
    if (!image.cell && (library->cells || image.edits))
        record_fail(record, "this is an image of %s, which its library lacks", image.name);
    get_edit_history(record, &image, arena);
    if (record_has(record, "instance")) {
        image.design = get_text(record, "design", arena);
        image.instance = get_text(record, "instance", arena);
        image.mirroring = get_choice(record, "orientation", MIRRORING_NAMES, MIRRORINGS, arena);
    }
    get_planes(record, &image);
    return image;
}
