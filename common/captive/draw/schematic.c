#include "captive/draw/schematic.h"

#include "base/array.h"
#include "captive/draw/pin_marks.h"
#include "geom/cover.h"

static Cell cell_facing(const Cell *cell, bool is_mirrored) {
    Cell copy = *cell;
    copy.shapes = NULL;
    copy.labels = NULL;
    foreach (shape, cell->shapes) {
        Rect rect = is_mirrored ? rect_mirrored_in(shape->rect, cell->outline) : shape->rect;
        arrput(copy.shapes, ((Shape){shape->layer, rect}));
    }
    foreach (label, cell->labels) {
        int32_t x = is_mirrored ? cell->outline.x0 + cell->outline.x1 - label->at.x : label->at.x;
        arrput(copy.labels, ((PinLabel){label->name, {x, label->at.y}}));
    }
    return copy;
}

static int32_t metal_at(const Schematic *schematic, Rect place) {
    for (int32_t i = 0; i < LENGTH(schematic->baseline.metal); i++)
        if (rects_touch(schematic->baseline.metal[i], place))
            return i;
    return -1;
}

int32_t schematic_net_at(const Schematic *schematic, Rect place) {
    int32_t metal = metal_at(schematic, place);
    const Baseline *baseline = &schematic->baseline;
    return metal < 0 ? -1 : baseline->nets[LENGTH(baseline->terminals.rects) + metal];
}

int32_t schematic_piece_at(const Schematic *schematic, Rect place) {
    int32_t metal = metal_at(schematic, place);
    return metal < 0 ? -1 : schematic->pieces[metal];
}

static const PinLabel *label_on(const Schematic *schematic, int32_t piece) {
    foreach (label, schematic->cell.labels)
        if (schematic_piece_at(schematic, rect_between(label->at, label->at)) == piece)
            return label;
    return NULL;
}

static bool has_rail(const Schematic *schematic, int32_t piece) {
    foreach (rail, schematic->baseline.rails)
        if (schematic_piece_at(schematic, *rail) == piece)
            return true;
    return false;
}

// A new array: the piece's metal off the rails.
static Rect *wires_of(const Schematic *schematic, int32_t piece) {
    const Baseline *baseline = &schematic->baseline;
    Rect *wires = NULL;
    for (int32_t i = 0; i < LENGTH(baseline->metal); i++)
        if (schematic->pieces[i] == piece)
            cover_subtract(baseline->metal[i], baseline->rails, &wires);
    return wires;
}

// Whether the wires have a shape of some other purpose than a pin's on the metal's GDSII layer.
static bool is_marked(const Library *library, const Cell *cell, const Rect *wires) {
    foreach (shape, cell->shapes)
        if (marks_metal(library, shape->layer) && cover_overlaps(wires, shape->rect) &&
            !marks_pins(library, cell, shape->layer))
            return true;
    return false;
}

// Whether the wires abut the next cell, carry a via, or have a contact that no rule covers.
static bool must_stay(const Baseline *baseline, const Rect *wires) {
    const Terminals *terminals = &baseline->terminals;
    bool stays = false;
    foreach (wire, wires)
        stays |= !rect_holds(rect_grown(baseline->cell->outline, -1), *wire);
    for (int32_t i = terminals->below; i < terminals->first_label; i++)
        stays |= cover_overlaps(wires, terminals->rects[i]);
    foreach (contact, baseline->contacts)
        stays |= cover_overlaps(wires, *contact) && !cover_overlaps(baseline->active, *contact) &&
                 !cover_overlaps(baseline->poly, *contact);
    return stays;
}

static void add_contact_port(const Schematic *schematic, Port **ports, Rect contact) {
    const Terminals *terminals = &schematic->baseline.terminals;
    int32_t terminal = terminal_under(terminals, contact);
    foreach (port, *ports)
        if (port->terminal == terminal) {
            port->contacts++;
            port->extent = rect_hull(port->extent, contact);
            return;
        }
    arrput(*ports, ((Port){schematic_net_at(schematic, contact), terminal,
                           schematic_piece_at(schematic, contact), NO_PORT, 1, contact}));
}

static int64_t distance_between(Rect a, Rect b) {
    Point from = rect_centre(a), to = rect_centre(b);
    return (int64_t)abs(from.x - to.x) + abs(from.y - to.y);
}

// A place on a piece of the stock metal, and the nearest port of the tree along that metal.
typedef struct {
    Rect place;
    int32_t nearest;
    int64_t distance;
} Waypoint;

