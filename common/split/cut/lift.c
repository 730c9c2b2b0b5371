#include "split/cut/lift.h"

#include "split/cut/def_nets.h"
#include "split/design/canonical.h"

static int32_t add_plain_via_kind(Design *whole, int32_t lower) {
    int32_t first = LENGTH(whole->patches);
    for (int32_t layer = lower; layer <= lower + 1; layer++) {
        Rect pad = rect_grown((Rect){0}, (whole->layers[layer].width + 1) / 2);
        arrput(whole->patches, ((Patch){pad, (uint8_t)layer}));
    }
    arrput(whole->via_kinds, (ViaKind){canonical_patches(whole->patches, first)});
    return LENGTH(whole->via_kinds) - 1;
}

// The via that the router uses most from `layer` to the next, so that a lifted net looks no
// different from the others.
static int32_t usual_via_kind(Design *whole, int32_t layer) {
    int32_t *uses = NEW(int32_t, arrlenu(whole->via_kinds)), best = NONE;
    foreach (net, whole->fragments)
        foreach (via, whole->vias, net->vias)
            uses[via->kind] += via->layer == layer;
    for (int32_t kind = 0; kind < LENGTH(whole->via_kinds); kind++)
        if (uses[kind] > (best == NONE ? 0 : uses[best]) &&
            patches_top(whole->patches, whole->via_kinds[kind].shapes) == layer + 1)
            best = kind;
    free(uses);
    return best == NONE ? add_plain_via_kind(whole, layer) : best;
}

// The pin's highest metal, as placed. Its layer is UINT8_MAX if it has none.
static Patch landing_of(const Design *whole, const Pin *pin) {
    Placement placement;
    Span shapes = pin_shapes(whole, pin, &placement);
    Patch landing = {.layer = UINT8_MAX};
    foreach (patch, whole->patches, shapes)
        if (!patch->is_cut && (landing.layer == UINT8_MAX || patch->layer > landing.layer))
            landing = (Patch){rect_placed(patch->rect, placement), patch->layer};
    return landing;
}

static void lift_net(Design *whole, int32_t split, const int32_t *via_kinds, Fragment *net) {
    int32_t first_via = LENGTH(whole->vias), first_patch = LENGTH(whole->patches);
    Rect plate = whole->pins[net->pins.first].box;
    foreach (pin, whole->pins, net->pins) {
        Patch landing = landing_of(whole, pin);
        for (int32_t layer = landing.layer; layer <= split; layer++)
            arrput(whole->vias,
                   ((Via){rect_centre(landing.rect), (uint8_t)layer, via_kinds[layer]}));
        plate = rect_hull(plate, pin->box);
    }
    for (int32_t layer = split + 1; layer < LENGTH(whole->layers); layer++) {
        arrput(whole->patches, ((Patch){plate, (uint8_t)layer}));
        if (layer > split + 1)
            arrput(whole->vias,
                   ((Via){rect_centre(plate), (uint8_t)(layer - 1), via_kinds[layer - 1]}));
    }
    net->wires = (Span){0};
    net->vias = SPAN_SINCE(whole->vias, first_via);
    net->patches = SPAN_SINCE(whole->patches, first_patch);
}

static void refuse_unlifted(const NetList *list, const Def *def, const long *lines) {
    for (int32_t net = 0; net < LENGTH(def->nets); net++)
        if (lines[net])
            fail_at(list->file, lines[net],
                    "net '%s' cannot be lifted: it is a supply, or has no two pins; leave it out",
                    def->nets[net].name);
}

void lift_nets(Design *whole, int32_t split, const NetList *list, const Def *def, const Lef *lef) {
    if (split == LENGTH(whole->layers) - 1)
        fail("there is no layer above %s to lift nets to; split lower", whole->layers[split].name);
    int32_t via_kinds[DESIGN_LAYER_LIMIT] = {0}, lifted = 0;
    for (int32_t layer = 0; layer < LENGTH(whole->layers) - 1; layer++)
        via_kinds[layer] = usual_via_kind(whole, layer);
    long *lines = net_list_lines(list, def);
    int32_t *def_nets = def_nets_of_pins(def, lef, whole);
    foreach (net, whole->fragments) {
        int32_t def_net = net->pins.count > 1 ? def_nets[net->pins.first] : NOT_FOUND;
        if (def_net != NOT_FOUND && lines[def_net]) {
            lines[def_net] = 0;
            lift_net(whole, split, via_kinds, net);
            lifted++;
        }
    }
    refuse_unlifted(list, def, lines);
    whole->is_estimate = true;
    note(
        "%s: %d signal nets are lifted and nothing is routed again, so what follows is an estimate",
        whole->name, lifted);
    free(def_nets);
    free(lines);
}
