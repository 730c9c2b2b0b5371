#include "split/export/feol_def.h"

#include "eda/def/def_write.h"
#include "split/export/def_plan.h"

typedef struct {
    DefWriter out;
    const Design *design;
    DefPlan plan;
    bool keeps_names;
    char name[32]; // the last that numbered() made
} FeolWriter;

#define PRINT(writer, ...) fprintf((writer)->out.file, __VA_ARGS__)

static const char *numbered(FeolWriter *writer, const char *stem, int32_t number) {
    snprintf(writer->name, sizeof writer->name, "%s%d", stem, number);
    return writer->name;
}

static const char *layer_name(const FeolWriter *writer, const Patch *patch) {
    const RoutingLayer *layer = &writer->design->layers[patch->layer];
    return patch->is_cut ? layer->cut_name : layer->name;
}

static int32_t width_in_file(const FeolWriter *writer, int32_t width) {
    return MAX(def_file_length(&writer->out, width), 1);
}

static void print_patch(const FeolWriter *writer, const char *keyword, const Patch *patch) {
    def_write_shape(&writer->out, keyword, layer_name(writer, patch), patch->rect);
}

static void print_patches(const FeolWriter *writer, const char *keyword, Span span) {
    foreach (patch, writer->design->patches, span)
        print_patch(writer, keyword, patch);
}

static Rect square(int32_t width, int32_t grid) {
    return rect_grown((Rect){0}, MAX(width / 2 / grid, 1) * grid);
}

// The real via's upper half is in the BEOL, so each gets the plainest one.
static void write_vias(const FeolWriter *writer) {
    const Design *design = writer->design;
    uint8_t split = (uint8_t)design->split;
    PRINT(writer, "VIAS %d ;\n", LENGTH(design->via_kinds) + LENGTH(writer->plan.pads));
    foreach (kind, design->via_kinds) {
        PRINT(writer, "- kept%td", kind - design->via_kinds);
        print_patches(writer, "RECT", kind->shapes);
        PRINT(writer, " ;\n");
    }
    foreach (pad, writer->plan.pads) {
        const RoutingLayer *layer = &design->layers[split];
        PRINT(writer, "- up%td", pad - writer->plan.pads);
        print_patch(writer, "RECT", &(Patch){*pad, split});
        if (*layer->cut_name)
            print_patch(writer, "RECT",
                        &(Patch){square(layer->cut_width, writer->plan.scale), split, true});
        print_patch(writer, "RECT",
                    &(Patch){square(layer[1].width, writer->plan.scale), split + 1});
        PRINT(writer, " ;\n");
    }
    PRINT(writer, "END VIAS\n");
}

// A rule must give a width for every layer.
static void write_rules(const FeolWriter *writer) {
    const Design *design = writer->design;
    if (!writer->plan.rules)
        return;
    PRINT(writer, "NONDEFAULTRULES %d ;\n", LENGTH(writer->plan.rules));
    foreach (rule, writer->plan.rules) {
        PRINT(writer, "- rule%td", rule - writer->plan.rules);
        foreach (layer, design->layers)
            PRINT(writer, "\n  + LAYER %s WIDTH %d", def_checked_name(layer->name),
                  width_in_file(writer, layer - design->layers == rule->layer ? rule->width
                                                                              : layer->width));
        PRINT(writer, " ;\n");
    }
    PRINT(writer, "END NONDEFAULTRULES\n");
}

static void write_components(const FeolWriter *writer) {
    const Design *design = writer->design;
    PRINT(writer, "COMPONENTS %d ;\n", LENGTH(design->cells));
    foreach (cell, design->cells) {
        PRINT(writer, "- c%td %s + PLACED", cell - design->cells,
              def_checked_name(design->masters[cell->master].name));
        def_write_point(&writer->out, (Point){cell->box.x0, cell->box.y0});
        PRINT(writer, " %s ;\n", orientation_name(cell->orientation));
    }
    PRINT(writer, "END COMPONENTS\n");
}

