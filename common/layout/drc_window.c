// The rules of merged metal. A window is cut into tiles, and a tile's metal into the pieces that
// touch, which are small enough for the plain geometry of geom/cover and geom/edges.
#include "geom/cover.h"
#include "geom/edges.h"
#include "layout/drc.h"

enum { TILE_SHAPES = 256 };

typedef struct {
    Drc *drc;
    int32_t layer;
    const DrcLayer *rules;
    Rect window, outer; // where faults are reported, and what is looked at for them
    int32_t widest;     // no metal that bears on the window is wider
    Violation **violations;
    const LayoutShape **shapes; // that are material
    Rect *rects;                // theirs
    int32_t *pieces;            // theirs
    RectIndex index;            // of `rects`
    IndexedRect *near;
} Tile;

typedef struct {
    int32_t number; // in the tile's `pieces`
    Rect *rects, hull;
    bool is_drawn; // an obstruction need not be the real metal's outline
    Boundary boundary;
} Piece;

static void report(const Tile *tile, DrcRule rule, Rect place) {
    if (rects_touch(place, tile->window))
        arrput(*tile->violations, ((Violation){rule, tile->layer, place}));
}

static void report_all(const Tile *tile, DrcRule rule, Rect **places) {
    foreach (place, *places)
        report(tile, rule, *place);
    arrfree(*places);
}

// An stb_ds array that lasts until the next search.
static const IndexedRect *find_near(Tile *tile, Rect window) {
    CLEAR(tile->near);
    rect_index_find(&tile->index, window, &tile->near);
    return tile->near;
}

static void check_neighbours(Tile *tile, int32_t own) {
    const LayoutShape *shape = tile->shapes[own];
    if (shape->kind & SHAPES_OF_WIRING && !drc_is_on_grid(tile->drc, shape->rect))
        report(tile, DRC_GRID, shape->rect);
    const IndexedRect *near = find_near(tile, rect_grown(shape->rect, tile->rules->spacing));
    foreach (other, near) {
        if (other->id <= own)
            continue;
        if (rects_touch(shape->rect, other->rect)) {
            if (drc_is_short(tile->drc, shape, tile->shapes[other->id]))
                report(tile, DRC_SHORT, rects_meeting(shape->rect, other->rect));
        } else if (tile->pieces[own] != tile->pieces[other->id] &&
                   rects_closer(shape->rect, other->rect, tile->rules->spacing)) {
            report(tile, DRC_SPACING, rects_meeting(shape->rect, other->rect));
        }
    }
}

static void check_blockage(Tile *tile, const LayoutShape *blockage) {
    const IndexedRect *near =
        find_near(tile, rect_grown(blockage->rect, tile->rules->most_spacing));
    foreach (other, near)
        if (drc_is_blocked(tile->drc, tile->shapes[other->id], blockage))
            report(tile, DRC_BLOCKAGE, rects_meeting(blockage->rect, other->rect));
}

// Looks for a long run of other metal in the band before a wide edge.
static void check_run(Tile *tile, const Piece *piece, Rect band, Side side, int32_t run_length) {
    bool is_upright = side < SIDE_BOTTOM;
    Rect *shadows = NULL; // each as deep as the band
    const IndexedRect *near = find_near(tile, band);
    foreach (other, near) {
        Rect part = rect_within(other->rect, band);
        if (tile->pieces[other->id] != piece->number && rects_overlap(other->rect, band))
            arrput(shadows, (is_upright ? (Rect){band.x0, part.y0, band.x1, part.y1}
                                        : (Rect){part.x0, band.y0, part.x1, band.y1}));
    }
    int32_t *runs = cover_pieces(shadows);
    for (int32_t i = LENGTH(shadows) - 1; i >= 0; i--) {
        Rect run = shadows[runs[i]] = rect_hull(shadows[runs[i]], shadows[i]);
        if (runs[i] == i && (is_upright ? run.y1 - run.y0 : run.x1 - run.x0) > run_length)
            report(tile, DRC_WIDE_SPACING, run);
    }
    arrfree(runs);
    arrfree(shadows);
}

static void check_all_round(Tile *tile, const Piece *piece, Rect wide, int32_t spacing) {
    const IndexedRect *near = find_near(tile, rect_grown(wide, spacing));
    foreach (other, near)
        if (tile->pieces[other->id] != piece->number && rects_closer(wide, other->rect, spacing))
            report(tile, DRC_WIDE_SPACING, rects_meeting(wide, other->rect));
}

