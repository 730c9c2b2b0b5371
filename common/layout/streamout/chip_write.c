#include "layout/streamout/chip_write.h"

#include "eda/gds/gds_write.h"

typedef enum { UNSEEN, WRITTEN, LEFT_OUT } StructureState;

typedef struct {
    FILE *file;
    const Chip *chip;
    const Sides *sides;
    StructureState *states; // for each structure of the library
    const char **via_names; // for each kind of via: NULL until it is used, "" if it is left out
    Names names;            // of the structures that are made here
    Arena arena;
} ChipWriter;

static bool is_wanted(const ChipWriter *writer, GdsLayer layer) {
    return !writer->sides || is_in_beol(writer->sides, layer);
}

static bool write_structure(ChipWriter *writer, int32_t index);

// Writes first what the element places.
static bool keeps_element(ChipWriter *writer, const GdsElement *element) {
    return gds_is_reference(element)
               ? write_structure(writer, element->structure)
               : is_wanted(writer, (GdsLayer){element->layer, element->datatype});
}

// Writes it unless that is done already. Returns whether it is in the file.
static bool write_structure(ChipWriter *writer, int32_t index) {
    if (writer->states[index] != UNSEEN)
        return writer->states[index] == WRITTEN;
    const Gds *gds = writer->chip->gds;
    const GdsStructure *structure = &gds->structures[index];
    bool is_kept = !writer->sides;
    foreach (element, structure->elements)
        is_kept |= keeps_element(writer, element);
    writer->states[index] = is_kept ? WRITTEN : LEFT_OUT;
    if (!is_kept)
        return false;
    gds_copy(writer->file, gds, (GdsSpan){structure->span.start, structure->name_span.end});
    foreach (element, structure->elements)
        if (keeps_element(writer, element))
            gds_copy(writer->file, gds, element->span);
    gds_end_structure(writer->file);
    return true;
}

// `wish`, with a number after it if another structure has that name.
static const char *new_name(ChipWriter *writer, const char *wish) {
    const char *name = wish;
    for (int32_t number = (int32_t)writer->names.count;; number++) {
        int32_t known = names_find(&writer->chip->structure_names, word_of(name));
        if ((known == NOT_FOUND || writer->states[known] != WRITTEN) &&
            names_find(&writer->names, word_of(name)) == NOT_FOUND)
            break;
        name = arena_format(&writer->arena, "%s_%d", wish, number + 1);
    }
    names_set(&writer->names, name, 0);
    return name;
}

static void put_rect(const ChipWriter *writer, const GdsLayer *targets, Rect rect) {
    rect = rect_on_grid(writer->chip->scale, rect);
    foreach (target, targets)
        if (rect.x0 < rect.x1 && rect.y0 < rect.y1 && is_wanted(writer, *target))
            gds_put_rect(writer->file, target->number, target->datatype, rect);
}

static const char *write_via(ChipWriter *writer, const DefViaKind *kind) {
    const LayerMap *map = writer->chip->map;
    bool is_kept = false;
    foreach (shape, kind->shapes)
        is_kept |= is_wanted(writer, *layer_map_targets(map, shape->layer, PURPOSE_VIA));
    if (!is_kept)
        return "";
    const char *name = new_name(writer, arena_format(&writer->arena, "VIA_%s", kind->name));
    gds_begin_structure(writer->file, name);
    foreach (shape, kind->shapes)
        put_rect(writer, layer_map_targets(map, shape->layer, PURPOSE_VIA), shape->rect);
    gds_end_structure(writer->file);
    return name;
}

static void put_cells(const ChipWriter *writer) {
    const Chip *chip = writer->chip;
    foreach (component, chip->def->components)
        foreach (part, chip->macros[component->macro].parts)
            if (writer->states[part->structure] == WRITTEN)
                gds_put_reference(
                    writer->file, chip->gds->structures[part->structure].name,
                    placements_joined(part->placement, chip_placement(chip, component)));
}

// A via off the grid is rounded shape by shape, as the FEOL's and the check's are.
static void put_via(const ChipWriter *writer, const DefVia *via) {
    const Chip *chip = writer->chip;
    if (!rect_is_on_grid(chip->scale, rect_between(via->at, via->at)))
        foreach (shape, chip->def->via_kinds[via->kind].shapes)
            put_rect(writer, layer_map_targets(chip->map, shape->layer, PURPOSE_VIA),
                     rect_moved(shape->rect, via->at));
    else if (*writer->via_names[via->kind])
        gds_put_reference(writer->file, writer->via_names[via->kind],
                          (Placement){.offset = point_on_grid(chip->scale, via->at)});
}

static void put_shape(void *context, const LayoutShape *shape) {
    const ChipWriter *writer = context;
    put_rect(writer, chip_targets(writer->chip, shape), shape->rect);
}

// Each shape gets the name, as some of a port's may be joined only outside the design.
static void put_port_name(const ChipWriter *writer, const DefPort *port, const LefShape *shape) {
    const Chip *chip = writer->chip;
    if (chip->lef->layers[shape->layer].type == LEF_CUT ||
        !is_wanted(writer, *layer_map_targets(chip->map, shape->layer, PURPOSE_PIN)))
        return;
    foreach (target, chip->map->targets[shape->layer][PURPOSE_PIN_NAME])
        gds_put_text(writer->file, target->number, target->datatype,
                     rect_centre(rect_on_grid(chip->scale, shape->rect)), port->name);
}

static void write_top(ChipWriter *writer, const char *name) {
    const Chip *chip = writer->chip;
    gds_begin_structure(writer->file, name);
    if (!writer->sides)
        chip_put_die(writer->file, chip);
    put_cells(writer);
    foreach (via, chip->def->vias)
        put_via(writer, via);
    shapes_of_design(chip->def, chip->lef,
                     &(ShapeSink){put_shape, writer, SHAPES_OF_TOP & ~SHAPE_VIA, ALL_LAYERS});
    foreach (port, chip->def->ports)
        foreach (shape, port->shapes)
            put_port_name(writer, port, shape);
    gds_end_structure(writer->file);
}

void chip_put_die(FILE *file, const Chip *chip) {
    foreach (target, chip->map->die)
        if (chip->def->has_die)
            gds_put_rect(file, target->number, target->datatype,
                         rect_on_grid(chip->scale, chip->def->die));
}

void chip_write(FILE *file, const Chip *chip, const Sides *sides) {
    const Def *def = chip->def;
    ChipWriter writer = {.file = file,
                         .chip = chip,
                         .sides = sides,
                         .states = NEW(StructureState, arrlenu(chip->gds->structures)),
                         .via_names = NEW(const char *, arrlenu(def->via_kinds))};
    const char *design = def->name ? def->name : "top";
    gds_begin_library(file, design, chip->gds->metres_per_unit);
    for (int32_t i = 0; i < LENGTH(chip->lef->macros); i++)
        foreach (part, chip->macros[i].parts)
            write_structure(&writer, part->structure);
    const char *top = new_name(&writer, design);
    foreach (via, def->vias)
        if (!writer.via_names[via->kind] &&
            rect_is_on_grid(chip->scale, rect_between(via->at, via->at)))
            writer.via_names[via->kind] = write_via(&writer, &def->via_kinds[via->kind]);
    write_top(&writer, top);
    gds_end_library(file);
    free(writer.states);
    free(writer.via_names);
    names_free(&writer.names);
    arena_free(&writer.arena);
}
