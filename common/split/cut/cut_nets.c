// Finds each net's fragments by the shapes that touch.
#include "split/cut/cutter.h"

// A virtual pin that is given stays with the given fragment, even if it was guessed off its metal.
static void hold_together(Cutter *cutter, const Fragment *net) {
    if (cutter->split == cutter->whole->split && net->virtual_pins.count)
        for (int32_t i = 1; i < LENGTH(cutter->items); i++)
            sets_join(cutter->parents, 0, 2 * i);
}

// Puts the two sides of the split together again. A net's first items are its pins.
static bool pins_are_joined(const Cutter *cutter, const Fragment *net) {
    for (int32_t i = 0; i < LENGTH(cutter->items); i++)
        sets_join(cutter->parents, 2 * i, 2 * i + 1);
    for (int32_t i = 1; i < net->pins.count; i++)
        if (set_of(cutter->parents, 2 * i) != 0)
            return false;
    return true;
}

// NET_FAULTS if it has none. A lone driver is unused, and no fault.
static NetFault fault_of(const Cutter *cutter, const Fragment *net, bool lacks_pins) {
    int32_t drivers = 0, inouts = 0;
    foreach (pin, cutter->whole->pins, net->pins) {
        drivers += pin->drives;
        inouts += pin->is_inout;
    }
    bool is_wired = LENGTH(cutter->items) > net->pins.count;
    if (lacks_pins)
        return is_wired ? NET_OPEN : NET_UNROUTED;
    if (!net->pins.count)
        return NET_FAULTS;
    if (inouts)
        return NET_INOUT;
    if (drivers != 1)
        return drivers ? NET_MANY_DRIVERS : NET_UNDRIVEN;
    if (pins_are_joined(cutter, net))
        return NET_FAULTS;
    return is_wired ? NET_OPEN : NET_UNROUTED;
}

static int32_t driving_fragment(const Design *design, Span fragments) {
    foreach (fragment, design->fragments, fragments)
        foreach (pin, design->pins, fragment->pins)
            if (pin->drives)
                return (int32_t)(fragment - design->fragments);
    return NONE;
}

static void cut_net(Cutter *cutter, int32_t index, bool lacks_pins) {
    const Fragment *net = &cutter->whole->fragments[index];
    CutParts *parts = cutter->parts;
    int32_t first = LENGTH(parts->design.fragments);
    cutter_clear(cutter);
    cutter_add_net(cutter, net);
    join_touching(cutter->rects, LENGTH(cutter->rects), cutter->parents);
    hold_together(cutter, net);
    cutter_chain(cutter);
    for (int32_t i = 0; i < LENGTH(cutter->items); i++)
        if (cutter_starts_piece(cutter, i))
            cutter_keep_fragment(cutter, i);
    Span fragments = SPAN_SINCE(parts->design.fragments, first);
    NetFault fault = fault_of(cutter, net, lacks_pins);
    FragmentKey key = {index, NONE};
    if (fault == NET_FAULTS)
        key.source = driving_fragment(&parts->design, fragments);
    else
        parts->key.unscored[fault]++;
    for (int32_t i = 0; i < fragments.count; i++)
        arrput(parts->key.fragments, key);
}

void design_reserve(Design *design, const Design *like) {
    arrsetcap(design->pins, arrlenu(like->pins));
    arrsetcap(design->wires, arrlenu(like->wires));
    arrsetcap(design->vias, arrlenu(like->vias));
}

CutParts cut_nets(const Design *whole, const bool *lacks_pins, int32_t split) {
    CutParts parts = {0};
    design_reserve(&parts.design, whole);
    Cutter cutter = {whole, split, &parts};
    for (int32_t net = 0; net < LENGTH(whole->fragments); net++)
        cut_net(&cutter, net, lacks_pins && lacks_pins[net]);
    cutter_free(&cutter);
    return parts;
}
