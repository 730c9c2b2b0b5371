// A lifted connection is three searches: from each piece up to a virtual pin, and then between the
// pins. Each sees the metal of the one before as it is, so the two ends keep apart in the FEOL.
#include "layout/route_join.h"

#include <math.h>

#include "geom/cover.h"

enum {
    SPARE_LEVELS = 3,   // above the highest that a connection must reach
    NARROW_MARGIN = 10, // of a window, in pitches
    WIDE_MARGIN = 40,
    TRIES = 24,  // at one connection
    POCKET = 80, // points of the BEOL that may be shut in together, for each pitch of the margin
    SMALL_POCKET = 300, // the same for a site that is only being scouted
};

// What it costs for each unit of length that a virtual pin lies from its wish.
static const double WISH_PULL = 3;

// What the failed tries at a connection have shown.
typedef struct {
    int32_t failures, margin;
    RouteEnd first;             // to rise
    bool needs_pin[ROUTE_ENDS]; // what the end has in the BEOL is shut in
    Point *pockets;             // an stb_ds array of sites from which there is no way on
    bool is_news;               // the last try has added to this
} Hindsight;

// The lists are stb_ds arrays.
typedef struct {
    Joiner *joiner;
    Hindsight *hindsight;
    const RouteTree *forest;
    DefWiring *wiring;
    int32_t roots[ROUTE_ENDS];
    Seat *seats[ROUTE_ENDS]; // where each end may be joined
    PinWish wishes[ROUTE_ENDS];
    Seat *landmarks;
    Rect window;
    int32_t top;
    RouteEnd rising;
    DefWiring stubs[ROUTE_ENDS]; // from each piece to its virtual pin
} Connection;

static RouteEnd other_end(RouteEnd end) {
    return end == SINK_END ? DRIVER_END : SINK_END;
}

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

