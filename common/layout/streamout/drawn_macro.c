#include "layout/streamout/drawn_macro.h"

#include "eda/gds/gds_flatten.h"
#include "eda/lef/lef_foreign.h"
#include "geom/cover.h"
#include "geom/polygon.h"
#include "layout/streamout/grid.h"

enum { FLAT_SHAPE_LIMIT = 100000000 };

// The flat metal of some structures. A cut lies on both levels that it joins, under one owner.
typedef struct {
    const LayerMap *map;
    Placement placement; // of the structure at hand
    GdsLayer last;       // its last shape's layer, which is most often the next one's too
    int32_t last_conductor;
    Rect *scratch;
    OwnedRect *rects;
    bool *is_cut; // for each owner
    RectIndex index;
} FlatMetal;

static void take_polygon(const GdsElement *leaf, const Point *points, int32_t count,
                         void *context) {
    FlatMetal *flat = context;
    if (leaf->layer != flat->last.number || leaf->datatype != flat->last.datatype) {
        flat->last = (GdsLayer){leaf->layer, leaf->datatype};
        flat->last_conductor = layer_map_conductor(flat->map, flat->last);
    }
    if (leaf->kind == GDS_TEXT || flat->last_conductor == NOT_FOUND)
        return;
    const LefLayer *layer = &flat->map->lef->layers[flat->last_conductor];
    bool is_cut = layer->type == LEF_CUT;
    if (layer->level < 0 || layer->level + is_cut == LENGTH(flat->map->lef->routing))
        return;
    CLEAR(flat->scratch);
    polygon_to_rects(points, count, 1, &flat->scratch);
    foreach (rect, flat->scratch) {
        if (!rect_holds(rect_grown((Rect){0}, GDS_GRID_REACH), *rect))
            fail("a cell's metal lies over %d database units from its origin", GDS_GRID_REACH);
        for (int32_t level = layer->level; level <= layer->level + is_cut; level++)
            arrput(flat->rects,
                   ((OwnedRect){rect_placed(*rect, flat->placement), level, LENGTH(flat->is_cut)}));
        arrput(flat->is_cut, is_cut);
    }
}

static FlatMetal flat_metal_new(const MacroPart *parts, size_t count, const Gds *gds,
                                const LayerMap *map) {
    FlatMetal flat = {.map = map, .last.number = NOT_FOUND};
    for (const MacroPart *part = parts; part < parts + count; part++) {
        const GdsStructure *structure = &gds->structures[part->structure];
        if (structure->own_size + structure->placed_size > FLAT_SHAPE_LIMIT)
            fail("%s: structure %s is too large to trace; give --unchecked, and check the chip by "
                 "LVS",
                 gds->name, structure->name);
        flat.placement = part->placement;
        foreach (element, structure->elements)
            gds_flatten(gds, element, take_polygon, &flat);
    }
    CLEAR(flat.scratch);
    foreach (item, flat.rects)
        arrput(flat.scratch, item->rect);
    flat.index = rect_index_of(flat.scratch);
    arrfree(flat.scratch);
    return flat;
}

static void flat_metal_free(FlatMetal *flat) {
    arrfree(flat->rects);
    arrfree(flat->is_cut);
    rect_index_free(&flat->index);
}

// A new array of the parts of the metal, cuts aside, that lie within a shape on its level.
static OwnedRect *metal_within(const FlatMetal *flat, OwnedRect shape) {
    IndexedRect *near = NULL;
    OwnedRect *within = NULL;
    rect_index_find(&flat->index, shape.rect, &near);
    foreach (item, near) {
        OwnedRect part = flat->rects[item->id];
        if (part.layer == shape.layer && !flat->is_cut[part.owner] &&
            rects_overlap(part.rect, shape.rect))
            arrput(within,
                   ((OwnedRect){rect_within(part.rect, shape.rect), part.layer, part.owner}));
    }
    arrfree(near);
    return within;
}

// Overlapping shapes count twice.
static double area_within(const FlatMetal *flat, OwnedRect shape) {
    OwnedRect *within = metal_within(flat, shape);
    double area = 0;
    foreach (part, within)
        area += rect_area(part->rect);
    arrfree(within);
    return area;
}

// The area of the pins that lies on a part's metal.
static double agreement(const DrawnMacro *drawn, MacroPart part, const Gds *gds,
                        const LayerMap *map) {
    FlatMetal flat = flat_metal_new(&part, 1, gds, map);
    double area = 0;
    foreach (shape, drawn->pin_metal)
        area += area_within(&flat, *shape);
    flat_metal_free(&flat);
    return area;
}

static void add_part(DrawnMacro *drawn, int32_t structure, LefForeign foreign, Point origin,
                     const Gds *gds, const LayerMap *map) {
    Placement readings[FOREIGN_READINGS];
    lef_foreign_readings(foreign, origin, readings);
    bool is_in_doubt = origin.x || origin.y || foreign.offset.x || foreign.offset.y;
    MacroPart best = {0};
    double most = -1;
    for (int i = 0; i < (is_in_doubt ? FOREIGN_READINGS : 1); i++) {
        MacroPart part = {structure, placements_joined(readings[i], (Placement){.offset = origin})};
        double area = is_in_doubt ? agreement(drawn, part, gds, map) : 0;
        if (area > most) {
            most = area;
            best = part;
        }
    }
    arrput(drawn->parts, best);
}

static int32_t structure_named(const char *name, const Gds *gds, const Names *structure_names) {
    int32_t structure = names_find(structure_names, word_of(name));
    if (structure == NOT_FOUND)
        fail("no GDSII file draws cell %s; add the one that does with another --gds", name);
    if (gds->structures[structure].has_missing_part)
        fail("cell %s places a structure that no GDSII file draws; add the file that does", name);
    return structure;
}

