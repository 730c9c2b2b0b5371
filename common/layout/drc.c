// The rules in a design's units, and those that two rectangles alone decide.
#include "layout/drc.h"

#include <math.h>

#include "geom/cover.h"
#include "layout/connectivity.h"

const char *drc_rule_name(DrcRule rule) {
    static const char *const NAMES[DRC_RULES] = {
        "short",   "open",         "blockage",    "grid",       "width",
        "spacing", "wide spacing", "end of line", "least area", "enclosed area"};
    return NAMES[rule];
}

static void add_wide_spacing(DrcLayer *layer, const LefWideSpacing *rule) {
    layer->most_spacing = MAX(layer->most_spacing, rule->spacing);
    layer->plain_width = MIN(layer->plain_width, rule->wider_than);
    if (rule->wider_than >= 2 * layer->width)
        layer->narrow = MIN(layer->narrow, rule->wider_than);
}

static void add_line_end(DrcLayer *layer, LefLineEnd rule, int32_t units) {
    int32_t *lengths[] = {&rule.spacing, &rule.width, &rule.within, &rule.parallel_space,
                          &rule.parallel_within};
    int64_t reach = 0;
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        reach += *lengths[i] = lef_length_in(*lengths[i], units);
    arrput(layer->line_ends, rule);
    layer->reach = (int32_t)MAX(layer->reach, MIN(reach, COORDINATE_LIMIT));
}

// Adds the reach of the rules for wide metal to that of the others.
static void settle_reach(DrcLayer *layer, int32_t blockage_spacing) {
    layer->reach = layer->narrow_reach = MAX(layer->reach, 2 * blockage_spacing);
    foreach (rule, layer->wide_spacings) {
        int64_t far = 2 + (int64_t)rule->spacing +
                      MAX(rule->spacing, (int64_t)rule->wider_than + MAX(rule->run_length, 0));
        int32_t reach = (int32_t)MIN(far, COORDINATE_LIMIT / 4);
        layer->reach = MAX(layer->reach, reach);
        if (rule->wider_than < layer->narrow)
            layer->narrow_reach = MAX(layer->narrow_reach, reach);
    }
}

static DrcLayer layer_in_units(const LayoutDb *db, const LefLayer *given) {
    int32_t units = db->def->units;
    DrcLayer layer = {.width = given->type == LEF_ROUTING ? lef_length_in(given->width, units) : 0,
                      .spacing = lef_length_in(given->spacing, units),
                      .wide_spacings = db->wide_spacings[given - db->lef->layers],
                      .plain_width = INT32_MAX,
                      .narrow = INT32_MAX,
                      .culprit = NOT_FOUND,
                      .area = round(given->rules.area * units * units),
                      .enclosed_area = round(given->rules.enclosed_area * units * units)};
    layer.new_spacing = MAX(layer.spacing, lef_length_in(given->rules.lone_cut_spacing, units));
    layer.plain_spacing = MAX(layer.new_spacing, 1);
    if (given->type == LEF_ROUTING)
        foreach (rule, db->def->rules)
            layer.plain_spacing = MAX(layer.plain_spacing, rule->wires[given->level].spacing);
    layer.most_spacing = MAX(layer.plain_spacing, db->blockage_spacing);
    foreach (rule, layer.wide_spacings)
        add_wide_spacing(&layer, rule);
    foreach (rule, given->rules.line_ends)
        add_line_end(&layer, *rule, units);
    // A piece or a hole that is longer than this has area enough, or else is too narrow.
    double longest =
        fmax(layer.area / MAX(layer.width, 1), layer.enclosed_area / MAX(layer.spacing, 1));
    layer.reach = MAX(layer.reach, 2 * MAX(layer.width, layer.spacing));
    layer.reach = 2 + (int32_t)fmin(fmax(layer.reach, longest), COORDINATE_LIMIT / 4.0);
    settle_reach(&layer, db->blockage_spacing);
    return layer;
}

