#include "layout/route/connection.h"

#include "geom/cover.h"

enum { SPARE_LEVELS = 3 }; // above the highest that a connection must reach

// A wire that ends within this part of a pin does not stick out of it.
static Seat seat_in_pin(const Joiner *joiner, const LayoutShape *shape) {
    const LayoutDb *db = joiner->db;
    int32_t grid = wiring_grid(db->def, db->lef);
    Point middle = rect_centre(shape->rect);
    middle = (Point){floor_to_grid(middle.x, grid), floor_to_grid(middle.y, grid)};
    Rect inner = rect_grown(shape->rect, -joiner->drc->layers[shape->layer].width / 2);
    return (Seat){db->lef->layers[shape->layer].level,
                  {MIN(inner.x0, middle.x), MIN(inner.y0, middle.y), MAX(inner.x1, middle.x),
                   MAX(inner.y1, middle.y)}};
}

static void add_seat(const Joiner *joiner, Seat **seats, Seat seat) {
    if (seat.level < LENGTH(joiner->levels))
        arrput(*seats, seat);
}

static void add_link_seats(const Joiner *joiner, const RouteTree *tree, int32_t number,
                           Seat **seats) {
    const RouteNode *node = &tree->nodes[number];
    if (node->link != LINK_WIRE && node->link != LINK_VIA)
        return;
    const RouteNode *parent = &tree->nodes[node->parent];
    add_seat(joiner, seats, (Seat){node->level, rect_between(parent->at, node->at)});
    if (node->link == LINK_VIA)
        add_seat(joiner, seats, (Seat){parent->level, rect_between(node->at, node->at)});
}

// Where the net's old vias stood on a pin, a new one can, even at the pin's very edge.
static void add_old_access(const Joiner *joiner, const RouteTerminal *terminal, Seat **seats) {
    const RouteTree *old = joiner->request->tree;
    const LayoutDb *db = joiner->db;
    foreach (shape, old->pin_shapes, terminal->shapes)
        foreach (via, old->wiring.vias) {
            Seat seat = {db->def->via_kinds[via->kind].bottom, rect_between(via->at, via->at)};
            if (rects_touch(seat.place, shape->rect) &&
                seat.level == db->lef->layers[shape->layer].level)
                add_seat(joiner, seats, seat);
        }
}

static Seat *seats_of_piece(const Joiner *joiner, const RouteTree *forest, int32_t root) {
    Seat *seats = NULL;
    for (int32_t node = root; node < forest->nodes[root].end; node++) {
        add_link_seats(joiner, forest, node, &seats);
        if (forest->nodes[node].terminal == NOT_FOUND)
            continue;
        const RouteTerminal *terminal = &forest->terminals[forest->nodes[node].terminal];
        if (forest->nodes[root].end == root + 1)
            add_old_access(joiner, terminal, &seats);
        foreach (shape, forest->pin_shapes, terminal->shapes)
            add_seat(joiner, &seats, seat_in_pin(joiner, shape));
    }
    return seats;
}

static Rect shortest_span(const Seat *some, const Seat *others) {
    Rect best = {0};
    int64_t least = INT64_MAX;
    foreach (seat, some)
        foreach (other, others) {
            Point there = point_nearest(other->place, rect_centre(seat->place));
            Point here = point_nearest(seat->place, there);
            if (points_distance(here, there) < least) {
                least = points_distance(here, there);
                best = rect_between(here, there);
            }
        }
    return best;
}

// Lines through the corners and the middle of each part of a pin, where tracks lead to it or not.
static void add_off_track_access(RouteConnection *connection) {
    for (RouteEnd end = 0; end < ROUTE_ENDS; end++)
        foreach (seat, connection->seats[end]) {
            Rect place = seat->place;
            const Point points[] = {{place.x0, place.y0}, rect_centre(place), {place.x1, place.y1}};
            for (size_t i = 0; i < COUNT_OF(points) && seat->level == 0; i++)
                arrput(connection->landmarks, ((Seat){0, rect_between(points[i], points[i])}));
        }
}

