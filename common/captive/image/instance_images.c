#include "captive/image/instance_images.h"

#include "captive/image/library_records.h"
#include "captive/library/abstract.h"
#include "captive/library/gate_netlist.h"
#include "geom/cover.h"
#include "layout/database.h"

// A layer of the LEF that the images show.
typedef struct {
    int32_t layer, plane;
} ShownLayer;

typedef struct {
    const PlacedDesign *design;
    LayoutDb wiring;
    ShownLayer *shown;  // stb_ds array
    IndexedRect *found; // stb_ds array
} Chip;

static Mirroring mirroring_of(Orientation orientation) {
    static const Mirroring MIRRORING[ORIENTATIONS] = {
        [ORIENT_FN] = MIRRORED_X, [ORIENT_FS] = MIRRORED_Y, [ORIENT_S] = MIRRORED_XY};
    return MIRRORING[orientation & ~ORIENT_W];
}

static void find_shown_layers(Chip *chip, const Image *image) {
    const Lef *lef = &chip->design->lef;
    for (int32_t i = 0; i < LENGTH(image->library->layers); i++) {
        ShownLayer shown = {names_find(&lef->layer_names, word_of(image->library->layers[i].name)),
                            image_plane_of_layer(image, i)};
        if (shown.layer != NOT_FOUND && shown.plane >= 0)
            arrput(chip->shown, shown);
    }
}

static int32_t in_picometres(const Def *def, int32_t length) {
    return (int32_t)((int64_t)length * PM_PER_UM / def->units);
}

static void draw_wiring(Chip *chip, Image *image, const DefComponent *component) {
    const Def *def = &chip->design->def;
    const Lef *lef = &chip->design->lef;
    Rect box = rect_placed(def_macro_outline(def, &lef->macros[component->macro]),
                           def_placement(def, lef, component));
    Point centre = rect_centre(box);
    Placement to_cell = {component->orientation & ORIENT_W ? ORIENT_E : ORIENT_N,
                         rect_centre(image->cell->outline)};
    foreach (shown, chip->shown) {
        layout_db_find(&chip->wiring, shown->layer, box, &chip->found);
        foreach (shape, chip->found) {
            Rect part = rect_moved(rect_within(shape->rect, box), (Point){-centre.x, -centre.y});
            part = (Rect){in_picometres(def, part.x0), in_picometres(def, part.y0),
                          in_picometres(def, part.x1), in_picometres(def, part.y1)};
            bitmap_fill(&image->planes[shown->plane],
                        pixels_covered(image_grid(image), rect_placed(part, to_cell)), true);
        }
    }
}

// `foreign` is how the macro's FOREIGN statement mirrors the cell.
static void write_instance(Writer *writer, Chip *chip, const Image *cell, Mirroring foreign,
                           const DefComponent *component) {
    Image image = image_copy(cell);
    image.design = chip->design->def.name;
    image.instance = component->name;
    image.mirroring = foreign ^ mirroring_of(component->orientation);
    image_mirror(&image, image.mirroring);
    draw_wiring(chip, &image, component);
    image_cut_at_outline(&image, (Point){0});
    image_write(writer, &image);
    image_free(&image);
}

void instance_images_write(Writer *writer, const PlacedDesign *design, const Library *library,
                           const Image *cells) {
    const Def *def = &design->def;
    const Lef *lef = &design->lef;
    gate_netlist_write_design(writer, def, lef);
    Chip chip = {design,
                 layout_db_new(def, lef, SHAPES_OF_WIRING | SHAPE_PORT | SHAPE_FILL, ALL_LAYERS)};
    const DefComponent ***by_macro = NEW(const DefComponent **, arrlenu(lef->macros));
    foreach (component, def->components)
        if (placed_cell(design, component))
            arrput(by_macro[component->macro], component);
    for (int32_t macro = 0; macro < LENGTH(lef->macros); macro++) {
        if (!by_macro[macro])
            continue;
        const Image *cell = &cells[design->cells[macro] - library->cells];
        Abstract abstract = abstract_of(&library->rules, lef, &lef->macros[macro], cell->cell);
        if (!chip.shown)
            find_shown_layers(&chip, cell);
        foreach (component, by_macro[macro])
            write_instance(writer, &chip, cell, mirroring_of(abstract.placement.orientation),
                           *component);
        arrfree(by_macro[macro]);
    }
    free(by_macro);
    arrfree(chip.shown);
    arrfree(chip.found);
    layout_db_free(&chip.wiring);
}
