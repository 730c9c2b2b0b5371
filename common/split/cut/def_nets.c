#include "split/cut/def_nets.h"

int32_t def_terminal(const Def *def, int32_t component, int32_t pin) {
    if (pin == NOT_FOUND)
        return NOT_FOUND;
    return (component == NOT_FOUND ? LENGTH(def->pin_nets) : def->components[component].first_pin) +
           pin;
}

static int32_t terminal_of_cell(const Def *def, const Lef *lef, int32_t component,
                                const char *pin) {
    if (component == NOT_FOUND)
        return NOT_FOUND;
    const LefMacro *macro = &lef->macros[def->components[component].macro];
    return def_terminal(def, component, names_find(&macro->pin_names, word_of(pin)));
}

int32_t *def_terminals_of_pins(const Def *def, const Lef *lef, const Design *design) {
    Names components = {0}, ports = {0};
    for (int32_t i = 0; i < LENGTH(def->components); i++)
        names_set(&components, def->components[i].name, i);
    for (int32_t i = 0; i < LENGTH(def->ports); i++)
        names_set(&ports, def->ports[i].name, i);
    int32_t *terminals = NEW(int32_t, arrlenu(design->pins)), *next = terminals;
    foreach (pin, design->pins) {
        if (pin->cell == NONE) {
            *next++ = def_terminal(def, NOT_FOUND, names_find(&ports, word_of(pin->port_name)));
        } else {
            int32_t component = names_find(&components, word_of(design->cells[pin->cell].name));
            *next++ = terminal_of_cell(def, lef, component, design->terminals[pin->terminal].name);
        }
    }
    names_free(&components);
    names_free(&ports);
    return terminals;
}

int32_t *def_nets_of_pins(const Def *def, const Lef *lef, const Design *design) {
    int32_t *nets = def_terminals_of_pins(def, lef, design), cell_pins = LENGTH(def->pin_nets);
    for (int32_t p = 0; p < LENGTH(design->pins); p++)
        if (nets[p] != NOT_FOUND)
            nets[p] =
                nets[p] < cell_pins ? def->pin_nets[nets[p]] : def->ports[nets[p] - cell_pins].net;
    return nets;
}

static int compare_net_keys(const void *left, const void *right) {
    const NetKey *a = left, *b = right;
    return a->net != b->net ? COMPARE(a->net, b->net) : strcmp(a->name, b->name);
}

void answer_key_name_nets(AnswerKey *key, const Design *design, const Def *def, const Lef *lef) {
    arrfree(key->nets);
    foreach (net, def->nets)
        arrput(key->nets, ((NetKey){NONE, arena_copy(&key->arena, net->name)}));
    int32_t *def_nets = def_nets_of_pins(def, lef, design);
    for (int32_t p = 0; p < LENGTH(design->pins); p++)
        if (def_nets[p] != NOT_FOUND)
            key->nets[def_nets[p]].net = key->fragments[design->pins[p].fragment].net;
    free(def_nets);
    SORT(key->nets, compare_net_keys);
}