// With two pieces the window holds the old way between them too, which is known to be free.
static void frame(RouteConnection *connection) {
    const Joiner *joiner = connection->joiner;
    const Reroute *request = joiner->request;
    Rect window = shortest_span(connection->seats[SINK_END], connection->seats[DRIVER_END]);
    if (route_tree_pieces(connection->forest) == 2)
        foreach (rip, request->rips) {
            Point at = request->tree->nodes[*rip].at;
            if (request->tree->nodes[*rip].link != LINK_CONTACT &&
                LENGTH(request->rips) < LENGTH(request->tree->nodes) - 1)
                window = rect_hull(window, rect_between(at, at));
        }
    for (const PinWish *wish = connection->wishes; wish < connection->wishes + ROUTE_ENDS; wish++)
        if (wish->radius)
            window = rect_hull(window, rect_between(wish->at, wish->at));
    connection->window = rect_grown(window, connection->hindsight->margin *
                                                joiner->levels[MAX(joiner->split, 1)].pitch);
    connection->top = request->is_lifted ? joiner->split : 0;
    for (RouteEnd end = 0; end < ROUTE_ENDS; end++)
        foreach (seat, connection->seats[end])
            if (rects_touch(seat->place, connection->window)) {
                arrput(connection->landmarks, *seat);
                connection->top = MAX(connection->top, seat->level - 1);
            }
    connection->top = MIN(connection->top + SPARE_LEVELS, LENGTH(joiner->levels) - 1);
    if (connection->hindsight->margin == WIDE_MARGIN || joiner->needs_jumpers)
        connection->top = LENGTH(joiner->levels) - 1;
    if (connection->hindsight->margin == WIDE_MARGIN)
        add_off_track_access(connection);
}

static PinWish wish_of(const RouteConnection *connection, RouteEnd end) {
    const Reroute *request = connection->joiner->request;
    const RouteNode *root = &connection->forest->nodes[connection->roots[end]];
    if (!request->is_lifted)
        return (PinWish){0};
    bool is_bare = root->end == connection->roots[end] + 1;
    return is_bare && request->terminal_wishes ? request->terminal_wishes[root->terminal]
                                               : request->wishes[end];
}

RouteConnection connection_new(Joiner *joiner, Hindsight *hindsight, const RouteTree *forest,
                               DefWiring *wiring, int32_t root) {
    RouteConnection connection = {joiner, hindsight, forest, wiring, {0, root}};
    for (RouteEnd end = 0; end < ROUTE_ENDS; end++) {
        connection.seats[end] = seats_of_piece(joiner, forest, connection.roots[end]);
        connection.wishes[end] = wish_of(&connection, end);
    }
    frame(&connection);
    return connection;
}

void connection_free(RouteConnection *connection) {
    for (RouteEnd end = 0; end < ROUTE_ENDS; end++) {
        arrfree(connection->seats[end]);
        wiring_free(&connection->stubs[end]);
    }
    arrfree(connection->landmarks);
}

RouteQuery connection_query(const RouteConnection *connection, RouteEnd end, int32_t bottom) {
    return (RouteQuery){.net = connection->wiring->net,
                        .window = connection->window,
                        .levels = {bottom, connection->top + 1 - bottom},
                        .jog_cost = bottom ? connection->joiner->request->jog_cost : 0,
                        .starts = connection->seats[end],
                        .goals = connection->seats[other_end(end)],
                        .landmarks = connection->landmarks,
                        .bans = *connection->joiner->bans,
                        .is_movable = connection->joiner->is_movable};
}

bool connection_draw(RouteConnection *connection, const RouteQuery *query, DefWiring *path,
                     Seat *end) {
    if (!route_search(connection->joiner->search, query, path, end))
        return false;
    wiring_append(connection->wiring, path);
    layout_db_set_wiring(connection->joiner->db, connection->wiring);
    return true;
}

bool connection_join(RouteConnection *connection, int32_t bottom, const LayoutShape *strangers) {
    RouteQuery query = connection_query(connection, SINK_END, bottom);
    query.strangers = strangers;
    DefWiring path = {0};
    bool is_joined = connection_draw(connection, &query, &path, &(Seat){0});
    wiring_free(&path);
    return is_joined;
}
