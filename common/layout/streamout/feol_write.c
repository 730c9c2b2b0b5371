#include "layout/streamout/feol_write.h"

#include <inttypes.h>

#include "base/random.h"
#include "eda/gds/gds_write.h"
#include "geom/cover.h"
#include "geom/region.h"

static const char TOP_NAME[] = "FEOL";

typedef struct {
    const char *name;
    Word body;
} BareStructure;

typedef struct {
    const char *name;
    Placement placement;
} PlacedStructure;

typedef struct {
    GdsLayer layer;
    Rect *rects;
} Mask;

// Lists are stb_ds arrays.
typedef struct {
    const Chip *chip;
    const Sides *sides;
    const char **names; // for each structure of the library: NULL until it is seen, "" if empty
    BareStructure *structures;
    Mask *masks; // for each of sides->feol
    Arena arena;
} Feol;

static int compare_bytes(const void *left, const void *right) {
    const Word *a = left, *b = right;
    int order = memcmp(a->text, b->text, MIN(a->length, b->length));
    return order ? order : COMPARE(a->length, b->length);
}

static const char *bare_name(Feol *feol, int32_t index);

// A node is a statement of connection, and no shape.
static bool is_kept(Feol *feol, const GdsElement *element) {
    if (gds_is_reference(element))
        return *bare_name(feol, element->structure);
    return element->kind != GDS_TEXT && element->kind != GDS_NODE &&
           !is_in_beol(feol->sides, (GdsLayer){element->layer, element->datatype});
}

// The elements that are kept, in the order of their bytes: a router writes a macro net by net.
static Word bare_body(Feol *feol, const GdsStructure *structure) {
    char *bytes = NULL;
    size_t size = 0, done = 0;
    Word *elements = NULL;
    FILE *file = open_memstream(&bytes, &size);
    if (!file)
        fail(OUT_OF_MEMORY);
    foreach (element, structure->elements)
        if (is_kept(feol, element)) {
            gds_copy_bare(file, feol->chip->gds, element,
                          gds_is_reference(element) ? feol->names[element->structure] : NULL);
            arrput(elements, (Word){.length = (size_t)ftell(file) - done});
            done += arrlast(elements).length;
        }
    if (ferror(file) | fclose(file))
        fail(OUT_OF_MEMORY);
    for (int32_t i = 0; i < LENGTH(elements); i++)
        elements[i].text = i ? elements[i - 1].text + elements[i - 1].length : bytes;
    SORT(elements, compare_bytes);
    char *body = arena_allocate(&feol->arena, size, 1), *end = body;
    foreach (element, elements)
        end = mempcpy(end, element->text, element->length);
    arrfree(elements);
    free(bytes);
    return (Word){body, size};
}

static const char *bare_name(Feol *feol, int32_t index) {
    if (feol->names[index])
        return feol->names[index];
    Word body = bare_body(feol, &feol->chip->gds->structures[index]);
    if (!body.length)
        return feol->names[index] = "";
    const char *name =
        arena_format(&feol->arena, "C%016" PRIX64, random_from_secret(body.text, body.length).key);
    arrput(feol->structures, ((BareStructure){name, body}));
    return feol->names[index] = name;
}

static int compare_structures(const void *a, const void *b) {
    return strcmp(((const BareStructure *)a)->name, ((const BareStructure *)b)->name);
}

// Those that differ only in what is left out become one.
static void write_structures(FILE *file, Feol *feol) {
    SORT(feol->structures, compare_structures);
    foreach (structure, feol->structures)
        if (structure == feol->structures || compare_structures(structure - 1, structure) != 0) {
            gds_begin_structure(file, structure->name);
            fwrite(structure->body.text, 1, structure->body.length, file);
            gds_end_structure(file);
        }
}

static int compare_points(Point a, Point b) {
    return a.y != b.y ? COMPARE(a.y, b.y) : COMPARE(a.x, b.x);
}

static int compare_cells(const void *left, const void *right) {
    const PlacedStructure *a = left, *b = right;
    int order = compare_points(a->placement.offset, b->placement.offset);
    order = order ? order : COMPARE(a->placement.orientation, b->placement.orientation);
    return order ? order : strcmp(a->name, b->name);
}