static void check_wide_spacing(Tile *tile, const Piece *piece, const LefWideSpacing *rule) {
    if (rule->wider_than >= tile->widest || rect_width(piece->hull) <= rule->wider_than ||
        !rects_touch(piece->hull, rect_grown(tile->window, rule->spacing)))
        return;
    Rect *wide = cover_opened(piece->rects, rule->wider_than + 1, piece->hull);
    Rect *wider = cover_opened(piece->rects, rule->at_most + 1, piece->hull);
    Rect *ruled = NULL;
    foreach (rect, wide)
        cover_subtract(*rect, wider, &ruled);
    Boundary boundary = {0};
    if (rule->run_length == ANY_RUN_LENGTH)
        foreach (rect, ruled)
            check_all_round(tile, piece, *rect, rule->spacing);
    else
        boundary_find(&boundary, ruled, tile->outer);
    for (Side side = 0; side < SIDES; side++)
        foreach (edge, boundary.facing[side])
            check_run(tile, piece, edge_band(*edge, side, 0, rule->spacing), side,
                      rule->run_length);
    boundary_free(&boundary);
    arrfree(ruled);
    arrfree(wider);
    arrfree(wide);
}

// Whether there is metal along an edge, from `behind` it to `ahead` of it.
static bool has_metal(Tile *tile, Edge edge, Side side, int32_t behind, int32_t ahead) {
    Rect band = edge_band(edge, side, behind, ahead);
    const IndexedRect *near = find_near(tile, band);
    foreach (other, near)
        if (rects_overlap(other->rect, band))
            return true;
    return false;
}

static void check_line_end(Tile *tile, Edge end, Side side, const LefLineEnd *rule) {
    bool is_convex = !has_metal(tile, (Edge){end.at, end.from - 1, end.to + 1}, side, 0, 1);
    if (end.to - end.from >= rule->width || !is_convex)
        return;
    if (rule->parallel_space) {
        Edge low = {end.at, end.from - rule->parallel_space, end.from};
        Edge high = {end.at, end.to, end.to + rule->parallel_space};
        int beside = has_metal(tile, low, side, rule->parallel_within, rule->within) +
                     has_metal(tile, high, side, rule->parallel_within, rule->within);
        if (beside < 1 + rule->needs_two_edges)
            return;
    }
    Edge kept = {end.at, end.from - rule->within, end.to + rule->within};
    if (has_metal(tile, kept, side, 0, rule->spacing))
        report(tile, DRC_LINE_END, edge_band(kept, side, 0, rule->spacing));
}

static void check_holes(const Tile *tile, const Piece *piece) {
    Rect *outside = NULL;
    cover_subtract(rect_grown(piece->hull, 1), piece->rects, &outside);
    int32_t *holes = cover_pieces(outside);
    double *areas = NEW(double, arrlenu(outside));
    for (int32_t i = LENGTH(outside) - 1; i >= 0; i--)
        areas[holes[i]] += rect_area(outside[i]);
    for (int32_t i = LENGTH(outside) - 1; i >= 0; i--) {
        Rect hole = outside[holes[i]] = rect_hull(outside[holes[i]], outside[i]);
        if (holes[i] == i && rect_holds(piece->hull, hole) && areas[i] < tile->rules->enclosed_area)
            report(tile, DRC_ENCLOSED_AREA, hole);
    }
    free(areas);
    arrfree(holes);
    arrfree(outside);
}

static void check_piece(Tile *tile, Piece *piece) {
    const DrcLayer *rules = tile->rules;
    Rect *places = NULL;
    foreach (rule, rules->wide_spacings)
        check_wide_spacing(tile, piece, rule);
    if (!rules->line_ends && !rects_touch(piece->hull, tile->window))
        return;
    boundary_find(&piece->boundary, piece->rects, tile->outer);
    boundary_gaps(&piece->boundary, rules->spacing, &places);
    report_all(tile, DRC_SPACING, &places);
    if (!piece->is_drawn)
        return;
    boundary_necks(&piece->boundary, rules->width, &places);
    report_all(tile, DRC_WIDTH, &places);
    foreach (rule, rules->line_ends)
        for (Side side = 0; side < SIDES; side++)
            foreach (edge, piece->boundary.facing[side])
                check_line_end(tile, *edge, side, rule);
    if (rules->area && rect_holds(rect_grown(tile->outer, -1), piece->hull) &&
        cover_area(piece->rects) < rules->area)
        report(tile, DRC_AREA, piece->hull);
    if (rules->enclosed_area)
        check_holes(tile, piece);
}

