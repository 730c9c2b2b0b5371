#include "split/design/design_check.h"

#define IS_INDEX(index, array) ((index) >= 0 && (index) < LENGTH(array))
#define IS_SPAN(span, array) is_span(span, LENGTH(array))

static bool is_span(Span span, int32_t length) {
    return span.first >= 0 && span.count >= 0 && span.count <= length - span.first;
}

static bool span_holds(Span span, int32_t index) {
    return index >= span.first && index - span.first < span.count;
}

static bool is_length(int32_t length, int32_t least) {
    return length >= least && length <= DESIGN_COORDINATE_LIMIT;
}

static bool rect_is_within_limits(Rect rect) {
    return -DESIGN_COORDINATE_LIMIT <= MIN(rect.x0, rect.y0) && rect.x0 <= rect.x1 &&
           rect.y0 <= rect.y1 && MAX(rect.x1, rect.y1) <= DESIGN_COORDINATE_LIMIT;
}

static bool point_is_within_limits(Point point) {
    return rect_is_within_limits(rect_between(point, point));
}

static bool header_is_sound(const Design *design) {
    Rect die = design->die;
    return IS_INDEX(design->split, design->layers) &&
           LENGTH(design->layers) <= DESIGN_LAYER_LIMIT && rect_is_within_limits(die) &&
           die.x0 < die.x1 && die.y0 < die.y1 && design->units % design->file_units == 0;
}

static bool layer_is_sound(const Design *design, int32_t row) {
    const RoutingLayer *layer = &design->layers[row];
    return is_length(layer->pitch, 1) && is_length(layer->width, 1) &&
           is_length(layer->cut_width, 1);
}

static bool patch_is_sound(const Design *design, int32_t row) {
    const Patch *patch = &design->patches[row];
    return rect_is_within_limits(patch->rect) && patch->layer < LENGTH(design->layers);
}

static bool master_is_sound(const Design *design, int32_t row) {
    const Master *master = &design->masters[row];
    return is_length(master->width, 0) && is_length(master->height, 0) &&
           is_span(master_terminals(master), LENGTH(design->terminals));
}

static bool terminal_is_sound(const Design *design, int32_t row) {
    return IS_SPAN(design->terminals[row].shapes, design->patches);
}

static bool cell_is_sound(const Design *design, int32_t row) {
    const Instance *cell = &design->cells[row];
    return IS_INDEX(cell->master, design->masters) && rect_is_within_limits(cell->box) &&
           cell->orientation < ORIENTATIONS;
}

static bool cell_has_terminal(const Design *design, int32_t cell, int32_t terminal) {
    if (!IS_INDEX(cell, design->cells))
        return false;
    const Master *master = &design->masters[design->cells[cell].master];
    return span_holds(master_terminals(master), terminal);
}

FragmentKind fragment_kind(const Design *design, const Fragment *fragment) {
    if (fragment->virtual_pins.count == 0)
        return FRAGMENT_WHOLE;
    foreach (pin, design->pins, fragment->pins)
        if (pin->drives)
            return FRAGMENT_SOURCE;
    return fragment->pins.count ? FRAGMENT_SINK : FRAGMENT_PINLESS;
}

// Each fragment's items follow those of the one before, and the last one's end the list.
static bool span_follows(Span span, Span before, int32_t length, bool is_last) {
    return is_span(span, length) && span.first == before.first + before.count &&
           (!is_last || span.first + span.count == length);
}

static bool are_in_feol(const Design *design, Span patches) {
    if (!IS_SPAN(patches, design->patches))
        return false;
    foreach (patch, design->patches, patches)
        if (patch->layer > design->split)
            return false;
    return true;
}

static bool fragment_is_sound(const Design *design, int32_t row) {
    const Fragment *fragment = &design->fragments[row];
    Fragment before = row ? fragment[-1] : (Fragment){0};
    bool is_last = row == LENGTH(design->fragments) - 1;
    return span_follows(fragment->pins, before.pins, LENGTH(design->pins), is_last) &&
           span_follows(fragment->wires, before.wires, LENGTH(design->wires), is_last) &&
           span_follows(fragment->vias, before.vias, LENGTH(design->vias), is_last) &&
           span_follows(fragment->virtual_pins, before.virtual_pins, LENGTH(design->virtual_pins),
                        is_last) &&
           fragment->patches.first >= before.patches.first + before.patches.count &&
           are_in_feol(design, fragment->patches) &&
           fragment->kind == fragment_kind(design, fragment);
}

static bool pin_is_sound(const Design *design, int32_t row) {
    const Pin *pin = &design->pins[row];
    return (pin->cell == NONE ? pin->terminal == NONE
                              : cell_has_terminal(design, pin->cell, pin->terminal)) &&
           IS_INDEX(pin->fragment, design->fragments) &&
           span_holds(design->fragments[pin->fragment].pins, row) &&
           rect_is_within_limits(pin->box) && IS_SPAN(pin->shapes, design->patches);
}

static bool wire_is_sound(const Design *design, int32_t row) {
    const Wire *wire = &design->wires[row];
    Rect line = wire->line;
    return rect_is_within_limits(line) && (line.x0 == line.x1 || line.y0 == line.y1) &&
           is_length(wire->width, 1) && is_length(wire->reach_low, 0) &&
           is_length(wire->reach_high, 0) && wire->layer <= design->split;
}

