#include "split/cut/cutter.h"

#include "split/design/canonical.h"
#include "split/design/design_check.h"

static void add_item(Cutter *cutter, ItemType type, ptrdiff_t index) {
    int32_t owner = LENGTH(cutter->parents);
    arrput(cutter->items, ((Item){type, (int32_t)index, type == ITEM_PIN, .next = NONE}));
    arrput(cutter->parents, owner);
    arrput(cutter->parents, owner + 1);
}

static void add_rect(Cutter *cutter, Rect rect, int32_t layer) {
    Item *item = &arrlast(cutter->items);
    bool in_beol = layer > cutter->split;
    if (in_beol)
        item->above = item->in_beol ? rect_hull(item->above, rect) : rect;
    if (layer == cutter->split)
        item->pad = item->has_pad ? rect_hull(item->pad, rect) : rect;
    item->has_pad |= layer == cutter->split;
    item->in_beol |= in_beol;
    item->in_feol |= !in_beol;
    arrput(cutter->rects, ((OwnedRect){rect, layer, LENGTH(cutter->parents) - 2 + in_beol}));
}

static void add_shapes(Cutter *cutter, Span shapes, Placement placement) {
    foreach (patch, cutter->whole->patches, shapes)
        if (!patch->is_cut)
            add_rect(cutter, rect_placed(patch->rect, placement), patch->layer);
}

void cutter_clear(Cutter *cutter) {
    cutter->parts->piece_count += LENGTH(cutter->items);
    CLEAR(cutter->items);
    CLEAR(cutter->rects);
    CLEAR(cutter->parents);
}

void cutter_free(Cutter *cutter) {
    cutter_clear(cutter);
    arrfree(cutter->items);
    arrfree(cutter->rects);
    arrfree(cutter->parents);
    arrfree(cutter->crossings);
}

void cutter_add_net(Cutter *cutter, const Fragment *net) {
    const Design *whole = cutter->whole;
    foreach (pin, whole->pins, net->pins) {
        add_item(cutter, ITEM_PIN, pin - whole->pins);
        Placement placement;
        Span shapes = pin_shapes(whole, pin, &placement);
        add_shapes(cutter, shapes, placement);
    }
    foreach (wire, whole->wires, net->wires) {
        add_item(cutter, ITEM_WIRE, wire - whole->wires);
        add_rect(cutter, wire_metal(wire), wire->layer);
    }
    foreach (via, whole->vias, net->vias) {
        add_item(cutter, ITEM_VIA, via - whole->vias);
        add_shapes(cutter, whole->via_kinds[via->kind].shapes, (Placement){ORIENT_N, via->at});
    }
    foreach (patch, whole->patches, net->patches) {
        add_item(cutter, ITEM_PATCH, patch - whole->patches);
        add_rect(cutter, patch->rect, patch->layer);
    }
    foreach (pin, whole->virtual_pins, net->virtual_pins) {
        if (!virtual_pin_is_via(pin))
            continue;
        add_item(cutter, ITEM_VIRTUAL_PIN, pin - whole->virtual_pins);
        add_rect(cutter, pin->pad, whole->split);
    }
    foreach (patch, whole->patches, net->bridges) { // last, so that none starts a piece of others
        add_item(cutter, ITEM_BRIDGE, patch - whole->patches);
        add_rect(cutter, patch->rect, patch->layer);
        arrlast(cutter->items).in_feol = false;
    }
}

void cutter_add_supply_pin(Cutter *cutter, const Instance *cell, const SupplyPin *pin) {
    add_item(cutter, ITEM_SUPPLY_PIN, pin - cutter->whole->supply_pins);
    add_shapes(cutter, pin->shapes, cell_placement(cutter->whole, cell));
}

void cutter_chain(Cutter *cutter) {
    Item *items = cutter->items;
    for (int32_t i = 0; i < LENGTH(items); i++) {
        int32_t head = set_of(cutter->parents, 2 * i) / 2;
        if (head != i) {
            items[i].next = items[head].next;
            items[head].next = i;
        }
    }
}

static void add_crossing(Cutter *cutter, const Item *item, Point at, Rect pad, bool is_port) {
    int32_t upper = set_of(cutter->parents, 2 * (int32_t)(item - cutter->items) + 1);
    VirtualPin pin = {at, pad, LENGTH(cutter->parts->design.fragments), is_port};
    arrput(cutter->crossings, ((Crossing){pin, cutter->parts->piece_count + upper / 2}));
}

