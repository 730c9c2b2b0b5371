#include "captive/draw/formula.h"

#include "base/array.h"
#include "captive/drc/pad.h"
#include "geom/cover.h"

enum { DETOUR = 2 }; // wires' pitches by which a path may stray left and right of its ends

// A literal for each square of a block, and NEVER for all others.
typedef struct {
    Block block;
    Literal first;
} Field;

// Where a net is, and where it is too near for another.
typedef struct {
    int32_t id;
    Block block;
    Field on, near;
} Net;

typedef struct {
    Sat *sat;
    const Lattice *lattice;
    const Schematic *schematic;
    CellTerms *terms;
    bool paths_turn;
    bool shares_metal; // so that any wire may carry another cell's stubs
    Net *nets;         // stb_ds array
    Block *windows;    // stb_ds array: for each port, where its path may run
    Literal **ends;    // stb_ds array: for each port and square, whether the port is there
} Encoder;

static Field field_new(Sat *sat, Block block) {
    Field field = {block, sat->variables + 1};
    sat->variables += (block.x1 - block.x0) * (block.y1 - block.y0);
    return field;
}

static bool block_has(Block block, int32_t i, int32_t j) {
    return rect_holds(block, (Block){i, j, i + 1, j + 1});
}

static Literal at(Field field, int32_t i, int32_t j) {
    Block block = field.block;
    if (!block_has(block, i, j))
        return NEVER;
    return field.first + (j - block.y0) * (block.x1 - block.x0) + i - block.x0;
}

static Literal used(const Encoder *encoder, int32_t i, int32_t j) {
    const Lattice *lattice = encoder->lattice;
    return block_has(lattice_extent(lattice), i, j)
               ? encoder->terms->metal[lattice_index(lattice, i, j)]
               : NEVER;
}

static Block block_near(const Lattice *lattice, Rect metal) {
    return lattice_overlapping(lattice, rect_grown(metal, lattice->reach - lattice->width));
}

// Two used squares that are near have a used one next to the first, toward the second.
static void forbid_notches(const Encoder *encoder) {
    const Lattice *lattice = encoder->lattice;
    foreach_square (i, j, lattice_extent(lattice)) {
        Block near = block_near(lattice, lattice_square(lattice, i, j));
        near.y0 = j;
        foreach_square (k, l, near)
            if (abs(k - i) + l - j > 1 && (l > j || k > i))
                CLAUSE(encoder->sat, -used(encoder, i, j), -used(encoder, k, l),
                       k == i ? NEVER : used(encoder, i + COMPARE(k, i), j),
                       l == j ? NEVER : used(encoder, i, j + 1));
    }
}

static Net *net_of(Encoder *encoder, int32_t id) {
    foreach (net, encoder->nets)
        if (net->id == id)
            return net;
    arrput(encoder->nets, ((Net){id}));
    return &arrlast(encoder->nets);
}

static void let_net_reach(Encoder *encoder, int32_t id, Block block) {
    Net *net = net_of(encoder, id);
    net->block = edit_has(net->block) ? rect_hull(net->block, block) : block;
}

static int32_t net_of_pad(const Encoder *encoder, const Pad *pad) {
    const Schematic *schematic = encoder->schematic;
    return pad->terminal == VIA_PORT ? schematic->ports[pad->port].net
                                     : schematic->baseline.nets[pad->terminal];
}

static void add_pad(Encoder *encoder, Pad pad, Rect metal, Block window) {
    for (int lowest = 0; lowest < 2; lowest++) {
        Block block = lattice_covering(encoder->lattice, metal, lowest);
        if (!edit_has(block) || !rect_holds(window, block) || rects_equal(block, pad.block))
            continue;
        pad.block = block;
        pad.taken = sat_lasting_variable(encoder->sat);
        arrput(encoder->terms->pads, pad);
        let_net_reach(encoder, net_of_pad(encoder, &pad), block);
    }
}

static bool is_wired(const Schematic *schematic, int32_t terminal) {
    foreach (port, schematic->ports)
        if (port->terminal == terminal)
            return true;
    return false;
}

static bool is_near_kept_contact(const Schematic *schematic, Rect place) {
    foreach (contact, schematic->baseline.contacts)
        if (rects_closer(*contact, place, schematic->baseline.rules->contact_space) &&
            !cover_overlaps(schematic->erased, *contact))
            return true;
    return false;
}