static PlacedStructure *sorted_cells(Feol *feol) {
    const Chip *chip = feol->chip;
    PlacedStructure *cells = NULL;
    foreach (component, chip->def->components)
        foreach (part, chip->macros[component->macro].parts) {
            PlacedStructure cell = {
                bare_name(feol, part->structure),
                placements_joined(part->placement, chip_placement(chip, component))};
            if (*cell.name)
                arrput(cells, cell);
        }
    SORT(cells, compare_cells);
    return cells;
}

static void take_shape(void *context, const LayoutShape *shape) {
    Feol *feol = context;
    const GdsLayer *targets = chip_targets(feol->chip, shape);
    Rect rect = rect_on_grid(feol->chip->scale, shape->rect);
    foreach (target, targets) {
        int32_t mask = gds_layers_find(feol->sides->feol, *target);
        if (mask != NOT_FOUND && rect.x0 < rect.x1 && rect.y0 < rect.y1)
            arrput(feol->masks[mask].rects, rect);
    }
}

static int compare_tiles(const void *left, const void *right) {
    const Rect *a = left, *b = right;
    return compare_points((Point){a->x0, a->y0}, (Point){b->x0, b->y0});
}

// A new array that depends only on the area covered. Each piece is merged alone, or the edges of
// one would slice all the others beside it.
static Rect *merged(const Rect *rects) {
    int32_t *pieces = cover_pieces(rects), *next = NEW(int32_t, arrlenu(rects));
    for (int32_t i = 0; i < LENGTH(rects); i++)
        if (pieces[i] != i) { // chain it to the first of its piece
            next[i] = next[pieces[i]];
            next[pieces[i]] = i;
        }
    Rect *tiles = NULL, *piece = NULL;
    for (int32_t first = 0; first < LENGTH(rects); first++) {
        if (pieces[first] != first)
            continue;
        CLEAR(piece);
        arrput(piece, rects[first]);
        for (int32_t i = next[first]; i; i = next[i])
            arrput(piece, rects[i]);
        region_to_tiles(region_of(piece, WHOLE_PLANE), &tiles);
    }
    SORT(tiles, compare_tiles);
    arrfree(piece);
    arrfree(pieces);
    free(next);
    return tiles;
}

static int compare_masks(const void *left, const void *right) {
    const GdsLayer *a = &((const Mask *)left)->layer, *b = &((const Mask *)right)->layer;
    return compare_points((Point){a->datatype, a->number}, (Point){b->datatype, b->number});
}

static void put_wiring(FILE *file, Feol *feol) {
    foreach (layer, feol->sides->feol)
        arrput(feol->masks, (Mask){.layer = *layer});
    shapes_of_design(feol->chip->def, feol->chip->lef,
                     &(ShapeSink){take_shape, feol, SHAPES_OF_TOP, ALL_LAYERS});
    SORT(feol->masks, compare_masks);
#pragma omp parallel for ordered schedule(dynamic)
    for (int32_t i = 0; i < LENGTH(feol->masks); i++) {
        Mask *mask = &feol->masks[i];
        Rect *tiles = merged(mask->rects);
        arrfree(mask->rects);
#pragma omp ordered
        foreach (tile, tiles)
            gds_put_rect(file, mask->layer.number, mask->layer.datatype, *tile);
        arrfree(tiles);
    }
    arrfree(feol->masks);
}

void chip_write_feol(FILE *file, const Chip *chip, const Sides *sides) {
    Feol feol = {
        .chip = chip, .sides = sides, .names = NEW(const char *, arrlenu(chip->gds->structures))};
    PlacedStructure *cells = sorted_cells(&feol);
    gds_begin_library(file, TOP_NAME, chip->gds->metres_per_unit);
    write_structures(file, &feol);
    gds_begin_structure(file, TOP_NAME);
    chip_put_die(file, chip);
    foreach (cell, cells)
        gds_put_reference(file, cell->name, cell->placement);
    put_wiring(file, &feol);
    gds_end_structure(file);
    gds_end_library(file);
    arrfree(cells);
    arrfree(feol.structures);
    free(feol.names);
    arena_free(&feol.arena);
}