static void keep_pin(Cutter *cutter, const Item *item) {
    Pin pin = cutter->whole->pins[item->index];
    arrput(cutter->parts->design.pins, pin);
    if (!item->in_beol)
        return;
    Point centre = rect_centre(item->above);
    add_crossing(cutter, item, centre, rect_at(centre), pin.cell == NONE);
}

// Of a via that crosses the split from more than one layer down, the lower pads stay as patches.
static void keep_via(Cutter *cutter, const Item *item) {
    const Design *whole = cutter->whole;
    Design *design = &cutter->parts->design;
    Via via = whole->vias[item->index];
    if (!item->in_beol) {
        arrput(design->vias, via);
        return;
    }
    add_crossing(cutter, item, via.at, item->has_pad ? item->pad : rect_at(via.at), false);
    foreach (patch, whole->patches, whole->via_kinds[via.kind].shapes)
        if (patch->layer < cutter->split && !patch->is_cut)
            arrput(design->patches, ((Patch){rect_moved(patch->rect, via.at), patch->layer}));
}

static void keep_item(Cutter *cutter, const Item *item) {
    const Design *whole = cutter->whole;
    Design *design = &cutter->parts->design;
    if (item->type == ITEM_PIN)
        keep_pin(cutter, item);
    else if (item->type == ITEM_WIRE)
        arrput(design->wires, whole->wires[item->index]);
    else if (item->type == ITEM_VIA)
        keep_via(cutter, item);
    else if (item->type == ITEM_PATCH)
        arrput(design->patches, whole->patches[item->index]);
    else if (item->type == ITEM_VIRTUAL_PIN)
        add_crossing(cutter, item, whole->virtual_pins[item->index].at, item->pad, false);
}

static int compare_crossings(const void *a, const void *b) {
    const VirtualPin *first = a, *second = b;
    int order = rect_order(rect_at(first->at), rect_at(second->at));
    return order ? order : COMPARE(first->is_port, second->is_port);
}

// Vias at one point make one virtual pin.
static Span merge_crossings(Cutter *cutter) {
    CutParts *parts = cutter->parts;
    int32_t first = LENGTH(parts->design.virtual_pins);
    SORT(cutter->crossings, compare_crossings);
    foreach (crossing, cutter->crossings) {
        if (crossing > cutter->crossings && compare_crossings(crossing, crossing - 1) == 0) {
            VirtualPin *kept = &arrlast(parts->design.virtual_pins);
            kept->pad = rect_hull(kept->pad, crossing->pin.pad);
            continue;
        }
        arrput(parts->design.virtual_pins, crossing->pin);
        arrput(parts->key.virtual_pins, (VirtualPinKey){crossing->piece});
    }
    CLEAR(cutter->crossings);
    return SPAN_SINCE(parts->design.virtual_pins, first);
}

static int compare_pins(const void *a, const void *b) {
    const Pin *first = a, *second = b;
    int order = COMPARE(first->cell, second->cell);
    order = order ? order : COMPARE(first->terminal, second->terminal);
    order = order ? order : rect_order(first->box, second->box);
    return order ? order
                 : COMPARE(2 * first->drives + first->is_inout,
                           2 * second->drives + second->is_inout);
}

void cutter_keep_fragment(Cutter *cutter, int32_t first_item) {
    Design *design = &cutter->parts->design;
    int32_t pins = LENGTH(design->pins), wires = LENGTH(design->wires);
    int32_t vias = LENGTH(design->vias), patches = LENGTH(design->patches);
    for (int32_t i = first_item; i != NONE; i = cutter->items[i].next)
        keep_item(cutter, &cutter->items[i]);
    Fragment fragment = {.pins = SPAN_SINCE(design->pins, pins),
                         .wires = canonical_wires(design->wires, wires),
                         .vias = canonical_vias(design->vias, vias),
                         .virtual_pins = merge_crossings(cutter),
                         .patches = canonical_patches(design->patches, patches)};
    if (fragment.pins.count)
        sort_items(design->pins + pins, (size_t)fragment.pins.count, sizeof(Pin), compare_pins);
    fragment.kind = (uint8_t)fragment_kind(design, &fragment);
    arrput(design->fragments, fragment);
}
