#include "layout/clock_nets.h"

#include <strings.h>

bool pin_name_is_clock(const char *name) {
    static const char *const NAMES[] = {"CK", "CKN", "CP", "CPN", "CLK", "CLKN", "CLK_N"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (strcasecmp(name, NAMES[i]) == 0)
            return true;
    return false;
}

bool pin_is_clock(const Liberty *liberty, const LefMacro *macro, const LefPin *pin) {
    if (pin->direction == PIN_OUTPUT || pin->use != USE_SIGNAL)
        return pin->direction != PIN_OUTPUT && pin->use == USE_CLOCK;
    const LibertyCell *cell = liberty_cell(liberty, macro->name);
    const LibertyPin *known = cell ? liberty_pin(cell, pin->name) : NULL;
    return known ? known->is_clock : pin_name_is_clock(pin->name);
}

// Notes the nets on the cell's clock pins and, if it has one input, that as what feeds its output.
static void note_cell(const int32_t *nets, const LefMacro *macro, const Liberty *liberty,
                      bool *is_clock, int32_t *feeds) {
    int32_t inputs = 0, input = NOT_FOUND, output = NOT_FOUND;
    for (int32_t i = 0; i < LENGTH(macro->pins); i++) {
        if (nets[i] == NOT_FOUND)
            continue;
        is_clock[nets[i]] |= pin_is_clock(liberty, macro, &macro->pins[i]);
        inputs += macro->pins[i].direction != PIN_OUTPUT;
        *(macro->pins[i].direction == PIN_OUTPUT ? &output : &input) = nets[i];
    }
    if (inputs == 1 && output != NOT_FOUND)
        feeds[output] = input;
}

bool *clock_nets_find(const Def *def, const Lef *lef, const Liberty *liberty) {
    bool *is_clock = NEW(bool, arrlenu(def->nets));
    int32_t *feeds = NEW(int32_t, arrlenu(def->nets));
    for (int32_t net = 0; net < LENGTH(def->nets); net++) {
        is_clock[net] = def->nets[net].use == USE_CLOCK;
        feeds[net] = net;
    }
    foreach (component, def->components)
        note_cell(def->pin_nets + component->first_pin, &lef->macros[component->macro], liberty,
                  is_clock, feeds);
    for (int32_t leaf = 0; leaf < LENGTH(def->nets); leaf++)
        for (int32_t net = leaf; is_clock[net] && !is_clock[feeds[net]]; net = feeds[net])
            is_clock[feeds[net]] = true;
    free(feeds);
    return is_clock;
}