static void check_pieces(Tile *tile) {
    Piece *pieces = NEW(Piece, arrlenu(tile->rects));
    for (int32_t i = 0; i < LENGTH(tile->rects); i++) {
        Piece *piece = &pieces[tile->pieces[i]];
        piece->number = tile->pieces[i];
        piece->hull = piece->rects ? rect_hull(piece->hull, tile->rects[i]) : tile->rects[i];
        piece->is_drawn |= tile->shapes[i]->kind != SHAPE_OBSTRUCTION;
        arrput(piece->rects, tile->rects[i]);
    }
    for (Piece *piece = pieces; piece < pieces + LENGTH(tile->rects); piece++) {
        if (piece->rects)
            check_piece(tile, piece);
        arrfree(piece->rects);
        boundary_free(&piece->boundary);
    }
    free(pieces);
}

// The shapes in `tile->outer` are in the checker's `found`.
static void check_tile(Tile *tile) {
    const LayoutShape *all = tile->drc->db->shapes;
    foreach (item, tile->drc->found)
        if (all[item->id].kind != SHAPE_BLOCKAGE) {
            arrput(tile->shapes, &all[item->id]);
            arrput(tile->rects, item->rect);
        }
    tile->pieces = cover_pieces(tile->rects);
    tile->index = rect_index_of(tile->rects);
    foreach (item, tile->drc->found)
        if (all[item->id].kind == SHAPE_BLOCKAGE)
            check_blockage(tile, &all[item->id]);
    for (int32_t i = 0; i < LENGTH(tile->rects); i++)
        check_neighbours(tile, i);
    check_pieces(tile);
    rect_index_free(&tile->index);
    arrfree(tile->near);
    arrfree(tile->pieces);
    arrfree(tile->rects);
    arrfree(tile->shapes);
}

// Rectangles that cover a square are together at least as wide as it is.
static bool holds_square(const Rect *rects, const int32_t *pieces, int32_t side, Rect window) {
    int64_t *widths = NEW(int64_t, arrlenu(rects));
    for (int32_t i = 0; i < LENGTH(rects); i++)
        widths[pieces[i]] += rect_width(rects[i]);
    Rect *suspects = NULL;
    for (int32_t i = 0; i < LENGTH(rects); i++)
        if (widths[pieces[i]] >= side)
            arrput(suspects, rects[i]);
    Rect *squares = suspects ? cover_opened(suspects, side, window) : NULL;
    bool holds = LENGTH(squares);
    arrfree(squares);
    arrfree(suspects);
    free(widths);
    return holds;
}

// The rules for wide metal reach far, and most windows have none near.
static bool has_wide_metal_near(Drc *drc, int32_t layer, Rect window) {
    const DrcLayer *rules = &drc->layers[layer];
    if (rules->reach == rules->narrow_reach)
        return false;
    Rect near = rect_grown(window, rules->most_spacing + rules->narrow + 1), *rects = NULL;
    layout_db_find(drc->db, layer, near, &drc->found);
    if (LENGTH(drc->found) > 4 * TILE_SHAPES)
        return true;
    foreach (item, drc->found)
        arrput(rects, item->rect);
    int32_t *pieces = cover_pieces(rects);
    bool is_near = holds_square(rects, pieces, rules->narrow + 1, near);
    arrfree(pieces);
    arrfree(rects);
    return is_near;
}

void drc_check_window(Drc *drc, int32_t layer, Rect window, Violation **violations) {
    const DrcLayer *rules = &drc->layers[layer];
    bool is_wide = has_wide_metal_near(drc, layer, window);
    Tile tile = {.drc = drc,
                 .layer = layer,
                 .rules = rules,
                 .window = window,
                 .outer = rect_grown(window, is_wide ? rules->reach : rules->narrow_reach),
                 .widest = is_wide ? INT32_MAX : rules->narrow,
                 .violations = violations};
    layout_db_find(drc->db, layer, tile.outer, &drc->found);
    int64_t width = (int64_t)window.x1 - window.x0, height = (int64_t)window.y1 - window.y0;
    if (LENGTH(drc->found) <= TILE_SHAPES || MAX(width, height) <= 8 * (int64_t)rules->reach) {
        check_tile(&tile);
        return;
    }
    Rect first = window, second = window;
    if (width > height)
        first.x1 = second.x0 = rect_centre(window).x;
    else
        first.y1 = second.y0 = rect_centre(window).y;
    drc_check_window(drc, layer, first, violations);
    drc_check_window(drc, layer, second, violations);
}
