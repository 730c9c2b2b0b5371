#include "layout/supplies.h"

#include "geom/touching.h"
#include "layout/shape.h"

typedef struct {
    bool has_cell_pin, has_cell_output;
} NetPins;

static NetPins *survey_pins(const Def *def, const Lef *lef) {
    NetPins *nets = NEW(NetPins, arrlenu(def->nets));
    foreach (component, def->components) {
        const LefPin *pins = lef->macros[component->macro].pins;
        for (int32_t i = 0; i < LENGTH(pins); i++) {
            int32_t net = def->pin_nets[component->first_pin + i];
            if (net == NOT_FOUND)
                continue;
            nets[net].has_cell_pin = true;
            nets[net].has_cell_output |= pins[i].direction == PIN_OUTPUT;
        }
    }
    return nets;
}

static Names supply_pin_names(const Lef *lef) {
    Names names = {0};
    foreach (macro, lef->macros)
        foreach (pin, macro->pins)
            if (pin->use >= USE_POWER)
                names_set(&names, pin->name, (int32_t)pin->use);
    return names;
}

// The owners are the nets, then power, then ground.
static int32_t owner_of(const Def *def, PinUse use) {
    return LENGTH(def->nets) + (use == USE_GROUND);
}

typedef struct {
    const Def *def;
    const Lef *lef;
    OwnedRect *rects;
} Rails;

static void take_supply_pin(void *context, const LayoutShape *shape) {
    Rails *rails = context;
    const LefLayer *layer = &rails->lef->layers[shape->layer];
    int32_t owner = owner_of(rails->def, shape->net == ANY_GROUND ? USE_GROUND : USE_POWER);
    if (shape->net < NO_NET && layer->type == LEF_ROUTING)
        arrput(rails->rects, ((OwnedRect){shape->rect, layer->level, owner}));
}

// Centre lines and centres are enough to find a rail, and cannot graze one.
static OwnedRect *wiring_of(const Def *def, const bool *is_doubtful) {
    OwnedRect *rects = NULL;
    foreach (wire, def->wires)
        if (is_doubtful[wire->net])
            arrput(rects,
                   ((OwnedRect){rect_between(wire->from, wire->to), wire->level, wire->net}));
    foreach (via, def->vias)
        if (is_doubtful[via->net])
            arrput(rects, ((OwnedRect){rect_between(via->at, via->at),
                                       def->via_kinds[via->kind].bottom, via->net}));
    return rects;
}

static void find_by_touch(const Def *def, const Lef *lef, const bool *is_doubtful, PinUse *uses) {
    Rails rails = {def, lef, wiring_of(def, is_doubtful)};
    if (!rails.rects)
        return;
    shapes_of_design(def, lef, &(ShapeSink){take_supply_pin, &rails, SHAPE_PIN, ALL_LAYERS});
    int32_t *parents = sets_new(LENGTH(def->nets) + 2);
    join_touching(rails.rects, LENGTH(rails.rects), parents);
    for (int32_t net = 0; net < LENGTH(def->nets); net++)
        for (PinUse use = USE_POWER; is_doubtful[net] && use <= USE_GROUND; use++)
            if (set_of(parents, net) == set_of(parents, owner_of(def, use)))
                uses[net] = use;
    free(parents);
    arrfree(rails.rects);
}

PinUse *supplies_find(const Def *def, const Lef *lef) {
    PinUse *uses = NEW(PinUse, arrlenu(def->nets));
    bool *is_doubtful = NEW(bool, arrlenu(def->nets));
    NetPins *pins = survey_pins(def, lef);
    Names names = supply_pin_names(lef);
    for (int32_t i = 0; i < LENGTH(def->nets); i++) {
        const DefNet *net = &def->nets[i];
        uses[i] = net->use;
        if (net->use >= USE_POWER || pins[i].has_cell_output)
            continue;
        int32_t named = names_find(&names, word_of(net->name));
        is_doubtful[i] = net->is_special && named == NOT_FOUND;
        if (named != NOT_FOUND)
            uses[i] = (PinUse)named;
        else if (net->is_special && !net->is_regular && !pins[i].has_cell_pin)
            uses[i] = USE_POWER; // it serves no cell's signal, so at most its polarity is in doubt
    }
    find_by_touch(def, lef, is_doubtful, uses);
    names_free(&names);
    free(pins);
    free(is_doubtful);
    return uses;
}
