#include "split/features/virtual_pins.h"

#include "geom/rect_index.h"
#include "split/design/choice.h"

enum { MANY_ENDS = 32 }; // in one fragment: worth indexing its pins and wires for

bool design_is_turned(const Design *design) {
    bool has_layer_above = design->split + 1 < LENGTH(design->layers);
    return has_layer_above && design->layers[design->split + 1].horizontal;
}

Point turned_point(bool turned, Point point) {
    return turned ? (Point){point.y, point.x} : point;
}

Rect turned_rect(bool turned, Rect rect) {
    return turned ? (Rect){rect.y0, rect.x0, rect.y1, rect.x1} : rect;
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
} Contents;

static void contents_open(Contents *contents, const Fragment *fragment) {
    const Design *design = contents->design;
    contents->fragment = fragment;
    contents->is_indexed = fragment->virtual_pins.count >= MANY_ENDS;
    CLEAR(contents->near);
    if (!contents->is_indexed) {
        for (int32_t w = 0; w < fragment->wires.count; w++)
            arrput(contents->near, (IndexedRect){.id = w});
        return;
    }
    Site *sites = NULL;
    foreach (pin, design->pins, fragment->pins)
        arrput(sites, ((Site){rect_centre(pin->box), (int32_t)(pin - design->pins)}));
    contents->pins = point_tree_new(sites);
    foreach (wire, design->wires, fragment->wires)
        arrput(contents->lines, wire->line);
    contents->wires = rect_index_of(contents->lines);
}

static void contents_close(Contents *contents) {
    if (!contents->is_indexed)
        return;
    point_tree_free(&contents->pins);
    rect_index_free(&contents->wires);
    arrfree(contents->lines);
}

// Wires that leave in opposite directions cancel: a pin in mid-wire has no last wire.
static Point wire_arriving(Contents *contents, int32_t layer, Point at) {
    Rect reach = rect_between(at, at);
    if (contents->is_indexed) {
        CLEAR(contents->near);
        rect_index_find(&contents->wires, reach, &contents->near);
    }
    foreach (near, contents->near) {
        const Wire *wire = &contents->design->wires[contents->fragment->wires.first + near->id];
        if (wire->layer == layer && rects_touch(wire->line, rect_between(at, at)))
            reach = rect_hull(reach, wire->line);
    }
    return (Point){reach.x0 < at.x && at.x < reach.x1 ? 0 : (at.x - reach.x0) - (reach.x1 - at.x),
                   reach.y0 < at.y && at.y < reach.y1 ? 0 : (at.y - reach.y0) - (reach.y1 - at.y)};
}

static int32_t nearest_pin(const Contents *contents, Point at) {
    Neighbour nearest = {INT64_MAX, NONE};
    if (contents->is_indexed) {
        point_tree_nearest(&contents->pins, (Probe){at, 1, 1, NONE}, &nearest, 1);
        return nearest.id;
    }
    Span pins = contents->fragment->pins;
    for (int32_t p = pins.first; p < pins.first + pins.count; p++) {
        Neighbour pin = {manhattan(rect_centre(contents->design->pins[p].box), at), p};
        nearest = is_nearer(pin, nearest) ? pin : nearest;
    }
    return nearest.id;
}

// What the ends of one fragment have in common.
static End outline_of(const Ends *ends, int32_t f) {
    const Design *design = ends->design;
    const Fragment *fragment = &design->fragments[f];
    Span pins = fragment->pins, virtual_pins = fragment->virtual_pins;
    End end = {.fragment = f, .kind = fragment->kind, .driver = fragment_driver(design, f)};
    int64_t sum_x = 0, sum_y = 0, count = pins.count + virtual_pins.count;
    for (int32_t i = 0; i < count; i++) {
        Point at = i < pins.count ? rect_centre(design->pins[pins.first + i].box)
                                  : design->virtual_pins[virtual_pins.first + i - pins.count].at;
        at = turned_point(ends->turned, at);
        end.extent = i ? rect_hull(end.extent, rect_between(at, at)) : rect_between(at, at);
        sum_x += at.x;
        sum_y += at.y;
    }
    end.centre = (Point){(int32_t)(sum_x / count), (int32_t)(sum_y / count)};
    return end;
}

static void describe_fragment(Ends *ends, Contents *contents, int32_t f) {
    const Design *design = ends->design;
    const Fragment *fragment = &design->fragments[f];
    End end = outline_of(ends, f);
    contents_open(contents, fragment);
    for (int32_t i = 0; i < fragment->virtual_pins.count; i++) {
        int32_t v = fragment->virtual_pins.first + i;
        Point at = design->virtual_pins[v].at;
        end.at = turned_point(ends->turned, at);
        end.pin = nearest_pin(contents, at);
        end.cell = end.pin == NONE ? NONE : design->pins[end.pin].cell;
        end.pin_at = turned_point(ends->turned,
                                  end.pin == NONE ? at : rect_centre(design->pins[end.pin].box));
        end.last_wire = turned_point(ends->turned, wire_arriving(contents, design->split, at));
        end.lower_wire = turned_point(ends->turned, wire_arriving(contents, design->split - 1, at));
        ends->ends[v] = end;
    }
    contents_close(contents);
}

Ends ends_new(const Design *design) {
    Ends ends = {
        .design = design,
        .turned = design_is_turned(design),
        .pitch = design->layers[MIN(design->split + 1, LENGTH(design->layers) - 1)].pitch,
        .ends = NEW(End, LENGTH(design->virtual_pins)),
        .count = LENGTH(design->virtual_pins),
    };
    Contents contents = {design};
    for (int32_t f = 0; f < LENGTH(design->fragments); f++)
        if (design->fragments[f].virtual_pins.count > 0)
            describe_fragment(&ends, &contents, f);
    arrfree(contents.near);
    return ends;
}

void ends_free(Ends *ends) {
    free(ends->ends);
}

PointTree ends_tree(const Ends *ends, bool sources) {
    Site *sites = NULL;
    for (int32_t v = 0; v < ends->count; v++)
        if ((ends->ends[v].kind == FRAGMENT_SOURCE) == sources)
            arrput(sites, ((Site){ends->ends[v].at, v, ends->ends[v].fragment}));
    return point_tree_new(sites);
}

bool end_prefers(const End *end, const End *other) {
    return (int64_t)COMPARE(end->last_wire.x, 0) * COMPARE(other->at.x, end->at.x) >= 0 &&
           (int64_t)COMPARE(end->last_wire.y, 0) * COMPARE(other->at.y, end->at.y) >= 0;
}