// A new array: the ports, and then the places where two wires meet.
static Waypoint *waypoints_of(const Port *ports, const Rect *wires) {
    Waypoint *points = NULL;
    foreach (port, ports)
        arrput(points, ((Waypoint){port->extent, NO_PORT, INT64_MAX}));
    for (int32_t i = 0; i < LENGTH(wires); i++)
        for (int32_t k = 0; k < i; k++)
            if (rects_touch(wires[i], wires[k]))
                arrput(points, ((Waypoint){rect_within(wires[i], wires[k]), NO_PORT, INT64_MAX}));
    return points;
}

static void spread_from(Waypoint *points, const Waypoint *from, const Rect *wires) {
    foreach (wire, wires)
        if (rects_touch(*wire, from->place))
            foreach (point, points) {
                int64_t distance = from->distance + distance_between(from->place, point->place);
                if (rects_touch(*wire, point->place) && distance < point->distance) {
                    *point = (Waypoint){point->place, from->nearest, distance};
                    spread_from(points, point, wires);
                }
            }
}

// Adds the ports as the shortest tree along the stock wires, which know the way round other nets.
static void add_tree(Schematic *schematic, const Port *ports, const Rect *wires) {
    Waypoint *points = waypoints_of(ports, wires);
    bool *is_added = NEW(bool, arrlenu(ports));
    for (int32_t count = 0; count < LENGTH(ports); count++) {
        int32_t next = -1;
        for (int32_t i = 0; i < LENGTH(ports); i++)
            if (!is_added[i] && (next < 0 || points[i].distance < points[next].distance))
                next = i;
        is_added[next] = true;
        arrput(schematic->ports, ports[next]);
        arrlast(schematic->ports).parent = points[next].nearest;
        points[next] = (Waypoint){points[next].place, LENGTH(schematic->ports) - 1, 0};
        spread_from(points, &points[next], wires);
    }
    free(is_added);
    arrfree(points);
}

// The via site hangs from the nearest of the ports from `first` on.
static void add_via_port(Schematic *schematic, const PinLabel *label, int32_t first) {
    Rect at = rect_between(label->at, label->at);
    Port via = {schematic_net_at(schematic, at),
                VIA_PORT,
                schematic_piece_at(schematic, at),
                NO_PORT,
                0,
                at};
    const Port *ports = schematic->ports;
    for (int32_t i = first; i < LENGTH(ports); i++)
        if (i == first ||
            distance_between(ports[i].extent, at) < distance_between(ports[via.parent].extent, at))
            via.parent = i;
    arrput(schematic->ports, via);
}

static void add_ports(Schematic *schematic, int32_t piece, const Rect *wires) {
    Port *loose = NULL;
    foreach (contact, schematic->baseline.contacts)
        if (cover_overlaps(wires, *contact))
            add_contact_port(schematic, &loose, *contact);
    int32_t first = LENGTH(schematic->ports);
    const PinLabel *label = label_on(schematic, piece);
    if (has_rail(schematic, piece)) {
        foreach (port, loose) {
            port->parent = TO_RAIL;
            arrput(schematic->ports, *port);
        }
    } else {
        add_tree(schematic, loose, wires);
        if (label)
            add_via_port(schematic, label, first);
    }
    arrfree(loose);
}

static void add_piece(Schematic *schematic, const Library *library, int32_t piece,
                      bool keeps_pins) {
    Rect *wires = wires_of(schematic, piece);
    bool stays = must_stay(&schematic->baseline, wires) ||
                 is_marked(library, &schematic->cell, wires) ||
                 (keeps_pins && (label_on(schematic, piece) || has_rail(schematic, piece)));
    Rect **list = stays ? &schematic->kept : &schematic->erased;
    foreach (wire, wires)
        arrput(*list, *wire);
    if (!stays)
        add_ports(schematic, piece, wires);
    arrfree(wires);
}

Schematic *schematic_new(const Library *library, const Cell *cell, bool is_mirrored,
                         bool keeps_pins) {
    if (*cell->frozen)
        return NULL;
    Schematic *schematic = NEW(Schematic, 1);
    *schematic = (Schematic){cell_facing(cell, is_mirrored), is_mirrored};
    const Baseline *baseline = &schematic->baseline;
    schematic->baseline = baseline_of(&library->rules, &schematic->cell);
    schematic->pieces = cover_pieces(baseline->metal);
    // Without transistors, as in a LEF abstract, nothing says what the metal joins.
    for (int32_t i = 0; i < LENGTH(baseline->metal) && baseline->active && baseline->contacts; i++)
        if (schematic->pieces[i] == i)
            add_piece(schematic, library, i, keeps_pins);
    if (schematic->ports)
        return schematic;
    schematic_free(schematic);
    return NULL;
}

void schematic_free(Schematic *schematic) {
    if (!schematic)
        return;
    baseline_free(&schematic->baseline);
    cell_free(&schematic->cell);
    arrfree(schematic->pieces);
    arrfree(schematic->erased);
    arrfree(schematic->kept);
    arrfree(schematic->ports);
    free(schematic);
}