// Only a cell that shares its contacts has any use for one where the circuit needs none.
static void add_contact_pads(Encoder *encoder, bool allows_dummies) {
    const Schematic *schematic = encoder->schematic;
    Block all = lattice_extent(encoder->lattice);
    foreach (site, encoder->terms->contacts) {
        Pad pad = {site->place,
                   .terminal = terminal_under(&schematic->baseline.terminals, site->place)};
        int32_t first = LENGTH(encoder->terms->pads);
        if ((allows_dummies || is_wired(schematic, pad.terminal)) &&
            !is_near_kept_contact(schematic, site->place)) {
            Rect *pads = least_pads(&schematic->baseline, site->place);
            foreach (metal, pads)
                add_pad(encoder, pad, *metal, all);
            arrfree(pads);
        }
        foreach (way, encoder->terms->pads, SPAN_SINCE(encoder->terms->pads, first)) {
            CLAUSE(encoder->sat, -way->taken, site->used);
            sat_or(encoder->sat, way->taken);
        }
        sat_or(encoder->sat, -site->used);
        sat_end(encoder->sat);
    }
}

static void add_windows(Encoder *encoder) {
    const Schematic *schematic = encoder->schematic;
    foreach (port, schematic->ports) {
        Rect span = port->extent;
        if (port->parent >= 0)
            span = rect_hull(span, schematic->ports[port->parent].extent);
        span = rect_stretched(span, DETOUR * encoder->lattice->reach, CELL_REACH);
        Block window = lattice_overlapping(encoder->lattice, span);
        arrput(encoder->windows, window);
        bool is_everywhere = port->parent == TO_RAIL || encoder->shares_metal;
        let_net_reach(encoder, port->net,
                      is_everywhere ? lattice_extent(encoder->lattice) : window);
    }
}

// A pin takes one via site. Those of two pins on one column leave a track free between them, for
// the pads of the layer above.
static void add_via_pads(Encoder *encoder) {
    const Schematic *schematic = encoder->schematic;
    int32_t start = LENGTH(encoder->terms->pads);
    for (int32_t port = 0; port < LENGTH(schematic->ports); port++) {
        if (schematic->ports[port].terminal != VIA_PORT)
            continue;
        int32_t first = LENGTH(encoder->terms->pads);
        foreach (landing, encoder->lattice->landings)
            add_pad(encoder, (Pad){*landing, .terminal = VIA_PORT, .port = port}, *landing,
                    encoder->windows[port]);
        Literal *sites = NULL;
        foreach (pad, encoder->terms->pads, SPAN_SINCE(encoder->terms->pads, first)) {
            arrput(sites, pad->taken);
            foreach (other, encoder->terms->pads, ((Span){start, first - start})) {
                Point a = rect_centre(pad->place), b = rect_centre(other->place);
                if (a.x == b.x && abs(a.y - b.y) < 2 * encoder->lattice->reach)
                    CLAUSE(encoder->sat, -pad->taken, -other->taken);
            }
        }
        sat_exactly_one(encoder->sat, sites);
        arrfree(sites);
    }
}

// `near` spreads from `on` along the rows and then the columns, which takes fewer clauses than
// naming each pair of squares.
static void spread_net(Encoder *encoder, Net *net) {
    Sat *sat = encoder->sat;
    const Lattice *lattice = encoder->lattice;
    Block around = block_near(lattice, lattice_metal(lattice, net->block));
    Field beside = field_new(sat, (Block){around.x0, net->block.y0, around.x1, net->block.y1});
    net->on = field_new(sat, net->block);
    net->near = field_new(sat, around);
    foreach_square (i, j, around) {
        Block near = block_near(lattice, lattice_square(lattice, i, j));
        for (int32_t k = near.x0; k < near.x1; k++)
            CLAUSE(sat, -at(net->on, k, j), at(beside, i, j));
        for (int32_t l = near.y0; l < near.y1; l++)
            CLAUSE(sat, -at(beside, i, l), at(net->near, i, j));
        CLAUSE(sat, -at(net->on, i, j), used(encoder, i, j));
        CLAUSE(sat, -at(net->near, i, j), -used(encoder, i, j), at(net->on, i, j));
    }
}

