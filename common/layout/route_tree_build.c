// From a net's metal to its tree. Wires and vias that share a point of their centre lines are
// joined first, and what only touches is joined where it is still apart.
#include "geom/cover.h"
#include "geom/touching.h"
#include "layout/route_tree.h"

enum { PITCHES_A_LINK = 16 };

typedef struct {
    int32_t level;
    Point at;
} Spot;

// Where a wire is divided.
typedef struct {
    int32_t wire;
    Point at;
} Stop;

// Two shapes that touch, each with the point by which it does.
typedef struct {
    int32_t shapes[2];
    Point at[2];
} Contact;

typedef struct {
    int32_t ends[2]; // vertices
    RouteLink link;
    int32_t item;
} TreeEdge;

// The vertices are the terminals, then the patches, the spots, and the far ends of loops.
typedef struct {
    const LayoutDb *db;
    const DefWiring *given;
    RouteTree *tree;
    int32_t grid;
    LayoutShape *shapes; // a pin's or port's has its terminal for an owner
    Contact *contacts;
    Stop *stops;
    Spot *spots; // sorted
    RouteNode *vertices;
    int32_t *sets;
    TreeEdge *edges;
} Builder;

static int32_t level_of(const LayoutDb *db, const LayoutShape *shape) {
    const LefLayer *layer = &db->lef->layers[shape->layer];
    return layer->type == LEF_ROUTING ? layer->level : NOT_FOUND;
}

// A cell's output comes before a port, since ports are often declared both ways.
static int drive_rank(const LayoutDb *db, const RouteTerminal *terminal) {
    if (terminal->component == NOT_FOUND)
        return db->def->ports[terminal->pin].direction == PIN_OUTPUT ? 0 : 1;
    const LefMacro *macro = &db->lef->macros[db->def->components[terminal->component].macro];
    return macro->pins[terminal->pin].direction == PIN_OUTPUT ? 2 : 0;
}

static void find_terminals(const LayoutDb *db, int32_t net, RouteTree *tree) {
    foreach_shape_of_net(id, db, net) {
        const LayoutShape *shape = &db->shapes[id];
        if (shape->kind & SHAPES_OF_WIRING || level_of(db, shape) == NOT_FOUND)
            continue;
        RouteTerminal own = {shape->owner, shape->pin, {LENGTH(tree->pin_shapes), 0}};
        if (shape->kind == SHAPE_PORT)
            own = (RouteTerminal){NOT_FOUND, shape->owner, own.shapes};
        if (!tree->terminals || arrlast(tree->terminals).component != own.component ||
            arrlast(tree->terminals).pin != own.pin)
            arrput(tree->terminals, own);
        arrlast(tree->terminals).shapes.count++;
        arrput(tree->pin_shapes, *shape);
    }
    foreach (terminal, tree->terminals)
        if (drive_rank(db, terminal) > drive_rank(db, tree->terminals)) {
            RouteTerminal driver = *terminal;
            *terminal = tree->terminals[0];
            tree->terminals[0] = driver;
        }
}

static void gather_shapes(Builder *builder) {
    const RouteTree *tree = builder->tree;
    foreach (terminal, tree->terminals)
        foreach (shape, tree->pin_shapes, terminal->shapes) {
            arrput(builder->shapes, *shape);
            arrlast(builder->shapes).owner = (int32_t)(terminal - tree->terminals);
        }
    wiring_add_shapes(builder->db->def, builder->db->lef, builder->given, &builder->shapes);
}

// The centre line of a wire or via. Other shapes have none, and stand for one themselves.
static Rect core_of(const Builder *builder, const LayoutShape *shape) {
    if (shape->kind == SHAPE_VIA)
        return rect_between(builder->given->vias[shape->owner].at,
                            builder->given->vias[shape->owner].at);
    if (shape->kind == SHAPE_WIRE)
        return rect_between(builder->given->wires[shape->owner].from,
                            builder->given->wires[shape->owner].to);
    return shape->rect;
}