static void print_port_shapes(const FeolWriter *writer, Span shapes) {
    foreach (patch, writer->design->patches, shapes) {
        Point corner = {patch->rect.x0, patch->rect.y0};
        if (shapes.count > 1)
            PRINT(writer, "\n  + PORT");
        print_patch(writer, "LAYER",
                    &(Patch){rect_moved(patch->rect, (Point){-corner.x, -corner.y}), patch->layer});
        PRINT(writer, " + PLACED");
        def_write_point(&writer->out, corner);
        PRINT(writer, " N");
    }
    PRINT(writer, " ;\n");
}

static const char *direction_of(const Pin *port) {
    if (port->is_inout)
        return "INOUT";
    return port->drives ? "INPUT" : "OUTPUT";
}

static const char *use_of(const Supply *supply) {
    return supply->is_ground ? "GROUND" : "POWER";
}

// `number` is the port's pin, or its supply's number counted on from the last pin.
static void print_port_name(const FeolWriter *writer, const char *name, ptrdiff_t number) {
    if (writer->keeps_names)
        PRINT(writer, " %s", def_checked_name(name));
    else
        PRINT(writer, " p%td", number);
}

static void write_ports(const FeolWriter *writer) {
    const Design *design = writer->design;
    int32_t count = 0;
    foreach (pin, design->pins)
        count += pin->cell == NONE;
    foreach (supply, design->supplies)
        count += *supply->port_name != '\0';
    PRINT(writer, "PINS %d ;\n", count);
    foreach (pin, design->pins) {
        if (pin->cell != NONE)
            continue;
        PRINT(writer, "-");
        print_port_name(writer, pin->port_name, pin - design->pins);
        PRINT(writer, " + NET f%d + DIRECTION %s + USE SIGNAL", pin->fragment, direction_of(pin));
        print_port_shapes(writer, pin->shapes);
    }
    foreach (supply, design->supplies) {
        if (!*supply->port_name)
            continue;
        PRINT(writer, "-");
        print_port_name(writer, supply->port_name,
                        LENGTH(design->pins) + (supply - design->supplies));
        PRINT(writer, " + NET supply%td + SPECIAL + DIRECTION INOUT + USE %s",
              supply - design->supplies, use_of(supply));
        print_port_shapes(writer, supply->port_shapes);
    }
    PRINT(writer, "END PINS\n");
}

static void print_cell_pin(const FeolWriter *writer, int32_t cell, int32_t terminal) {
    PRINT(writer, "\n  ( c%d %s )", cell,
          def_checked_name(writer->design->terminals[terminal].name));
}

// Of an odd width, only the centre line and the ends lie on the file's grid.
static bool write_as_stripe(FeolWriter *writer, const Patch *patch) {
    Rect rect = patch->rect, line = rect;
    int32_t scale = writer->plan.scale;
    bool is_horizontal = rect.y0 % scale && rect.y1 % scale;
    if (!is_horizontal && !(rect.x0 % scale && rect.x1 % scale))
        return false;
    if (is_horizontal)
        line.y0 = line.y1 = rect_centre(rect).y;
    else
        line.x0 = line.x1 = rect_centre(rect).x;
    def_write_special_wire(&writer->out, layer_name(writer, patch),
                           is_horizontal ? rect.y1 - rect.y0 : rect.x1 - rect.x0, line);
    return true;
}

static void write_supply(FeolWriter *writer, const Supply *supply, const Tie *ties) {
    const Design *design = writer->design;
    PRINT(writer, "- supply%td", supply - design->supplies);
    foreach (tie, ties)
        print_cell_pin(writer, tie->cell, tie->terminal);
    PRINT(writer, "\n  + USE %s", use_of(supply));
    foreach (patch, design->patches, supply->patches) {
        writer->out.has_path = false;
        if (!write_as_stripe(writer, patch))
            print_patch(writer, "RECT", patch);
    }
    writer->out.has_path = false;
    foreach (via, design->supply_vias, supply->vias)
        def_write_special_via(&writer->out, design->layers[via->layer].name, via->at,
                              numbered(writer, "kept", via->kind));
    PRINT(writer, " ;\n");
}