static void keep_nets_apart(Encoder *encoder) {
    foreach (net, encoder->nets)
        if (edit_has(net->block))
            spread_net(encoder, net);
    foreach (net, encoder->nets)
        foreach (other, encoder->nets)
            if (net != other && rects_overlap(net->near.block, other->block))
                foreach_square (i, j, other->block)
                    CLAUSE(encoder->sat, -at(net->near, i, j), -at(other->on, i, j));
    foreach (pad, encoder->terms->pads) {
        Field on = net_of(encoder, net_of_pad(encoder, pad))->on;
        foreach_square (i, j, pad->block)
            CLAUSE(encoder->sat, -pad->taken, at(on, i, j));
    }
}

// Metal near a rail is on its net, and goes on until it meets it. None comes near other kept metal.
static void heed_kept_metal(Encoder *encoder) {
    const Lattice *lattice = encoder->lattice;
    const Schematic *schematic = encoder->schematic;
    foreach (rail, schematic->baseline.rails) {
        Field on = net_of(encoder, schematic_net_at(schematic, *rail))->on;
        foreach_square (i, j, block_near(lattice, *rail)) {
            Rect square = lattice_square(lattice, i, j);
            CLAUSE(encoder->sat, -used(encoder, i, j), at(on, i, j));
            if (!rects_touch(square, *rail))
                CLAUSE(encoder->sat, -used(encoder, i, j),
                       used(encoder, i, j + COMPARE(rail->y0, square.y0)));
        }
    }
    foreach (rect, schematic->kept)
        foreach_square (i, j, block_near(lattice, *rect))
            if (rects_closer(lattice_square(lattice, i, j), *rect, lattice->reach - lattice->width))
                CLAUSE(encoder->sat, -used(encoder, i, j));
}

// The port is at exactly one square, the first of one of its pads.
static void add_end(Encoder *encoder, int32_t index) {
    const Port *port = &encoder->schematic->ports[index];
    Literal *end = NULL, *choices = NULL;
    foreach_square (i, j, lattice_extent(encoder->lattice)) {
        arrput(end, NEVER);
        if (!block_has(encoder->windows[index], i, j))
            continue;
        foreach (pad, encoder->terms->pads)
            if (pad->block.x0 == i && pad->block.y0 == j && pad->terminal == port->terminal &&
                (port->terminal != VIA_PORT || pad->port == index))
                sat_or(encoder->sat, pad->taken);
        if (LENGTH(encoder->sat->open) == 0)
            continue;
        arrlast(end) = sat_variable(encoder->sat);
        arrput(choices, arrlast(end));
        sat_or(encoder->sat, -arrlast(end));
        sat_end(encoder->sat);
    }
    sat_exactly_one(encoder->sat, choices);
    arrfree(choices);
    arrput(encoder->ends, end);
}

static Literal goal_at(const Encoder *encoder, const Port *port, int32_t i, int32_t j) {
    if (port->parent != TO_RAIL)
        return encoder->ends[port->parent][lattice_index(encoder->lattice, i, j)];
    foreach (rail, encoder->schematic->baseline.rails)
        if (rects_touch(*rail, lattice_square(encoder->lattice, i, j)) &&
            schematic_piece_at(encoder->schematic, *rail) == port->piece)
            return ALWAYS;
    return NEVER;
}

// One leg of a path, which advances by `step` and may run either way across it, first back and then
// forth. A literal says that the goal can be reached from its square, on this leg or on `next`. No
// such claim can rest on itself, so the solver sees at once where a path is cut off.
static Field add_leg(Encoder *encoder, int32_t index, Point step, Field next) {
    Sat *sat = encoder->sat;
    const Port *port = &encoder->schematic->ports[index];
    Field back = field_new(sat, encoder->windows[index]), forth = field_new(sat, back.block);
    Field on = net_of(encoder, port->net)->on;
    Point across = {abs(step.y), abs(step.x)};
    foreach_square (i, j, back.block) {
        CLAUSE(sat, -at(back, i, j), at(on, i, j));
        CLAUSE(sat, -at(forth, i, j), at(on, i, j));
        CLAUSE(sat, -at(back, i, j), at(forth, i, j), at(back, i - across.x, j - across.y));
        CLAUSE(sat, -at(forth, i, j), goal_at(encoder, port, i, j), at(next, i, j),
               at(back, i + step.x, j + step.y), at(forth, i + across.x, j + across.y));
    }
    return back;
}