// A wire meets a pin or a patch by an end if it can, so that the end is no stub.
static Point meeting_point(const Builder *builder, const DefWire *wire, Rect metal) {
    Point middle = rect_centre(metal);
    bool from_is_nearer = points_distance(wire->from, middle) <= points_distance(wire->to, middle);
    Point end = from_is_nearer ? wire->from : wire->to;
    if (rects_touch(rect_grown(rect_between(end, end), wire->reach[!from_is_nearer]), metal))
        return end;
    return (Point){floor_to_grid(middle.x, builder->grid), floor_to_grid(middle.y, builder->grid)};
}

static void add_contact(Builder *builder, int32_t first, int32_t second) {
    const LayoutShape *a = &builder->shapes[first], *b = &builder->shapes[second];
    if (a->kind > b->kind) {
        add_contact(builder, second, first);
        return;
    }
    Rect cores[2] = {core_of(builder, a), core_of(builder, b)};
    Point aim = {cores[1].x0, cores[1].y0};
    if (a->kind == SHAPE_WIRE && b->kind > SHAPE_VIA)
        aim = meeting_point(builder, &builder->given->wires[a->owner], b->rect);
    Contact contact = {{first, second}, {point_nearest(cores[0], aim)}};
    contact.at[1] = point_nearest(cores[1], contact.at[0]);
    if (a->kind == SHAPE_WIRE)
        arrput(builder->stops, ((Stop){a->owner, contact.at[0]}));
    if (b->kind == SHAPE_WIRE)
        arrput(builder->stops, ((Stop){b->owner, contact.at[1]}));
    if (b->kind > SHAPE_VIA || !points_equal(contact.at[0], contact.at[1]))
        arrput(builder->contacts, contact);
}

static void find_contacts(Builder *builder) {
    IndexedRect *metal = NULL, *near = NULL;
    for (int32_t i = 0; i < LENGTH(builder->shapes); i++)
        if (level_of(builder->db, &builder->shapes[i]) != NOT_FOUND)
            arrput(metal, ((IndexedRect){builder->shapes[i].rect, i}));
    RectIndex index = rect_index_new(metal, LENGTH(metal));
    foreach (own, metal) {
        CLEAR(near);
        rect_index_find(&index, own->rect, &near);
        foreach (other, near) {
            const LayoutShape *a = &builder->shapes[own->id], *b = &builder->shapes[other->id];
            if (other->id > own->id && a->layer == b->layer &&
                (a->kind != b->kind || a->owner != b->owner))
                add_contact(builder, own->id, other->id);
        }
    }
    rect_index_free(&index);
    arrfree(near);
    arrfree(metal);
}

static void add_regular_stops(Builder *builder, int32_t number) {
    const DefWire *wire = &builder->given->wires[number];
    const LefLayer *layer = &builder->db->lef->layers[builder->db->lef->routing[wire->level]];
    int32_t pitch = MAX(lef_length_in(layer->pitch, builder->db->def->units), wire->width);
    int32_t step = builder->grid * (1 + PITCHES_A_LINK * (pitch / builder->grid + 1));
    Rect line = rect_between(wire->from, wire->to);
    arrput(builder->stops, ((Stop){number, wire->from}));
    arrput(builder->stops, ((Stop){number, wire->to}));
    for (int32_t x = floor_to_grid(line.x0 + pitch, step) + step; x < line.x1 - pitch; x += step)
        arrput(builder->stops, ((Stop){number, {x, line.y0}}));
    for (int32_t y = floor_to_grid(line.y0 + pitch, step) + step; y < line.y1 - pitch; y += step)
        arrput(builder->stops, ((Stop){number, {line.x0, y}}));
}

static int compare_points(Point a, Point b) {
    return a.x != b.x ? COMPARE(a.x, b.x) : COMPARE(a.y, b.y);
}

static int compare_stops(const void *first, const void *second) {
    const Stop *a = first, *b = second;
    return a->wire != b->wire ? COMPARE(a->wire, b->wire) : compare_points(a->at, b->at);
}

static int32_t reach_at(const DefWire *wire, Point at) {
    return points_equal(at, wire->from) ? wire->reach[0]
           : points_equal(at, wire->to) ? wire->reach[1]
                                        : wire->width / 2;
}