DrawnMacro drawn_macro_new(const LefMacro *macro, const Gds *gds, const Names *structure_names,
                           const LayerMap *map) {
    DrawnMacro drawn = {.owners = LENGTH(macro->pins)};
    GdsScale scale = gds_scale(gds, macro->units);
    Point origin = point_on_grid(scale, macro->origin);
    for (int32_t pin = 0; pin < LENGTH(macro->pins); pin++)
        foreach (shape, macro->pins[pin].shapes)
            if (map->lef->layers[shape->layer].type == LEF_ROUTING)
                arrput(drawn.pin_metal,
                       ((OwnedRect){rect_moved(rect_on_grid(scale, shape->rect), origin),
                                    map->lef->layers[shape->layer].level, pin}));
    Arena arena = {0};
    LefForeign *foreigns = lef_foreigns(map->lef, macro, &arena);
    if (!foreigns)
        arrput(foreigns, (LefForeign){.name = macro->name});
    foreach (foreign, foreigns) {
        // A FOREIGN may be left over from before the cell was renamed.
        if (LENGTH(foreigns) == 1 && names_find(structure_names, word_of(foreign->name)) < 0)
            foreign->name = macro->name;
        foreign->offset = point_on_grid(scale, foreign->offset);
        add_part(&drawn, structure_named(foreign->name, gds, structure_names), *foreign, origin,
                 gds, map);
    }
    arrfree(foreigns);
    arena_free(&arena);
    return drawn;
}

void drawn_macro_free(DrawnMacro *drawn) {
    arrfree(drawn->parts);
    arrfree(drawn->pin_metal);
    arrfree(drawn->real_metal);
}

// Sets of the owners that touch, for free(). Leaves the rectangles in their order.
static int32_t *joined_owners(const OwnedRect *rects, int32_t owners) {
    OwnedRect *copy = NEW(OwnedRect, arrlenu(rects));
    copy_bytes(copy, rects, arrlenu(rects) * sizeof *copy);
    int32_t *sets = sets_new(owners);
    join_touching(copy, LENGTH(rects), sets);
    free(copy);
    return sets;
}

// Sets of the pins' shapes that touch and are of one pin.
static int32_t *pin_groups(const OwnedRect *pin_metal) {
    OwnedRect *shapes = NULL;
    int32_t *groups = sets_new(LENGTH(pin_metal));
    for (int32_t i = 0; i < LENGTH(pin_metal); i++) {
        arrput(shapes, ((OwnedRect){pin_metal[i].rect, pin_metal[i].layer, i}));
        if (i + 1 == LENGTH(pin_metal) || pin_metal[i + 1].owner != pin_metal[i].owner) {
            join_touching(shapes, LENGTH(shapes), groups);
            CLEAR(shapes);
        }
    }
    arrfree(shapes);
    return groups;
}

// How much of a group of a pin's shapes lies on one conductor.
typedef struct {
    struct GroupAndConductor {
        int32_t group, conductor;
    } key;
    double area;
    OwnedRect place; // a part of that area, with the pin for its owner
} Overlap;

// For each group, at its first shape, the largest overlap; for free().
static Overlap *largest_overlaps(const DrawnMacro *drawn, const FlatMetal *flat,
                                 int32_t *conductors) {
    Overlap *overlaps = NULL, *largest = NEW(Overlap, arrlenu(drawn->pin_metal));
    int32_t *groups = pin_groups(drawn->pin_metal);
    for (int32_t i = 0; i < LENGTH(drawn->pin_metal); i++) {
        OwnedRect *within = metal_within(flat, drawn->pin_metal[i]);
        foreach (part, within) {
            Overlap overlap = {{set_of(groups, i), set_of(conductors, part->owner)},
                               rect_area(part->rect),
                               {part->rect, part->layer, drawn->pin_metal[i].owner}};
            ptrdiff_t known = hmgeti(overlaps, overlap.key);
            overlap.area += known < 0 ? 0 : overlaps[known].area;
            hmputs(overlaps, overlap);
            if (overlap.area > largest[overlap.key.group].area)
                largest[overlap.key.group] = overlap;
        }
        arrfree(within);
    }
    hmfree(overlaps);
    free(groups);
    return largest;
}

void drawn_macro_trace(DrawnMacro *drawn, const Gds *gds, const LayerMap *map) {
    FlatMetal flat = flat_metal_new(drawn->parts, arrlenu(drawn->parts), gds, map);
    int32_t *conductors = joined_owners(flat.rects, LENGTH(flat.is_cut));
    int32_t *owners = NEW(int32_t, arrlenu(flat.is_cut)); // of each conductor, plus one
    Overlap *largest = largest_overlaps(drawn, &flat, conductors);
    for (Overlap *overlap = largest; overlap < largest + LENGTH(drawn->pin_metal); overlap++) {
        if (overlap->area == 0)
            continue;
        int32_t *owner = &owners[overlap->key.conductor];
        if (!*owner)
            *owner = overlap->place.owner + 1;
        else if (*owner != overlap->place.owner + 1) // two pins are one conductor, so they touch
            arrput(drawn->real_metal, overlap->place);
    }
    foreach (item, flat.rects) {
        int32_t *owner = &owners[set_of(conductors, item->owner)];
        if (!*owner)
            *owner = ++drawn->owners;
        if (!flat.is_cut[item->owner] || area_within(&flat, *item) == 0) // else metal stands for it
            arrput(drawn->real_metal, ((OwnedRect){item->rect, item->layer, *owner - 1}));
    }
    free(largest);
    free(owners);
    free(conductors);
    flat_metal_free(&flat);
}
