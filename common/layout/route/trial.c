#include "layout/route/trial.h"

#include <math.h>

#include "geom/cover.h"
#include "layout/antenna.h"
#include "layout/change.h"
#include "layout/connectivity.h"
#include "layout/net_metal.h"

// What one reroute may spend, so that a hopeless one ends soon. One that may rip up neighbours is
// needed more.
enum { ATTEMPTS = 8, STEPS_A_PIECE = 6000, STEPS_IN_NEED = 150000 };
enum { FEW_STEPS_A_PIECE = 1000, FEW_STEPS_IN_NEED = 10000 }; // for one that gives up soon

typedef struct {
    Joiner *joiner;
    Drc *drc;
    const DefWiring *present;
    DefWiring *wiring;
    WiringChange change;
    Violation *violations; // that the change brought
} Trial;

static void check(Trial *trial) {
    LayoutDb *db = trial->joiner->db;
    change_free(&trial->change);
    arrfree(trial->violations);
    layout_db_set_wiring(db, trial->wiring);
    trial->change = change_between(db, trial->present, db, trial->wiring);
    trial->violations = change_violations(trial->drc, &trial->change);
    if (!trial->violations)
        return;
    layout_db_set_wiring(db, trial->present);
    Violation *known = change_violations(trial->drc, &trial->change);
    violations_forgive(trial->violations, known);
    arrfree(known);
    layout_db_set_wiring(db, trial->wiring);
}

static Rect *own_metal(const Trial *trial, int32_t layer, Rect window) {
    const LayoutDb *db = trial->joiner->db;
    Rect *rects = NULL;
    layout_db_find(db, layer, window, &trial->drc->found);
    foreach (item, trial->drc->found)
        if (db->shapes[item->id].net == trial->wiring->net)
            arrput(rects, item->rect);
    return rects;
}

static bool add_tail(Trial *trial, const DefWire *tail, const Violation *small) {
    LayoutShape shape = {def_wire_metal(tail), tail->net, .layer = (int16_t)small->layer,
                         .kind = SHAPE_WIRE};
    int32_t spacing = trial->drc->layers[small->layer].spacing;
    Rect *near = own_metal(trial, small->layer, rect_grown(shape.rect, spacing - 1));
    bool fits = drc_allows(trial->drc, &shape, NULL);
    foreach (rect, near)
        fits &= rect_holds(small->place, *rect);
    arrfree(near);
    if (fits) {
        arrput(trial->wiring->wires, *tail);
        layout_db_set_wiring(trial->joiner->db, trial->wiring);
    }
    return fits;
}

// Draws a wire through `at` that sticks out of too small a piece: at one side, or at both.
static bool enlarge_at(Trial *trial, const Violation *small, Point at, double lack) {
    const LayoutDb *db = trial->joiner->db;
    const RouteLevel *levels = trial->joiner->levels;
    int32_t level = db->lef->layers[small->layer].level, grid = wiring_grid(db->def, db->lef);
    Point way = levels[level].horizontal ? (Point){1, 0} : (Point){0, 1};
    DefWire tail = route_levels_wire(levels, db->def, trial->wiring->net, level, at,
                                     (Point){at.x + way.x, at.y + way.y});
    int32_t length = (int32_t)ceil(lack / tail.width);
    int32_t room[2] = {way.x ? at.x - small->place.x0 : at.y - small->place.y0,
                       way.x ? small->place.x1 - at.x : small->place.y1 - at.y};
    const int32_t shares[] = {length, 0, length / 2, length / 4, length - length / 4};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        int32_t out[2] = {shares[i], length - shares[i]};
        for (int end = 0; end < 2; end++)
            if (out[end])
                out[end] = floor_to_grid(out[end] + room[end] - tail.reach[end] + grid - 1, grid);
        tail.from = (Point){at.x - way.x * out[0], at.y - way.y * out[0]};
        tail.to = (Point){at.x + way.x * out[1], at.y + way.y * out[1]};
        if (!points_equal(tail.from, tail.to) && add_tail(trial, &tail, small))
            return true;
    }
    return false;
}

static bool enlarge(Trial *trial, const Violation *small) {
    const LayoutDb *db = trial->joiner->db;
    int32_t level = db->lef->layers[small->layer].level;
    Rect *piece = own_metal(trial, small->layer, small->place);
    double lack = trial->drc->layers[small->layer].area - cover_area(piece);
    arrfree(piece);
    foreach (via, trial->wiring->vias) {
        const DefViaKind *kind = &db->def->via_kinds[via->kind];
        if (lack > 0 && (kind->bottom == level || kind->top == level) &&
            rects_touch(small->place, rect_between(via->at, via->at)) &&
            enlarge_at(trial, small, via->at, lack))
            return true;
    }
    return false;
}