static void divide_wires(Builder *builder) {
    for (int32_t wire = 0; wire < LENGTH(builder->given->wires); wire++)
        add_regular_stops(builder, wire);
    SORT(builder->stops, compare_stops);
    for (int32_t i = 1; i < LENGTH(builder->stops); i++) {
        Stop from = builder->stops[i - 1], to = builder->stops[i];
        const DefWire *whole = &builder->given->wires[to.wire];
        DefWire part = {whole->net,   whole->level,
                        from.at,      to.at,
                        whole->width, {reach_at(whole, from.at), reach_at(whole, to.at)}};
        if (from.wire == to.wire && !points_equal(from.at, to.at))
            arrput(builder->tree->wiring.wires, part);
    }
}

static int compare_spots(const void *first, const void *second) {
    const Spot *a = first, *b = second;
    return a->level != b->level ? COMPARE(a->level, b->level) : compare_points(a->at, b->at);
}

static void find_spots(Builder *builder) {
    Spot *all = NULL;
    foreach (stop, builder->stops)
        arrput(all, ((Spot){builder->given->wires[stop->wire].level, stop->at}));
    foreach (via, builder->given->vias) {
        const DefViaKind *kind = &builder->db->def->via_kinds[via->kind];
        for (int32_t level = kind->bottom; level <= kind->top; level++)
            arrput(all, ((Spot){level, via->at}));
    }
    SORT(all, compare_spots);
    foreach (spot, all)
        if (spot == all || compare_spots(spot, spot - 1))
            arrput(builder->spots, *spot);
    arrfree(all);
}

static RouteNode *add_vertex(Builder *builder, int32_t level, Point at) {
    RouteNode vertex = {at, level, NOT_FOUND, .terminal = NOT_FOUND, .patch = NOT_FOUND};
    arrput(builder->vertices, vertex);
    return &arrlast(builder->vertices);
}

static void add_vertices(Builder *builder) {
    const RouteTree *tree = builder->tree;
    for (int32_t i = 0; i < LENGTH(tree->terminals); i++) {
        const LayoutShape *shape = &tree->pin_shapes[tree->terminals[i].shapes.first];
        add_vertex(builder, level_of(builder->db, shape), rect_centre(shape->rect))->terminal = i;
    }
    for (int32_t i = 0; i < LENGTH(tree->wiring.patches); i++) {
        const DefPatch *patch = &tree->wiring.patches[i];
        add_vertex(builder, patch->level, rect_centre(patch->rect))->patch = i;
    }
    foreach (spot, builder->spots)
        add_vertex(builder, spot->level, spot->at);
    builder->sets = sets_new(LENGTH(builder->vertices));
}

static int32_t vertex_at(const Builder *builder, Spot spot) {
    const Spot *found =
        bsearch(&spot, builder->spots, arrlenu(builder->spots), sizeof spot, compare_spots);
    return LENGTH(builder->tree->terminals) + LENGTH(builder->given->patches) +
           (int32_t)(found - builder->spots);
}

static int32_t vertex_of(const Builder *builder, int32_t number, Point at) {
    const LayoutShape *shape = &builder->shapes[number];
    if (shape->kind <= SHAPE_VIA)
        return vertex_at(builder, (Spot){level_of(builder->db, shape), at});
    return shape->owner + (shape->kind == SHAPE_PATCH ? LENGTH(builder->tree->terminals) : 0);
}

static void add_edge(Builder *builder, TreeEdge edge) {
    if (set_of(builder->sets, edge.ends[0]) != set_of(builder->sets, edge.ends[1])) {
        sets_join(builder->sets, edge.ends[0], edge.ends[1]);
    } else if (edge.link == LINK_CONTACT) {
        return;
    } else {
        RouteNode far = builder->vertices[edge.ends[1]];
        edge.ends[1] = LENGTH(builder->vertices);
        add_vertex(builder, far.level, far.at);
    }
    arrput(builder->edges, edge);
}

