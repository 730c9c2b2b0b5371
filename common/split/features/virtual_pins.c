#include "split/features/virtual_pins.h"

#include "geom/rect_index.h"
#include "split/design/choice.h"

enum { MANY_VIRTUAL_PINS = 32 }; // in one fragment: worth indexing its pins and wires for

bool design_is_turned(const Design *design) {
    bool has_layer_above = design->split + 1 < LENGTH(design->layers);
    return has_layer_above && design->layers[design->split + 1].horizontal;
}

Point turned_point(bool turned, Point point) {
    return turned ? (Point){point.y, point.x} : point;
}

Rect turned_rect(bool turned, Rect rect) {
    return turned ? rect_transposed(rect) : rect;
}

// A fragment's pins and wires. Without an index, a trunk with a via up at every step would cost the
// square of its length.
typedef struct {
    const Design *design;
    const Fragment *fragment;
    bool is_indexed;
    PointTree pins;
    Rect *lines;
    RectIndex wires;
    IndexedRect *near; // wires, counted within the fragment, that may touch the point at hand
} FragmentIndex;

static void index_open(FragmentIndex *index, const Fragment *fragment) {
    const Design *design = index->design;
    index->fragment = fragment;
    index->is_indexed = fragment->virtual_pins.count >= MANY_VIRTUAL_PINS;
    CLEAR(index->near);
    if (!index->is_indexed) {
        for (int32_t w = 0; w < fragment->wires.count; w++)
            arrput(index->near, (IndexedRect){.id = w});
        return;
    }
    Site *sites = NULL;
    foreach (pin, design->pins, fragment->pins)
        arrput(sites, ((Site){rect_centre(pin->box), (int32_t)(pin - design->pins)}));
    index->pins = point_tree_new(sites);
    foreach (wire, design->wires, fragment->wires)
        arrput(index->lines, wire->line);
    index->wires = rect_index_of(index->lines);
}

static void index_close(FragmentIndex *index) {
    if (!index->is_indexed)
        return;
    point_tree_free(&index->pins);
    rect_index_free(&index->wires);
    arrfree(index->lines);
}

// Wires that leave in opposite directions cancel: a pin in mid-wire has no last wire.
static Point wire_arriving(FragmentIndex *index, int32_t layer, Point at) {
    Rect reach = rect_between(at, at);
    if (index->is_indexed) {
        CLEAR(index->near);
        rect_index_find(&index->wires, reach, &index->near);
    }
    foreach (near, index->near) {
        const Wire *wire = &index->design->wires[index->fragment->wires.first + near->id];
        if (wire->layer == layer && rects_touch(wire->line, rect_between(at, at)))
            reach = rect_hull(reach, wire->line);
    }
    return (Point){reach.x0 < at.x && at.x < reach.x1 ? 0 : (at.x - reach.x0) - (reach.x1 - at.x),
                   reach.y0 < at.y && at.y < reach.y1 ? 0 : (at.y - reach.y0) - (reach.y1 - at.y)};
}

static int32_t nearest_pin(const FragmentIndex *index, Point at) {
    Neighbour nearest = {INT64_MAX, NONE};
    if (index->is_indexed) {
        point_tree_nearest(&index->pins, (PointQuery){at, 1, 1, NONE}, &nearest, 1);
        return nearest.id;
    }
    Span pins = index->fragment->pins;
    for (int32_t p = pins.first; p < pins.first + pins.count; p++) {
        Neighbour pin = {points_distance(rect_centre(index->design->pins[p].box), at), p};
        nearest = is_nearer(pin, nearest) ? pin : nearest;
    }
    return nearest.id;
}

// What the virtual pins of one fragment have in common.
static VirtualPinGeometry shared_geometry(const VirtualPins *vpins, int32_t f) {
    const Design *design = vpins->design;
    const Fragment *fragment = &design->fragments[f];
    Span pins = fragment->pins, virtual_pins = fragment->virtual_pins;
    VirtualPinGeometry vpin = {
        .fragment = f, .kind = fragment->kind, .driver = fragment_driver(design, f)};
    int64_t sum_x = 0, sum_y = 0, count = pins.count + virtual_pins.count;
    for (int32_t i = 0; i < count; i++) {
        Point at = i < pins.count ? rect_centre(design->pins[pins.first + i].box)
                                  : design->virtual_pins[virtual_pins.first + i - pins.count].at;
        at = turned_point(vpins->turned, at);
        vpin.extent = i ? rect_hull(vpin.extent, rect_between(at, at)) : rect_between(at, at);
        sum_x += at.x;
        sum_y += at.y;
    }
    vpin.centre = (Point){(int32_t)(sum_x / count), (int32_t)(sum_y / count)};
    return vpin;
}

static void describe_fragment(VirtualPins *vpins, FragmentIndex *index, int32_t f) {
    const Design *design = vpins->design;
    const Fragment *fragment = &design->fragments[f];
    VirtualPinGeometry vpin = shared_geometry(vpins, f);
    index_open(index, fragment);
    for (int32_t i = 0; i < fragment->virtual_pins.count; i++) {
        int32_t v = fragment->virtual_pins.first + i;
        Point at = design->virtual_pins[v].at;
        vpin.at = turned_point(vpins->turned, at);
        vpin.pin = nearest_pin(index, at);
        vpin.cell = vpin.pin == NONE ? NONE : design->pins[vpin.pin].cell;
        vpin.pin_at = turned_point(vpins->turned,
                                   vpin.pin == NONE ? at : rect_centre(design->pins[vpin.pin].box));
        vpin.last_wire = turned_point(vpins->turned, wire_arriving(index, design->split, at));
        vpin.lower_wire = turned_point(vpins->turned, wire_arriving(index, design->split - 1, at));
        vpins->items[v] = vpin;
    }
    index_close(index);
}

VirtualPins virtual_pins_new(const Design *design) {
    VirtualPins vpins = {
        .design = design,
        .turned = design_is_turned(design),
        .pitch = design->layers[MIN(design->split + 1, LENGTH(design->layers) - 1)].pitch,
        .items = NEW(VirtualPinGeometry, LENGTH(design->virtual_pins)),
        .count = LENGTH(design->virtual_pins),
    };
    FragmentIndex index = {design};
    for (int32_t f = 0; f < LENGTH(design->fragments); f++)
        if (design->fragments[f].virtual_pins.count > 0)
            describe_fragment(&vpins, &index, f);
    arrfree(index.near);
    return vpins;
}

void virtual_pins_free(VirtualPins *vpins) {
    free(vpins->items);
}

int32_t virtual_pin_sink(const Design *design, const VirtualPinGeometry *vpin) {
    Span pins = design->fragments[vpin->fragment].pins;
    if (vpin->pin != vpin->driver)
        return vpin->pin;
    return pins.count < 2 ? NONE : pins.first + (vpin->pin == pins.first);
}

Site *virtual_pin_sites(const VirtualPins *vpins, bool sources) {
    Site *sites = NULL;
    for (int32_t v = 0; v < vpins->count; v++)
        if ((vpins->items[v].kind == FRAGMENT_SOURCE) == sources && !vpins->items[v].is_settled)
            arrput(sites, ((Site){vpins->items[v].at, v, vpins->items[v].fragment}));
    return sites;
}