static bool via_kind_is_sound(const Design *design, int32_t row) {
    return are_in_feol(design, design->via_kinds[row].shapes);
}

static bool is_feol_via(const Design *design, const Via *via) {
    return point_is_within_limits(via->at) && via->layer < design->split &&
           IS_INDEX(via->kind, design->via_kinds);
}

static bool via_is_sound(const Design *design, int32_t row) {
    return is_feol_via(design, &design->vias[row]);
}

static bool supply_via_is_sound(const Design *design, int32_t row) {
    return is_feol_via(design, &design->supply_vias[row]);
}

static bool virtual_pin_is_sound(const Design *design, int32_t row) {
    const VirtualPin *pin = &design->virtual_pins[row];
    return point_is_within_limits(pin->at) && rect_is_within_limits(pin->pad) &&
           design->split + 1 < LENGTH(design->layers) &&
           IS_INDEX(pin->fragment, design->fragments) &&
           span_holds(design->fragments[pin->fragment].virtual_pins, row);
}

static bool supply_is_sound(const Design *design, int32_t row) {
    const Supply *supply = &design->supplies[row];
    return IS_SPAN(supply->port_shapes, design->patches) && are_in_feol(design, supply->patches) &&
           IS_SPAN(supply->vias, design->supply_vias);
}

static bool supply_pin_is_sound(const Design *design, int32_t row) {
    const SupplyPin *pin = &design->supply_pins[row];
    return IS_INDEX(pin->master, design->masters) && (!row || pin[-1].master <= pin->master) &&
           IS_SPAN(pin->shapes, design->patches);
}

static bool tie_is_sound(const Design *design, int32_t row) {
    const Tie *tie = &design->ties[row];
    return cell_has_terminal(design, tie->cell, tie->terminal) &&
           IS_INDEX(tie->supply, design->supplies);
}

InvalidRow design_invalid_row(const Design *design) {
    // Each list's check may rely on those before it.
    const struct {
        const char *name;
        int32_t length;
        bool (*is_sound)(const Design *design, int32_t row);
    } lists[] = {
        {"layers", LENGTH(design->layers), layer_is_sound},
        {"patches", LENGTH(design->patches), patch_is_sound},
        {"masters", LENGTH(design->masters), master_is_sound},
        {"terminals", LENGTH(design->terminals), terminal_is_sound},
        {"supply_pins", LENGTH(design->supply_pins), supply_pin_is_sound},
        {"cells", LENGTH(design->cells), cell_is_sound},
        {"fragments", LENGTH(design->fragments), fragment_is_sound},
        {"pins", LENGTH(design->pins), pin_is_sound},
        {"wires", LENGTH(design->wires), wire_is_sound},
        {"via_kinds", LENGTH(design->via_kinds), via_kind_is_sound},
        {"vias", LENGTH(design->vias), via_is_sound},
        {"virtual_pins", LENGTH(design->virtual_pins), virtual_pin_is_sound},
        {"supply_vias", LENGTH(design->supply_vias), supply_via_is_sound},
        {"supplies", LENGTH(design->supplies), supply_is_sound},
        {"ties", LENGTH(design->ties), tie_is_sound},
    };
    if (!header_is_sound(design))
        return (InvalidRow){"design", 0};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (int32_t row = 0; row < lists[i].length; row++)
            if (!lists[i].is_sound(design, row))
                return (InvalidRow){lists[i].name, row};
    return (InvalidRow){0};
}

static bool fragment_key_is_sound(const AnswerKey *key, FragmentKey item) {
    return IS_INDEX(item.net, key->fragments) &&
           (item.source == NONE ||
            (IS_INDEX(item.source, key->fragments) && key->fragments[item.source].net == item.net));
}

InvalidRow answer_key_invalid_row(const Design *design, const AnswerKey *key) {
    int32_t fragments = LENGTH(key->fragments), pins = LENGTH(key->virtual_pins);
    if (fragments != LENGTH(design->fragments))
        return (InvalidRow){"fragment_keys", MIN(fragments, LENGTH(design->fragments))};
    if (pins != LENGTH(design->virtual_pins))
        return (InvalidRow){"virtual_pin_keys", MIN(pins, LENGTH(design->virtual_pins))};
    for (int32_t row = 0; row < fragments; row++)
        if (!fragment_key_is_sound(key, key->fragments[row]))
            return (InvalidRow){"fragment_keys", row};
    for (int32_t row = 0; row < pins; row++)
        if (!IS_INDEX(key->virtual_pins[row].piece, key->virtual_pins))
            return (InvalidRow){"virtual_pin_keys", row};
    for (int32_t row = 0; row < LENGTH(key->ties); row++)
        if (!IS_INDEX(key->ties[row].fragment, key->fragments))
            return (InvalidRow){"tie_keys", row};
    for (int32_t row = 0; row < LENGTH(key->nets); row++)
        if (key->nets[row].net != NONE && !IS_INDEX(key->nets[row].net, key->fragments))
            return (InvalidRow){"net_keys", row};
    return (InvalidRow){0};
}