// A tie that is declared but not wired is no part of the FEOL, and may be a key.
static bool is_drawn(const Supply *supply) {
    return supply->patches.count || supply->vias.count || *supply->port_name;
}

static void write_supplies(FeolWriter *writer) {
    const Design *design = writer->design;
    Tie **ties = NEW(Tie *, arrlenu(design->supplies));
    foreach (tie, design->ties)
        arrput(ties[tie->supply], *tie);
    int32_t count = 0;
    foreach (supply, design->supplies)
        count += is_drawn(supply);
    PRINT(writer, "SPECIALNETS %d ;\n", count);
    for (int32_t i = 0; i < LENGTH(design->supplies); i++) {
        if (is_drawn(&design->supplies[i]))
            write_supply(writer, &design->supplies[i], ties[i]);
        arrfree(ties[i]);
    }
    PRINT(writer, "END SPECIALNETS\n");
    free(ties);
}

static void write_wire(FeolWriter *writer, const Wire *wire) {
    const RoutingLayer *layer = &writer->design->layers[wire->layer];
    bool has_rule = wire->width != layer->width;
    DefWire path = {.from = {wire->line.x0, wire->line.y0},
                    .to = {wire->line.x1, wire->line.y1},
                    .width = wire->width,
                    .reach = {wire->reach_low, wire->reach_high}};
    def_write_wire(&writer->out, layer->name,
                   has_rule ? numbered(writer, "rule", def_plan_rule(&writer->plan, wire)) : NULL,
                   &path);
}

static void write_fragment(FeolWriter *writer, const Fragment *fragment) {
    const Design *design = writer->design;
    PRINT(writer, "- f%td", fragment - design->fragments);
    foreach (pin, design->pins, fragment->pins) {
        if (pin->cell == NONE) {
            PRINT(writer, "\n  ( PIN");
            print_port_name(writer, pin->port_name, pin - design->pins);
            PRINT(writer, " )");
        } else {
            print_cell_pin(writer, pin->cell, pin->terminal);
        }
    }
    writer->out.has_path = false;
    foreach (wire, design->wires, fragment->wires)
        write_wire(writer, wire);
    foreach (patch, design->patches, fragment->patches)
        def_write_patch(&writer->out, layer_name(writer, patch), patch->rect);
    foreach (via, design->vias, fragment->vias)
        def_write_via(&writer->out, design->layers[via->layer].name, via->at,
                      numbered(writer, "kept", via->kind));
    foreach (pin, design->virtual_pins, fragment->virtual_pins)
        if (virtual_pin_is_via(pin))
            def_write_via(&writer->out, design->layers[design->split].name, pin->at,
                          numbered(writer, "up", def_plan_pad(&writer->plan, pin)));
    PRINT(writer, " ;\n");
}

void design_write_def(FILE *file, const Design *design, bool keeps_names) {
    if (design->is_estimate)
        fail("design '%s' is marked as an estimate, not a layout; reroute the nets with liftnets "
             "and give layout2frag that DEF",
             design->name);
    DefPlan plan = def_plan(design);
    FeolWriter writer = {{file, plan.scale}, design, plan, keeps_names};
    PRINT(&writer, "VERSION 5.8 ;\nDIVIDERCHAR \"/\" ;\nBUSBITCHARS \"[]\" ;\n");
    PRINT(&writer, "DESIGN %s ;\nUNITS DISTANCE MICRONS %d ;\nDIEAREA",
          keeps_names && *design->name ? def_checked_name(design->name) : "unnamed",
          design->units / writer.plan.scale);
    def_write_rect(&writer.out, design->die);
    PRINT(&writer, " ;\n");
    write_vias(&writer);
    write_rules(&writer);
    write_components(&writer);
    write_ports(&writer);
    write_supplies(&writer);
    PRINT(&writer, "NETS %d ;\n", LENGTH(design->fragments));
    foreach (fragment, design->fragments)
        write_fragment(&writer, fragment);
    PRINT(&writer, "END NETS\nEND DESIGN\n");
    def_plan_free(&writer.plan);
}
