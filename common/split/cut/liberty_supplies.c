#include "split/cut/liberty_supplies.h"

static void mark_pins(LefMacro *macro, const LibertyCell *cell) {
    foreach (supply, cell->supplies) {
        int32_t pin = names_find(&macro->pin_names, word_of(supply->name));
        if (pin != NOT_FOUND && macro->pins[pin].use < USE_POWER)
            macro->pins[pin].use = supply->is_ground ? USE_GROUND : USE_POWER;
    }
}

static void mark_nets(Def *def, const DefComponent *component, const LefMacro *macro) {
    for (int32_t pin = 0; pin < LENGTH(macro->pins); pin++) {
        int32_t *net = &def->pin_nets[component->first_pin + pin];
        if (*net == NOT_FOUND || macro->pins[pin].use < USE_POWER)
            continue;
        if (def->nets[*net].use < USE_POWER)
            def->nets[*net].use = macro->pins[pin].use;
        *net = NOT_FOUND;
    }
}

void liberty_mark_supplies(const Liberty *liberty, Lef *lef, Def *def) {
    foreach (macro, lef->macros) {
        const LibertyCell *cell = liberty_cell(liberty, macro->name);
        if (cell)
            mark_pins(macro, cell);
    }
    foreach (component, def->components)
        mark_nets(def, component, &lef->macros[component->macro]);
}