static void add_links(Builder *builder) {
    const DefWiring *wiring = &builder->tree->wiring;
    for (int32_t i = 0; i < LENGTH(wiring->vias); i++) {
        const DefVia *via = &wiring->vias[i];
        const DefViaKind *kind = &builder->db->def->via_kinds[via->kind];
        add_edge(builder, (TreeEdge){{vertex_at(builder, (Spot){kind->bottom, via->at}),
                                      vertex_at(builder, (Spot){kind->top, via->at})},
                                     LINK_VIA,
                                     i});
    }
    for (int32_t i = 0; i < LENGTH(wiring->wires); i++) {
        const DefWire *wire = &wiring->wires[i];
        add_edge(builder, (TreeEdge){{vertex_at(builder, (Spot){wire->level, wire->from}),
                                      vertex_at(builder, (Spot){wire->level, wire->to})},
                                     LINK_WIRE,
                                     i});
    }
}

// Contacts whose points coincide come first: they are the ones that a router meant.
static void add_contact_edges(Builder *builder) {
    for (int round = 0; round < 2; round++)
        foreach (contact, builder->contacts)
            if (round || points_equal(contact->at[0], contact->at[1]))
                add_edge(builder,
                         (TreeEdge){{vertex_of(builder, contact->shapes[0], contact->at[0]),
                                     vertex_of(builder, contact->shapes[1], contact->at[1])},
                                    LINK_CONTACT});
}

// Half-edges are numbered twice their edge, plus the end at which they start.
static void hang_from_terminals(Builder *builder) {
    RouteTree *tree = builder->tree;
    int32_t *first = NEW(int32_t, arrlenu(builder->vertices)); // one more than the half-edge
    int32_t *next = NEW(int32_t, 2 * arrlenu(builder->edges)), *waiting = NULL;
    bool *is_reached = NEW(bool, arrlenu(builder->vertices));
    for (int32_t half = 0; half < 2 * LENGTH(builder->edges); half++) {
        int32_t vertex = builder->edges[half / 2].ends[half % 2];
        next[half] = first[vertex];
        first[vertex] = half + 1;
    }
    for (int32_t terminal = LENGTH(tree->terminals) - 1; terminal >= 0; terminal--)
        arrput(waiting, terminal);
    while (LENGTH(waiting)) {
        int32_t vertex = arrpop(waiting);
        if (is_reached[vertex])
            continue;
        is_reached[vertex] = true;
        arrput(tree->nodes, builder->vertices[vertex]);
        for (int32_t half = first[vertex] - 1; half >= 0; half = next[half] - 1) {
            const TreeEdge *edge = &builder->edges[half / 2];
            int32_t child = edge->ends[1 - half % 2];
            builder->vertices[child].parent = LENGTH(tree->nodes) - 1;
            builder->vertices[child].link = edge->link;
            builder->vertices[child].item = edge->item;
            arrput(waiting, child);
        }
    }
    arrfree(waiting);
    free(is_reached);
    free(next);
    free(first);
}

static void count_below(RouteTree *tree) {
    for (int32_t i = LENGTH(tree->nodes) - 1; i >= 0; i--) {
        RouteNode *node = &tree->nodes[i];
        node->end = MAX(node->end, i + 1);
        if (node->terminal != NOT_FOUND) {
            tree->terminals[node->terminal].node = i;
            node->terminals++;
        }
        if (node->parent == NOT_FOUND)
            continue;
        RouteNode *parent = &tree->nodes[node->parent];
        parent->end = MAX(parent->end, node->end);
        parent->terminals += node->terminals;
        parent->forks += node->terminals > 0;
    }
}

RouteTree route_tree_new(const LayoutDb *db, const DefWiring *wiring) {
    RouteTree tree = {
        .wiring = wiring_copy(&(DefWiring){wiring->net, NULL, wiring->vias, wiring->patches})};
    Builder builder = {db, wiring, &tree, wiring_grid(db->def, db->lef)};
    find_terminals(db, wiring->net, &tree);
    gather_shapes(&builder);
    find_contacts(&builder);
    divide_wires(&builder);
    find_spots(&builder);
    add_vertices(&builder);
    add_links(&builder);
    add_contact_edges(&builder);
    hang_from_terminals(&builder);
    count_below(&tree);
    arrfree(builder.shapes);
    arrfree(builder.contacts);
    arrfree(builder.stops);
    arrfree(builder.spots);
    arrfree(builder.vertices);
    arrfree(builder.edges);
    free(builder.sets);
    return tree;
}
