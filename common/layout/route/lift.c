// A lifted connection is three searches: from each piece up to a virtual pin, and then between the
// pins. Each sees the metal of the one before as it is, so the two ends keep apart in the FEOL.
#include "layout/route/lift.h"

#include <math.h>

// Points of the BEOL that may be shut in together: for each pitch of the window's margin, and round
// a site that is only being scouted.
enum { POCKET = 80, SMALL_POCKET = 300 };

// What it costs for each unit of length that a virtual pin lies from its wish.
static const double WISH_PULL = 3;

// Leaves the end with one seat.
static void settle(RouteConnection *connection, RouteEnd end, Seat seat) {
    CLEAR(connection->seats[end]);
    arrput(connection->seats[end], seat);
    arrput(connection->landmarks, seat);
}

static void drop_shapes_above(const Lef *lef, LayoutShape *shapes, int32_t level) {
    for (int32_t i = LENGTH(shapes) - 1; i >= 0; i--)
        if (lef->layers[shapes[i].layer].level > level)
            arrdelswap(shapes, i);
}

static double cost_of_site(void *context, Point at) {
    const RouteConnection *connection = context;
    const Reroute *request = connection->joiner->request;
    PinWish wish = connection->wishes[connection->rising];
    int64_t miss = wish.radius ? points_distance(at, wish.at) : 0;
    if (miss > wish.radius)
        return INFINITY;
    RouteEnd first = connection->hindsight->first;
    PinSite site = {connection->rising, at, connection->rising != first,
                    connection->joiner->pins[first]};
    return (WISH_PULL - 1) * (double)miss +
           (request->pin_cost ? request->pin_cost(request->context, &site) : 0);
}

// Whether fewer than `most` points of the BEOL can be reached from `starts`, and not the other end.
static bool finds_pocket(RouteConnection *connection, RouteEnd end, const Seat *starts,
                         int32_t most) {
    const Joiner *joiner = connection->joiner;
    RouteQuery query = connection_query(connection, end, joiner->split + 1);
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
    RouteConnection *connection = context;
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
static LayoutShape *strangers_to(const RouteConnection *connection, RouteEnd end) {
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

static Seat *seats_beside_split(const RouteConnection *connection, RouteEnd end, bool is_above) {
    Seat *seats = NULL;
    foreach (seat, connection->seats[end])
        if ((seat->level > connection->joiner->split) == is_above &&
            rects_touch(seat->place, connection->window))
            arrput(seats, *seat);
    return seats;
}

// How the search for a virtual pin ends at once: as if all of the BEOL lay on its first level.
static Seat *starts_to_rise(const RouteConnection *connection, RouteEnd end) {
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
static void enter_beol(RouteConnection *connection, RouteEnd end, Seat pin) {
    connection->joiner->pins[end] = rect_centre(pin.place);
    if (connection->stubs[end].vias) {
        settle(connection, end, pin);
        return;
    }
    Seat *above = seats_beside_split(connection, end, true);
    arrfree(connection->seats[end]);
    connection->seats[end] = above;
}

static bool rise(RouteConnection *connection, RouteEnd end) {
    const Joiner *joiner = connection->joiner;
    PinWish wish = connection->wishes[end];
    Seat *starts = starts_to_rise(connection, end), *wished = NULL, pin;
    foreach (start, starts)
        if (start->level > joiner->split)
            arrput(connection->landmarks, *start);
    LayoutShape *strangers = strangers_to(connection, end);
    RouteQuery query = connection_query(connection, end, 0);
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
    bool has_risen = connection_draw(connection, &query, &connection->stubs[end], &pin);
    if (has_risen)
        enter_beol(connection, end, pin);
    arrfree(wished);
    arrfree(strangers);
    arrfree(starts);
    return has_risen;
}

static void learn_if_shut_in(RouteConnection *connection, RouteEnd end) {
    Hindsight *hindsight = connection->hindsight;
    if (!finds_pocket(connection, end, connection->seats[end], POCKET * hindsight->margin))
        return;
    hindsight->is_news |= connection->stubs[end].vias || !hindsight->needs_pin[end];
    hindsight->needs_pin[end] = true;
}

static bool climb_to_top(RouteConnection *connection, RouteEnd end) {
    RouteQuery query = connection_query(connection, end, connection->joiner->split + 1);
    query.has_exits = true;
    DefWiring path = {0};
    Seat summit;
    bool has_climbed = connection_draw(connection, &query, &path, &summit);
    if (has_climbed)
        settle(connection, end, summit);
    wiring_free(&path);
    return has_climbed;
}

// The wire then charges no gate until the last layer is etched, when the driver drains it.
static bool join_by_jumpers(RouteConnection *connection) {
    if (!climb_to_top(connection, SINK_END) || !climb_to_top(connection, DRIVER_END))
        return false;
    const LayoutDb *db = connection->joiner->db;
    LayoutShape *below = NULL;
    wiring_add_shapes(db->def, db->lef, connection->wiring, &below);
    drop_shapes_above(db->lef, below, connection->top - 1);
    bool is_joined = connection_join(connection, connection->joiner->split + 1, below);
    arrfree(below);
    return is_joined;
}

// The first end's way up may close the second's, so then they change turns.
bool route_lift(RouteConnection *connection) {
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
            : connection_join(connection, connection->joiner->split + 1, NULL))
        return true;
    learn_if_shut_in(connection, SINK_END);
    learn_if_shut_in(connection, DRIVER_END);
    return false;
}
