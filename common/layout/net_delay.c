#include "layout/net_delay.h"

#include <math.h>

// In kΩ and fF, whose product is ps.
typedef struct {
    double resistance, capacitance;
} Parasitics;

static double known(float figure) {
    return isnan(figure) ? 0 : figure;
}

static LibertyPin pin_of(const LayoutDb *db, const Liberty *liberty,
                         const RouteTerminal *terminal) {
    if (terminal->component == NOT_FOUND)
        return (LibertyPin){0};
    const LefMacro *macro = &db->lef->macros[db->def->components[terminal->component].macro];
    const LibertyCell *cell = liberty_cell(liberty, macro->name);
    const LibertyPin *pin = cell ? liberty_pin(cell, macro->pins[terminal->pin].name) : NULL;
    return pin ? *pin : (LibertyPin){0};
}

static Parasitics wire_parasitics(const LayoutDb *db, const DefWire *wire) {
    const LefLayerRules *layer = &db->lef->layers[db->lef->routing[wire->level]].rules;
    double length = (double)points_distance(wire->from, wire->to) / db->def->units;
    double width = (double)wire->width / db->def->units;
    return (Parasitics){layer->resistance * length / width / 1000,
                        (layer->capacitance * width + 2 * layer->edge_capacitance) * length * 1000};
}

static Parasitics via_parasitics(const LayoutDb *db, const DefVia *via) {
    double conductance = 0;
    foreach (shape, db->def->via_kinds[via->kind].shapes) {
        const LefLayer *layer = &db->lef->layers[shape->layer];
        if (layer->type == LEF_CUT && layer->rules.resistance)
            conductance += 1000 / layer->rules.resistance;
    }
    return (Parasitics){conductance ? 1 / conductance : 0};
}

static Parasitics link_parasitics(const LayoutDb *db, const RouteTree *tree,
                                  const RouteNode *node) {
    return node->link == LINK_WIRE  ? wire_parasitics(db, &tree->wiring.wires[node->item])
           : node->link == LINK_VIA ? via_parasitics(db, &tree->wiring.vias[node->item])
                                    : (Parasitics){0};
}

double net_delay(const LayoutDb *db, const Liberty *liberty, const DefWiring *wiring) {
    RouteTree tree = route_tree_new(db, wiring);
    int32_t count = tree.nodes ? tree.nodes->end : 0;
    double *loads = NEW(double, (size_t)count), *delays = NEW(double, (size_t)count), last = 0;
    for (int32_t i = count - 1; i > 0; i--) {
        const RouteNode *node = &tree.nodes[i];
        Parasitics link = link_parasitics(db, &tree, node);
        if (node->terminal != NOT_FOUND)
            loads[i] += known(pin_of(db, liberty, &tree.terminals[node->terminal]).capacitance);
        delays[i] = link.resistance * (loads[i] + link.capacitance / 2);
        loads[node->parent] += loads[i] + link.capacitance;
    }
    for (int32_t i = 1; i < count; i++) {
        delays[i] += delays[tree.nodes[i].parent];
        last = tree.nodes[i].terminal == NOT_FOUND ? last : fmax(last, delays[i]);
    }
    if (count) {
        LibertyPin driver = pin_of(db, liberty, tree.terminals);
        last += fmax(0, known(driver.delay) + known(driver.resistance) * loads[0]);
    }
    free(delays);
    free(loads);
    route_tree_free(&tree);
    return last;
}