Drc drc_new(const LayoutDb *db) {
    Drc drc = {.db = db, .grid = MAX(lef_length_in(db->lef->grid, db->def->units), 1)};
    foreach (layer, db->lef->layers)
        arrput(drc.layers, layer_in_units(db, layer));
    return drc;
}

void drc_free(Drc *drc) {
    foreach (layer, drc->layers)
        arrfree(layer->line_ends);
    arrfree(drc->layers);
    arrfree(drc->found);
    arrfree(drc->found_within);
}

bool drc_is_on_grid(const Drc *drc, Rect rect) {
    return !(rect.x0 % drc->grid || rect.y0 % drc->grid || rect.x1 % drc->grid ||
             rect.y1 % drc->grid);
}

// Wiring may meet an obstruction where a pin of its own net does.
static bool meets_within_pin(Drc *drc, const LayoutShape *wiring, const LayoutShape *obstruction) {
    Rect met = rect_within(wiring->rect, rect_grown(obstruction->rect, 1)), *pins = NULL;
    layout_db_find(drc->db, wiring->layer, met, &drc->found_within);
    foreach (item, drc->found_within) {
        const LayoutShape *pin = &drc->db->shapes[item->id];
        if (pin->kind == SHAPE_PIN && shapes_share_net(drc->db, wiring, pin))
            arrput(pins, pin->rect);
    }
    bool is_within = cover_holds(pins, met);
    arrfree(pins);
    return is_within;
}

bool drc_is_short(Drc *drc, const LayoutShape *a, const LayoutShape *b) {
    if (a->kind > b->kind)
        return drc_is_short(drc, b, a);
    if (b->kind == SHAPE_OBSTRUCTION)
        return !(a->kind & SHAPES_OF_CELLS) && !meets_within_pin(drc, a, b);
    bool are_of_one_cell = a->kind == SHAPE_PIN && b->kind == SHAPE_PIN && a->owner == b->owner;
    return a->kind != SHAPE_FILL && b->kind != SHAPE_BLOCKAGE && !are_of_one_cell &&
           !shapes_share_net(drc->db, a, b);
}

bool drc_is_blocked(const Drc *drc, const LayoutShape *shape, const LayoutShape *blockage) {
    int32_t spacing = drc->db->def->blockages[blockage->owner].spacing;
    if (spacing == NOT_FOUND)
        spacing = drc->layers[shape->layer].spacing;
    return shape->kind & SHAPES_OF_WIRING && (rects_overlap(shape->rect, blockage->rect) ||
                                              rects_closer(shape->rect, blockage->rect, spacing));
}

static bool is_ruled_by(const LefWideSpacing *rule, Rect rect) {
    return rect_width(rect) > rule->wider_than && rect_width(rect) <= rule->at_most;
}

static int32_t spacing_of_rule(const LayoutDb *db, const LayoutShape *wiring) {
    const LefLayer *layer = &db->lef->layers[wiring->layer];
    const DefNet *net = &db->def->nets[wiring->net];
    bool has_rule = net->is_regular && net->rule != NOT_FOUND && layer->type == LEF_ROUTING;
    return has_rule ? db->def->rules[net->rule].wires[layer->level].spacing : 0;
}

static int32_t spacing_between(const Drc *drc, const LayoutShape *shape, const LayoutShape *other) {
    const DrcLayer *layer = &drc->layers[shape->layer];
    Rect a = shape->rect, b = other->rect, shared = rect_within(a, b);
    int32_t run = MAX(0, MAX(shared.x1 - shared.x0, shared.y1 - shared.y0));
    bool runs_beside = (shared.x1 > shared.x0) == (a.x1 - a.x0 > a.y1 - a.y0);
    if (run && runs_beside && drc->wires_go_on && shape->kind == SHAPE_WIRE)
        run = shared.x1 > shared.x0 ? b.x1 - b.x0 : b.y1 - b.y0;
    int32_t spacing = layer->new_spacing;
    if (drc->db->def->rules && other->kind & SHAPES_OF_WIRING)
        spacing =
            MAX(spacing, MAX(spacing_of_rule(drc->db, shape), spacing_of_rule(drc->db, other)));
    foreach (rule, layer->wide_spacings)
        if (run > rule->run_length && (is_ruled_by(rule, a) || is_ruled_by(rule, b)))
            spacing = MAX(spacing, rule->spacing);
    return spacing;
}

