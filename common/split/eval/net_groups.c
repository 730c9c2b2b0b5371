#include "split/eval/net_groups.h"

#include <math.h>
#include <string.h>

#include "layout/clock_nets.h"

enum { MOST_STANDARD_CELL_PINS = 32 };

const char *const NET_ROLE_NAMES[] = {"signal", "buffer", "clock", NULL};

static bool is_buffer(const Design *design, const Instance *cell) {
    const Master *master = &design->masters[cell->master];
    const Terminal *terminals = &design->terminals[master->first_terminal];
    return master->terminal_count == 2 && terminals[0].is_output != terminals[1].is_output;
}

static bool is_clock(const Terminal *terminal) {
    bool has_liberty = !isnan(terminal->capacitance);
    return terminal->is_clock ||
           (!has_liberty && !terminal->is_output && pin_name_is_clock(terminal->name));
}

// For each net, the one on the input of the buffer that drives it, or NONE.
static int32_t *buffer_inputs(const Attack *attack) {
    const Design *design = &attack->design;
    int32_t *inputs = NEW(int32_t, arrlenu(design->cells));
    int32_t *feeds = NEW(int32_t, arrlenu(design->fragments));
    for (int32_t cell = 0; cell < LENGTH(design->cells); cell++)
        inputs[cell] = NONE;
    for (int32_t net = 0; net < LENGTH(design->fragments); net++)
        feeds[net] = NONE;
    foreach (pin, design->pins)
        if (pin->cell != NONE && !pin->drives && is_buffer(design, &design->cells[pin->cell]))
            inputs[pin->cell] = attack->key.fragments[pin->fragment].net;
    foreach (pin, design->pins)
        if (pin->cell != NONE && pin->drives)
            feeds[attack->key.fragments[pin->fragment].net] = inputs[pin->cell];
    free(inputs);
    return feeds;
}

NetRole *net_roles(const Attack *attack) {
    const Design *design = &attack->design;
    int32_t *feeds = buffer_inputs(attack);
    NetRole *roles = NEW(NetRole, arrlenu(design->fragments));
    foreach (pin, design->pins)
        if (pin->cell != NONE && pin->drives && is_buffer(design, &design->cells[pin->cell]))
            roles[attack->key.fragments[pin->fragment].net] = ROLE_BUFFER;
    foreach (pin, design->pins) {
        if (pin->cell == NONE || !is_clock(&design->terminals[pin->terminal]))
            continue;
        int32_t net = attack->key.fragments[pin->fragment].net;
        for (; net != NONE && roles[net] != ROLE_CLOCK; net = feeds[net])
            roles[net] = ROLE_CLOCK;
    }
    free(feeds);
    return roles;
}

// The first `*depth` levels of a name; those that it lacks are left in `*depth`. Synthesis starts
// the names that it makes up with `$`, and a dot in those divides nothing.
static const char *levels_of(const char *name, int32_t *depth, Arena *arena) {
    const char *end = name;
    for (const char *next = name; *depth > 0; --*depth) {
        next += strcspn(next, "/.$");
        if (*next != '/' && *next != '.')
            break;
        end = next++;
    }
    if (end > name && end[-1] == '\\')
        end--;
    return arena_text(arena, name, (size_t)(end - name));
}

const char *net_module(const Design *design, const Pin *driver, const char *net_name, int32_t depth,
                       Arena *arena) {
    if (driver->cell == NONE)
        return "";
    const Instance *cell = &design->cells[driver->cell];
    const char *module = levels_of(cell->name, &depth, arena);
    if (depth > 0 && design->masters[cell->master].terminal_count > MOST_STANDARD_CELL_PINS)
        return cell->name;
    return *module || !net_name ? module : levels_of(net_name, &depth, arena);
}

static int compare_groups(const void *a, const void *b) {
    const NetGroup *first = a, *second = b;
    int order = COMPARE(net_exposed_pins(&second->sum), net_exposed_pins(&first->sum));
    return order ? order : strcmp(first->name, second->name);
}

NetGroup *net_groups(const NetResult *nets, const char *const *names) {
    struct {
        const char *key;
        int32_t value;
    } *places = NULL;
    NetGroup *groups = NULL;
    for (int32_t i = 0; i < LENGTH(nets); i++) {
        if (shgeti(places, names[i]) < 0) {
            shput(places, names[i], LENGTH(groups));
            arrput(groups, ((NetGroup){.name = names[i], .sum.driver = NONE}));
        }
        NetGroup *group = &groups[shget(places, names[i])];
        group->nets++;
        group->sum.uncut += nets[i].uncut;
        group->sum.recovered += nets[i].recovered;
        group->sum.missed += nets[i].missed;
        group->sum.confidence += nets[i].confidence;
    }
    shfree(places);
    SORT(groups, compare_groups);
    return groups;
}