// Taking the pieces from the driver outward makes a tree that is nearly the shortest.
static int32_t next_root(const Joiner *joiner, const RouteTree *forest) {
    const RouteNode *nodes = forest->nodes;
    for (int32_t i = LENGTH(joiner->urgent) - 1; i >= 0; i--)
        if (nodes[forest->terminals[joiner->urgent[i]].node].parent == NOT_FOUND)
            return forest->terminals[joiner->urgent[i]].node;
    int32_t best = nodes->end;
    for (int32_t root = best; root < LENGTH(nodes); root = nodes[root].end)
        if (points_distance(nodes[root].at, nodes->at) < points_distance(nodes[best].at, nodes->at))
            best = root;
    return best;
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
static void add_off_track_access(Connection *connection) {
    for (RouteEnd end = 0; end < ROUTE_ENDS; end++)
        foreach (seat, connection->seats[end]) {
            Rect place = seat->place;
            const Point points[] = {{place.x0, place.y0}, rect_centre(place), {place.x1, place.y1}};
            for (size_t i = 0; i < COUNT_OF(points) && seat->level == 0; i++)
                arrput(connection->landmarks, ((Seat){0, rect_between(points[i], points[i])}));
        }
}

// With two pieces the window holds the old way between them too, which is known to be free.
static void frame(Connection *connection) {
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

static RouteQuery query_from(const Connection *connection, RouteEnd end, int32_t bottom) {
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

static bool draw(Connection *connection, const RouteQuery *query, DefWiring *path, Seat *end) {
    if (!route_search(connection->joiner->search, query, path, end))
        return false;
    wiring_append(connection->wiring, path);
    layout_db_set_wiring(connection->joiner->db, connection->wiring);
    return true;
}

static bool join_ends(Connection *connection, int32_t bottom, const LayoutShape *strangers) {
    RouteQuery query = query_from(connection, SINK_END, bottom);
    query.strangers = strangers;
    DefWiring path = {0};
    bool is_joined = draw(connection, &query, &path, &(Seat){0});
    wiring_free(&path);
    return is_joined;
}

// Leaves the end with one seat.
static void settle(Connection *connection, RouteEnd end, Seat seat) {
    CLEAR(connection->seats[end]);
    arrput(connection->seats[end], seat);
    arrput(connection->landmarks, seat);
}

static void drop_shapes_above(const Lef *lef, LayoutShape *shapes, int32_t level) {
    for (int32_t i = LENGTH(shapes) - 1; i >= 0; i--)
        if (lef->layers[shapes[i].layer].level > level)
            arrdelswap(shapes, i);
}

static double cost_of_site(void *context, Point at, Point heading) {
    const Connection *connection = context;
    const Reroute *request = connection->joiner->request;
    PinWish wish = connection->wishes[connection->rising];
    int64_t miss = wish.radius ? points_distance(at, wish.at) : 0;
    if (miss > wish.radius)
        return INFINITY;
    RouteEnd first = connection->hindsight->first;
    PinSite site = {connection->rising, at, heading, connection->rising != first,
                    connection->joiner->pins[first]};
    return (WISH_PULL - 1) * (double)miss +
           (request->pin_cost ? request->pin_cost(request->context, &site) : 0);
}

// Whether fewer than `most` points of the BEOL can be reached from `starts`, and not the other end.
static bool finds_pocket(Connection *connection, RouteEnd end, const Seat *starts, int32_t most) {
    const Joiner *joiner = connection->joiner;
    RouteQuery query = query_from(connection, end, joiner->split + 1);
    query.starts = starts;
    if (!route_search_is_shut_in(joiner->scout, &query, most))
        return false;
    foreach (step, joiner->scout->judge.steps)
        if (step->point.level == joiner->split + 1)
            arrput(connection->hindsight->pockets, step->at);
    return true;
}

// Where the BEOL is crowded most sites lie in a small pocket, so after a failure each is scouted.
static bool site_leads_on(void *context, const RouteStep *exit) {
    Connection *connection = context;
    foreach (pocket, connection->hindsight->pockets)
        if (points_equal(*pocket, exit->at))
            return false;
    if (!connection->hindsight->failures || exit->from == NOT_FOUND)
        return true;
    Seat pin = {exit->point.level, rect_between(exit->at, exit->at)}, *starts = NULL;
    arrput(starts, pin);
    arrput(connection->landmarks, pin);
    bool leads_on = !finds_pocket(connection, connection->rising, starts, SMALL_POCKET);
    (void)arrpop(connection->landmarks);
    arrfree(starts);
    return leads_on;
}

// The FEOL of all other pieces.
static LayoutShape *strangers_to(const Connection *connection, RouteEnd end) {
    const LayoutDb *db = connection->joiner->db;
    const RouteTree *forest = connection->forest;
    int32_t root = connection->roots[end];
    LayoutShape *shapes = NULL;
    for (int32_t node = 0; node < LENGTH(forest->nodes); node++)
        if (node < root || node >= forest->nodes[root].end)
            route_tree_add_shapes(db, forest, node, &shapes);
    wiring_add_shapes(db->def, db->lef, &connection->stubs[other_end(end)], &shapes);
    drop_shapes_above(db->lef, shapes, connection->joiner->split);
    return shapes;
}

static Seat *seats_beside_split(const Connection *connection, RouteEnd end, bool is_above) {
    Seat *seats = NULL;
    foreach (seat, connection->seats[end])
        if ((seat->level > connection->joiner->split) == is_above &&
            rects_touch(seat->place, connection->window))
            arrput(seats, *seat);
    return seats;
}

// How the search for a virtual pin ends at once: as if all of the BEOL lay on its first level.
static Seat *starts_to_rise(const Connection *connection, RouteEnd end) {
    Seat *starts = seats_beside_split(connection, end, false);
    if (starts && (connection->wishes[end].radius || connection->hindsight->needs_pin[end]))
        return starts;
    Seat *above = seats_beside_split(connection, end, true);
    foreach (seat, above)
        arrput(starts, ((Seat){connection->joiner->split + 1, seat->place}));
    arrfree(above);
    return starts;
}

// Leaves the end with seats in the BEOL alone: its new virtual pin, or those that it had.
static bool rise(Connection *connection, RouteEnd end) {
    Joiner *joiner = connection->joiner;
    PinWish wish = connection->wishes[end];
    Seat *starts = starts_to_rise(connection, end), *wished = NULL, pin;
    foreach (start, starts)
        if (start->level > joiner->split)
            arrput(connection->landmarks, *start);
    LayoutShape *strangers = strangers_to(connection, end);
    RouteQuery query = query_from(connection, end, 0);
    if (wish.radius) {
        arrput(wished, ((Seat){joiner->split + 1, rect_between(wish.at, wish.at)}));
        query.goals = wished;
    }
    query.levels.count = joiner->split + 2;
    query.starts = starts;
    query.strangers = strangers;
    query.has_exits = true;
    query.exit_cost = cost_of_site;
    query.leads_on = site_leads_on;
    query.context = connection;
    connection->rising = end;
    bool has_risen = draw(connection, &query, &connection->stubs[end], &pin);
    if (has_risen && connection->stubs[end].vias) {
        settle(connection, end, pin);
    } else if (has_risen) {
        Seat *above = seats_beside_split(connection, end, true);
        arrfree(connection->seats[end]);
        connection->seats[end] = above;
    }
    if (has_risen)
        joiner->pins[end] = rect_centre(pin.place);
    arrfree(wished);
    arrfree(strangers);
    arrfree(starts);
    return has_risen;
}

static void learn_if_shut_in(Connection *connection, RouteEnd end) {
    Hindsight *hindsight = connection->hindsight;
    if (!finds_pocket(connection, end, connection->seats[end], POCKET * hindsight->margin))
        return;
    hindsight->is_news |= connection->stubs[end].vias || !hindsight->needs_pin[end];
    hindsight->needs_pin[end] = true;
}

static bool climb_to_top(Connection *connection, RouteEnd end) {
    RouteQuery query = query_from(connection, end, connection->joiner->split + 1);
    query.has_exits = true;
    DefWiring path = {0};
    Seat summit;
    bool has_climbed = draw(connection, &query, &path, &summit);
    if (has_climbed)
        settle(connection, end, summit);
    wiring_free(&path);
    return has_climbed;
}

// The wire then charges no gate until the last layer is etched, when the driver drains it.
static bool join_by_jumpers(Connection *connection) {
    if (!climb_to_top(connection, SINK_END) || !climb_to_top(connection, DRIVER_END))
        return false;
    const LayoutDb *db = connection->joiner->db;
    LayoutShape *below = NULL;
    wiring_add_shapes(db->def, db->lef, connection->wiring, &below);
    drop_shapes_above(db->lef, below, connection->top - 1);
    bool is_joined = join_ends(connection, connection->joiner->split + 1, below);
    arrfree(below);
    return is_joined;
}

// The first end's way up may close the second's, so then they change turns.
static bool join_above_split(Connection *connection) {
    Hindsight *hindsight = connection->hindsight;
    if (!rise(connection, hindsight->first))
        return false;
    if (!rise(connection, other_end(hindsight->first))) {
        hindsight->is_news = hindsight->first == SINK_END;
        hindsight->first = DRIVER_END;
        return false;
    }
    if (connection->joiner->needs_jumpers
            ? join_by_jumpers(connection)
            : join_ends(connection, connection->joiner->split + 1, NULL))
        return true;
    learn_if_shut_in(connection, SINK_END);
    learn_if_shut_in(connection, DRIVER_END);
    return false;
}

static PinWish wish_of(const Connection *connection, RouteEnd end) {
    const Reroute *request = connection->joiner->request;
    const RouteNode *root = &connection->forest->nodes[connection->roots[end]];
    if (!request->is_lifted)
        return (PinWish){0};
    bool is_bare = root->end == connection->roots[end] + 1;
    return is_bare && request->terminal_wishes ? request->terminal_wishes[root->terminal]
                                               : request->wishes[end];
}

static bool try_to_join(Joiner *joiner, const RouteTree *forest, DefWiring *wiring,
                        Hindsight *hindsight) {
    Connection connection = {joiner, hindsight, forest, wiring, {0, next_root(joiner, forest)}};
    for (RouteEnd end = 0; end < ROUTE_ENDS; end++) {
        connection.seats[end] = seats_of_piece(joiner, forest, connection.roots[end]);
        connection.wishes[end] = wish_of(&connection, end);
    }
    frame(&connection);
    bool is_joined = joiner->request->is_lifted ? join_above_split(&connection)
                                                : join_ends(&connection, 0, NULL);
    for (RouteEnd end = 0; end < ROUTE_ENDS; end++) {
        arrfree(connection.seats[end]);
        wiring_free(&connection.stubs[end]);
    }
    arrfree(connection.landmarks);
    return is_joined;
}

// Tries again as long as a failure shows something, and once in a wider window.
static bool join_next_piece(Joiner *joiner, const RouteTree *forest, DefWiring *wiring) {
    Hindsight hindsight = {.margin = NARROW_MARGIN, .first = SINK_END};
    size_t wires = arrlenu(wiring->wires), vias = arrlenu(wiring->vias);
    bool is_joined;
    while (!(is_joined = try_to_join(joiner, forest, wiring, &hindsight))) {
        arrsetlen(wiring->wires, wires);
        arrsetlen(wiring->vias, vias);
        layout_db_set_wiring(joiner->db, wiring);
        if (++hindsight.failures == TRIES || joiner->search->count->left <= 0 ||
            (!hindsight.is_news && hindsight.margin == WIDE_MARGIN))
            break;
        if (!hindsight.is_news) {
            arrfree(hindsight.pockets);
            hindsight = (Hindsight){hindsight.failures, WIDE_MARGIN, SINK_END};
        }
        hindsight.is_news = false;
    }
    arrfree(hindsight.pockets);
    return is_joined;
}

bool route_join(Joiner *joiner, DefWiring *wiring) {
    layout_db_set_wiring(joiner->db, wiring);
    for (int32_t before = INT32_MAX;;) {
        RouteTree forest = route_tree_new(joiner->db, wiring);
        int32_t pieces = route_tree_pieces(&forest);
        bool goes_on = pieces > 1 && pieces < before && join_next_piece(joiner, &forest, wiring);
        if (!goes_on && pieces > 1 && before != INT32_MAX) {
            int32_t stuck = forest.nodes[next_root(joiner, &forest)].terminal;
            arrput(joiner->urgent, stuck);
        }
        route_tree_free(&forest);
        if (!goes_on)
            return pieces <= 1;
        before = pieces;
    }
}