static Point goal_of(const Schematic *schematic, const Port *port) {
    Point goal = rect_centre(port->extent);
    if (port->parent != TO_RAIL)
        return rect_centre(schematic->ports[port->parent].extent);
    foreach (rail, schematic->baseline.rails)
        if (schematic_piece_at(schematic, *rail) == port->piece)
            goal.y = rect_centre(*rail).y;
    return goal;
}

// The last leg runs along the longer way to the goal.
static void add_path(Encoder *encoder, int32_t index) {
    const Port *port = &encoder->schematic->ports[index];
    Point from = rect_centre(port->extent), to = goal_of(encoder->schematic, port);
    Point along_x = {to.x < from.x ? -1 : 1, 0}, along_y = {0, to.y < from.y ? -1 : 1};
    bool is_level = abs(to.x - from.x) > abs(to.y - from.y);
    Field path = add_leg(encoder, index, is_level ? along_x : along_y, (Field){0});
    if (encoder->paths_turn)
        path = add_leg(encoder, index, is_level ? along_y : along_x, path);
    foreach_square (i, j, path.block)
        CLAUSE(encoder->sat, -encoder->ends[index][lattice_index(encoder->lattice, i, j)],
               at(path, i, j));
}

static void encode_cell(Encoder *encoder, bool allows_dummies) {
    const Port *ports = encoder->schematic->ports;
    add_windows(encoder);
    add_contact_pads(encoder, allows_dummies);
    add_via_pads(encoder);
    keep_nets_apart(encoder);
    heed_kept_metal(encoder);
    for (int32_t port = 0; port < LENGTH(ports); port++) {
        add_end(encoder, port);
        if (ports[port].parent != NO_PORT)
            add_path(encoder, port);
    }
    foreach (end, encoder->ends)
        arrfree(*end);
    arrfree(encoder->ends);
    arrfree(encoder->windows);
    arrfree(encoder->nets);
}

static void add_contact_sites(Encoder *encoder, Schematic *const *schematics, int32_t count) {
    Rect *places = lattice_contacts(encoder->lattice, schematics, count);
    int32_t space = encoder->schematic->baseline.rules->contact_space;
    foreach (place, places) {
        ContactSite site = {*place, sat_lasting_variable(encoder->sat)};
        foreach (other, encoder->terms->contacts)
            if (rects_closer(other->place, site.place, space))
                CLAUSE(encoder->sat, -site.used, -other->used);
        arrput(encoder->terms->contacts, site);
    }
    arrfree(places);
}

Formula formula_new(const Lattice *lattice, Schematic *const *schematics, Role shared,
                    bool paths_turn) {
    Formula formula = {sat_new(), lattice};
    for (int32_t n = 0; n < LENGTH(schematics); n++) {
        CellTerms terms = {schematics[n]};
        Encoder encoder = {&formula.sat,  lattice,
                           schematics[n], &terms,
                           paths_turn,    shared == ROLE_METAL && LENGTH(schematics) > 1};
        bool has_own_metal = n == 0 || shared != ROLE_METAL;
        for (int32_t i = 0; i < lattice_size(lattice); i++)
            arrput(terms.metal,
                   has_own_metal ? sat_lasting_variable(&formula.sat) : formula.cells->metal[i]);
        if (has_own_metal)
            forbid_notches(&encoder);
        if (shared == ROLE_METAL)
            add_contact_sites(&encoder, schematics + n, 1);
        else if (n == 0)
            add_contact_sites(&encoder, schematics, LENGTH(schematics));
        else
            foreach (site, formula.cells->contacts)
                arrput(terms.contacts, *site);
        encode_cell(&encoder, shared == ROLE_CONTACT);
        arrput(formula.cells, terms);
    }
    return formula;
}

void formula_free(Formula *formula) {
    foreach (cell, formula->cells) {
        arrfree(cell->metal);
        arrfree(cell->contacts);
        arrfree(cell->pads);
    }
    arrfree(formula->cells);
    sat_free(&formula->sat);
}
