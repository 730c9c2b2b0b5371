#include "split/ends.h"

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

// Wires that leave in opposite directions cancel: a pin in mid-wire has no last wire.
static Point wire_arriving(const Design *design, Span wires, int32_t layer, Point at) {
    Rect reach = rect_between(at, at);
    for (int32_t w = wires.first; w < wires.first + wires.count; w++) {
        const Wire *wire = &design->wires[w];
        if (wire->layer == layer && rects_touch(wire->line, rect_between(at, at)))
            reach = rect_hull(reach, wire->line);
    }
    return (Point){reach.x0 < at.x && at.x < reach.x1 ? 0 : (at.x - reach.x0) - (reach.x1 - at.x),
                   reach.y0 < at.y && at.y < reach.y1 ? 0 : (at.y - reach.y0) - (reach.y1 - at.y)};
}

static int32_t nearest_pin(const Design *design, Span pins, Point at) {
    int32_t nearest = NONE;
    int64_t least = INT64_MAX;
    for (int32_t p = pins.first; p < pins.first + pins.count; p++) {
        int64_t distance = manhattan(rect_centre(design->pins[p].box), at);
        if (distance < least) {
            least = distance;
            nearest = p;
        }
    }
    return nearest;
}

// What the ends of one fragment have in common.
static End outline_of(const Ends *ends, int32_t f) {
    const Design *design = ends->design;
    const Fragment *fragment = &design->fragments[f];
    Span pins = fragment->pins, virtual_pins = fragment->virtual_pins;
    End end = {.fragment = f, .kind = fragment->kind};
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

static void describe_fragment(Ends *ends, int32_t f) {
    const Design *design = ends->design;
    const Fragment *fragment = &design->fragments[f];
    End end = outline_of(ends, f);
    for (int32_t i = 0; i < fragment->virtual_pins.count; i++) {
        int32_t v = fragment->virtual_pins.first + i;
        Point at = design->virtual_pins[v].at;
        end.at = turned_point(ends->turned, at);
        end.pin = nearest_pin(design, fragment->pins, at);
        end.cell = end.pin == NONE ? NONE : design->pins[end.pin].cell;
        end.pin_at = turned_point(ends->turned,
                                  end.pin == NONE ? at : rect_centre(design->pins[end.pin].box));
        end.last_wire =
            turned_point(ends->turned, wire_arriving(design, fragment->wires, design->split, at));
        end.lower_wire = turned_point(
            ends->turned, wire_arriving(design, fragment->wires, design->split - 1, at));
        ends->ends[v] = end;
    }
}

Ends ends_new(const Design *design) {
    Ends ends = {
        .design = design,
        .turned = design_is_turned(design),
        .pitch = design->layers[MIN(design->split + 1, LENGTH(design->layers) - 1)].pitch,
        .ends = NEW(End, LENGTH(design->virtual_pins)),
        .count = LENGTH(design->virtual_pins),
    };
    for (int32_t f = 0; f < LENGTH(design->fragments); f++)
        if (design->fragments[f].virtual_pins.count > 0)
            describe_fragment(&ends, f);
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