static bool forbids(Drc *drc, const LayoutShape *other, const LayoutShape *shape) {
    if (other->kind == SHAPE_BLOCKAGE)
        return drc_is_blocked(drc, shape, other);
    if (shapes_share_net(drc->db, shape, other) &&
        (drc->db->lef->layers[shape->layer].type != LEF_CUT ||
         rects_equal(shape->rect, other->rect)))
        return false;
    if (rects_touch(shape->rect, other->rect))
        return other->kind != SHAPE_OBSTRUCTION || drc_is_short(drc, shape, other);
    return rects_closer(shape->rect, other->rect, spacing_between(drc, shape, other));
}

// Fills `drc->found` with all that could forbid the shape.
static void find_around(Drc *drc, const LayoutShape *shape) {
    const LayoutDb *db = drc->db;
    const DrcLayer *layer = &drc->layers[shape->layer];
    int32_t halo = rect_width(shape->rect) > layer->plain_width ? layout_db_halo(db, shape) : 0;
    Rect near = rect_grown(shape->rect, MAX(layer->plain_spacing, halo) - 1);
    layout_db_find(db, shape->layer, near, &drc->found);
    if (!db->halos[shape->layer].count)
        return;
    CLEAR(drc->found_within);
    rect_index_find(&db->halos[shape->layer], shape->rect, &drc->found_within);
    foreach (item, drc->found_within)
        if (!rects_touch(db->shapes[item->id].rect, near))
            arrput(drc->found, ((IndexedRect){db->shapes[item->id].rect, item->id}));
}

// Its id may have been freed since, or given to another shape.
static bool culprit_forbids(Drc *drc, const LayoutShape *shape) {
    int32_t id = drc->layers[shape->layer].culprit;
    const LayoutShape *culprit = id == NOT_FOUND ? NULL : &drc->db->shapes[id];
    return culprit && culprit->kind && culprit->layer == shape->layer &&
           rects_touch(culprit->rect, rect_grown(shape->rect, drc->layers[shape->layer].spacing)) &&
           forbids(drc, culprit, shape);
}

bool drc_allows(Drc *drc, const LayoutShape *shape, int32_t **in_the_way) {
    if (!in_the_way && culprit_forbids(drc, shape))
        return false;
    const Def *def = drc->db->def;
    bool is_free = true;
    find_around(drc, shape);
    foreach (item, drc->found) {
        if (!forbids(drc, &drc->db->shapes[item->id], shape))
            continue;
        drc->layers[shape->layer].culprit = item->id;
        if (!in_the_way)
            return false;
        arrput(*in_the_way, item->id);
        is_free = false;
    }
    return is_free && drc_is_on_grid(drc, shape->rect) &&
           (!def->has_die || rect_holds(def->die, shape->rect));
}

void drc_check_design(Drc *drc, Violation **violations) {
    const LayoutDb *db = drc->db;
    Rect everywhere = db->def->die;
    foreach (shape, db->shapes)
        everywhere = rect_hull(everywhere, shape->rect);
    for (int32_t layer = 0; layer < LENGTH(db->lef->layers); layer++)
        if (db->lef->layers[layer].type == LEF_ROUTING || db->lef->layers[layer].type == LEF_CUT)
            drc_check_window(drc, layer, everywhere, violations);
    for (int32_t net = 0, stray; net < LENGTH(db->def->nets); net++)
        if (db->net_uses[net] < USE_POWER && net_is_open(db, net, &stray))
            arrput(*violations,
                   ((Violation){DRC_OPEN, db->shapes[stray].layer, db->shapes[stray].rect}));
}
