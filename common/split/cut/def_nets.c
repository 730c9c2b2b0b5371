#include "split/cut/def_nets.h"

static int32_t net_of_cell_pin(const Def *def, const Lef *lef, int32_t index, const char *pin) {
    if (index == NOT_FOUND)
        return NOT_FOUND;
    const DefComponent *component = &def->components[index];
    int32_t place = names_find(&lef->macros[component->macro].pin_names, word_of(pin));
    return place == NOT_FOUND ? NOT_FOUND : def->pin_nets[component->first_pin + place];
}

int32_t *def_nets_of_pins(const Def *def, const Lef *lef, const Design *design) {
    Names components = {0}, port_nets = {0};
    for (int32_t i = 0; i < LENGTH(def->components); i++)
        names_set(&components, def->components[i].name, i);
    foreach (port, def->ports)
        names_set(&port_nets, port->name, port->net);
    int32_t *nets = NEW(int32_t, arrlenu(design->pins)), *next = nets;
    foreach (pin, design->pins) {
        if (pin->cell == NONE) {
            *next++ = names_find(&port_nets, word_of(pin->port_name));
        } else {
            int32_t component = names_find(&components, word_of(design->cells[pin->cell].name));
            *next++ = net_of_cell_pin(def, lef, component, design->terminals[pin->terminal].name);
        }
    }
    names_free(&components);
    names_free(&port_nets);
    return nets;
}

static int compare_net_keys(const void *left, const void *right) {
    const NetKey *a = left, *b = right;
    return a->net != b->net ? COMPARE(a->net, b->net) : strcmp(a->name, b->name);
}

void answer_key_name_nets(AnswerKey *key, const Design *design, const Def *def, const Lef *lef) {
    arrfree(key->nets);
    foreach (net, def->nets)
        arrput(key->nets, ((NetKey){NONE, arena_format(&key->arena, "%s", net->name)}));
    int32_t *def_nets = def_nets_of_pins(def, lef, design);
    for (int32_t p = 0; p < LENGTH(design->pins); p++)
        if (def_nets[p] != NOT_FOUND)
            key->nets[def_nets[p]].net = key->fragments[design->pins[p].fragment].net;
    free(def_nets);
    SORT(key->nets, compare_net_keys);
}
