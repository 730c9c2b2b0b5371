// Cuts power and ground. A piece stays a supply only if the FEOL shows that it is one; the rest,
// such as an input that is tied above the split, look like any other fragment.
#include "split/cut/cutter.h"
#include "split/design/canonical.h"

static bool feeds_supply(const Design *whole, const Item *item) {
    const Pin *pin = item->type == ITEM_PIN ? &whole->pins[item->index] : NULL;
    return item->type == ITEM_SUPPLY_PIN || (pin && pin->cell == NONE && pin->is_inout);
}

static bool is_plainly_supply(const Cutter *cutter, int32_t first_item) {
    bool leads_up = false;
    for (int32_t i = first_item; i != NONE; i = cutter->items[i].next) {
        if (feeds_supply(cutter->whole, &cutter->items[i]))
            return true;
        leads_up |= cutter->items[i].in_beol;
    }
    return !leads_up;
}

// Of a via that leads up, the pads stay.
static void keep_wiring(const Cutter *cutter, const Item *item) {
    const Design *whole = cutter->whole;
    Design *design = &cutter->parts->design;
    if (item->type == ITEM_WIRE) {
        arrput(design->wires, whole->wires[item->index]);
    } else if (item->type == ITEM_PATCH) {
        arrput(design->patches, whole->patches[item->index]);
    } else if (item->type == ITEM_VIA && !item->in_beol) {
        arrput(design->supply_vias, whole->vias[item->index]);
    } else if (item->type == ITEM_VIA) {
        const Via *via = &whole->vias[item->index];
        foreach (pad, whole->patches, whole->via_kinds[via->kind].shapes)
            if (pad->layer <= cutter->split && !pad->is_cut)
                arrput(design->patches, ((Patch){rect_moved(pad->rect, via->at), pad->layer}));
    }
}

static void wires_to_patches(Design *design, int32_t first) {
    Span wires = canonical_wires(design->wires, first);
    foreach (wire, design->wires, wires)
        arrput(design->patches, ((Patch){wire_metal(wire), wire->layer}));
    arrsetlen(design->wires, (size_t)first);
}

// Ports that the piece joins become one.
static void keep_pin(const Cutter *cutter, const Pin *pin, Supply *supply) {
    Design *design = &cutter->parts->design;
    if (pin->cell != NONE && !pin->drives)
        arrput(design->ties, ((Tie){pin->cell, pin->terminal, LENGTH(design->supplies)}));
    if (pin->cell == NONE && (!*supply->port_name || strcmp(pin->port_name, supply->port_name) < 0))
        supply->port_name = pin->port_name;
    copy_patches(&design->patches, cutter->whole->patches, pin->shapes);
}

static void keep_supply(const Cutter *cutter, int32_t first_item, const SupplyNet *net) {
    Design *design = &cutter->parts->design;
    const Item *items = cutter->items;
    Supply supply = {net->name, "", net->is_ground};
    int32_t patches = LENGTH(design->patches), wires = LENGTH(design->wires);
    int32_t vias = LENGTH(design->supply_vias);
    for (int32_t i = first_item; i != NONE; i = items[i].next)
        if (items[i].type == ITEM_PIN)
            keep_pin(cutter, &cutter->whole->pins[items[i].index], &supply);
    supply.port_shapes = canonical_patches(design->patches, patches);
    patches = LENGTH(design->patches);
    for (int32_t i = first_item; i != NONE; i = items[i].next)
        keep_wiring(cutter, &items[i]);
    wires_to_patches(design, wires);
    supply.patches = canonical_patches(design->patches, patches);
    supply.vias = canonical_vias(design->supply_vias, vias);
    arrput(design->supplies, supply);
}

// Returns whether the fragment holds a pin.
static bool keep_tied_fragment(Cutter *cutter, int32_t first_item, bool is_ground) {
    CutParts *parts = cutter->parts;
    arrput(parts->key.ties, ((TieKey){LENGTH(parts->design.fragments), is_ground}));
    arrput(parts->key.fragments,
           ((FragmentKey){LENGTH(cutter->whole->fragments) + is_ground, NONE}));
    cutter_keep_fragment(cutter, first_item);
    return arrlast(parts->design.fragments).pins.count > 0;
}

static void add_supply_pins(Cutter *cutter, bool is_ground) {
    const Design *whole = cutter->whole;
    Span *pins = NEW(Span, arrlenu(whole->masters));
    for (int32_t i = LENGTH(whole->supply_pins) - 1; i >= 0; i--) {
        Span *span = &pins[whole->supply_pins[i].master];
        *span = (Span){i, span->count + 1};
    }
    foreach (cell, whole->cells)
        foreach (pin, whole->supply_pins, pins[cell->master])
            if (pin->is_ground == is_ground)
                cutter_add_supply_pin(cutter, cell, pin);
    free(pins);
}

// All nets of one polarity are cut together, as only the BEOL may tell them apart.
static void cut_polarity(Cutter *cutter, bool is_ground) {
    const Design *whole = cutter->whole;
    int32_t *nets = NULL; // for each item but the cells' supply pins, which come last
    cutter_clear(cutter);
    foreach (net, whole->supply_nets) {
        if (net->is_ground == is_ground)
            cutter_add_net(cutter, &net->items);
        while (LENGTH(nets) < LENGTH(cutter->items))
            arrput(nets, (int32_t)(net - whole->supply_nets));
    }
    if (!nets)
        return;
    add_supply_pins(cutter, is_ground);
    join_touching(cutter->rects, LENGTH(cutter->rects), cutter->parents);
    cutter_chain(cutter);
    bool ties_pins = false;
    for (int32_t i = 0; i < LENGTH(nets); i++) {
        if (!cutter_starts_piece(cutter, i))
            continue;
        if (is_plainly_supply(cutter, i))
            keep_supply(cutter, i, &whole->supply_nets[nets[i]]);
        else
            ties_pins |= keep_tied_fragment(cutter, i, is_ground);
    }
    cutter->parts->key.unscored[NET_TIED] += ties_pins;
    arrfree(nets);
}

void cut_supply_nets(const Design *whole, int32_t split, CutParts *parts) {
    Cutter cutter = {whole, split, parts};
    cut_polarity(&cutter, false);
    cut_polarity(&cutter, true);
    cutter_free(&cutter);
}