static void mend_areas(Trial *trial) {
    bool has_mended = false;
    foreach (violation, trial->violations)
        has_mended |= violation->rule == DRC_AREA && enlarge(trial, violation);
    if (has_mended) {
        wiring_merge_wires(trial->wiring);
        check(trial);
    }
}

// A new via is the likelier cause, and the easier to move.
static void ban_cause(Trial *trial, const Violation *violation) {
    const LayoutShape *cause = NULL;
    foreach (shape, trial->change.added)
        if (shape->layer == violation->layer && rects_touch(shape->rect, violation->place) &&
            (!cause || shape->kind == SHAPE_VIA))
            cause = shape;
    if (!cause)
        return;
    arrput(*trial->joiner->bans, *cause);
    if (cause->kind != SHAPE_VIA)
        arrlast(*trial->joiner->bans).rect = rect_within(cause->rect, violation->place);
}

static RouteStatus finish(Trial *trial, const DefWiring *kept) {
    Joiner *joiner = trial->joiner;
    RouteTree tree = route_tree_new(joiner->db, trial->wiring);
    wiring_free(trial->wiring);
    *trial->wiring = route_tree_pruned(&tree, joiner->request->tree);
    route_tree_free(&tree);
    if (joiner->is_movable)
        return ROUTE_DONE;
    check(trial);
    mend_areas(trial);
    foreach (violation, trial->violations)
        ban_cause(trial, violation);
    if (LENGTH(trial->violations) || net_is_open(joiner->db, kept->net, &(int32_t){0}))
        return ROUTE_NO_ROOM;
    if (joiner->request->is_lifted && net_pieces_up_to(joiner->db, trial->wiring, joiner->split) <
                                          net_pieces_up_to(joiner->db, kept, joiner->split))
        return ROUTE_NOT_CUT;
    return antenna_is_worse(joiner->db, trial->present, trial->wiring) ? ROUTE_ANTENNA : ROUTE_DONE;
}

// Metal that the rip has left with no terminal goes too.
static DefWiring kept_wiring(const Joiner *joiner, int32_t *pieces) {
    DefWiring rest = route_tree_without(joiner->request->tree, joiner->request->rips);
    RouteTree forest = route_tree_new(joiner->db, &rest);
    DefWiring kept = route_tree_without(&forest, NULL);
    *pieces = route_tree_pieces(&forest);
    route_tree_free(&forest);
    wiring_free(&rest);
    return kept;
}

static int64_t steps_allowed(const Reroute *request, int64_t pieces) {
    if (request->gives_up_soon)
        return FEW_STEPS_A_PIECE * pieces + (request->may_rip_neighbours ? FEW_STEPS_IN_NEED : 0);
    return STEPS_A_PIECE * pieces + (request->may_rip_neighbours ? STEPS_IN_NEED : 0);
}

static RouteStatus route_in_attempts(Trial *trial, const DefWiring *kept) {
    Joiner *joiner = trial->joiner;
    RouteStatus status = ROUTE_NO_ROOM;
    for (int attempt = 0; attempt < ATTEMPTS && status == ROUTE_NO_ROOM; attempt++) {
        wiring_free(trial->wiring);
        *trial->wiring = wiring_copy(kept);
        int32_t lessons = LENGTH(*joiner->bans) + LENGTH(joiner->urgent);
        if (route_join(joiner, trial->wiring))
            status = finish(trial, kept);
        if (LENGTH(*joiner->bans) + LENGTH(joiner->urgent) == lessons)
            break;
    }
    return status;
}

RouteStatus route_trial(Joiner *joiner, const DefWiring *present, DefWiring *found) {
    Trial trial = {joiner, joiner->drc, present, found};
    int32_t pieces;
    DefWiring kept = kept_wiring(joiner, &pieces);
    RouteStatus status = ROUTE_NOT_CUT;
    *found = (DefWiring){0};
    joiner->search->count->left = steps_allowed(joiner->request, pieces);
    if (pieces > 1)
        status = route_in_attempts(&trial, &kept);
    if (status == ROUTE_ANTENNA && joiner->request->is_lifted &&
        joiner->request->may_rip_neighbours) {
        joiner->needs_jumpers = true;
        status = route_in_attempts(&trial, &kept) == ROUTE_DONE ? ROUTE_DONE : ROUTE_ANTENNA;
    }
    arrfree(joiner->urgent);
    arrfree(trial.violations);
    change_free(&trial.change);
    wiring_free(&kept);
    return status;
}
