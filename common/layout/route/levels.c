#include "layout/route/levels.h"

#include "geom/cover.h"
#include "layout/wiring.h"

enum { VIA_KINDS_A_LEVEL = 12 };

// What the design's own router did with signals.
typedef struct {
    int64_t wire[ROUTING_LAYER_LIMIT], all_wire;
    int32_t top;
    int32_t *via_uses; // an stb_ds array, by kind
} Habits;

typedef struct {
    int32_t kind, uses, cuts;
    double area;
} ViaChoice;

static bool is_signal(const LayoutDb *db, int32_t net) {
    return db->net_uses[net] < USE_POWER && db->def->nets[net].is_regular;
}

static Habits habits_of(const LayoutDb *db) {
    const Def *def = db->def;
    Habits habits = {.top = MIN(1, LENGTH(db->lef->routing) - 1)};
    for (int32_t kind = 0; kind < LENGTH(def->via_kinds); kind++)
        arrput(habits.via_uses, 0);
    foreach (wire, def->wires)
        if (is_signal(db, wire->net)) {
            habits.wire[wire->level] += points_distance(wire->from, wire->to);
            habits.all_wire += points_distance(wire->from, wire->to);
            habits.top = MAX(habits.top, wire->level);
        }
    foreach (via, def->vias)
        if (is_signal(db, via->net)) {
            habits.via_uses[via->kind]++;
            habits.top = MAX(habits.top, def->via_kinds[via->kind].top);
        }
    return habits;
}

static int compare_vias(const void *first, const void *second) {
    const ViaChoice *a = first, *b = second;
    if (a->uses != b->uses)
        return COMPARE(b->uses, a->uses);
    if (a->cuts != b->cuts)
        return COMPARE(a->cuts, b->cuts);
    return a->area != b->area ? COMPARE(a->area, b->area) : COMPARE(a->kind, b->kind);
}

// Whether it leads from `level` to the next, with metal round its origin on both.
static bool rate_via(const LayoutDb *db, int32_t level, ViaChoice *choice) {
    const DefViaKind *kind = &db->def->via_kinds[choice->kind];
    bool is_centred = true;
    foreach (shape, kind->shapes) {
        bool is_cut = db->lef->layers[shape->layer].type == LEF_CUT;
        choice->cuts += is_cut;
        choice->area += rect_area(shape->rect);
        is_centred &= is_cut || rects_touch(shape->rect, (Rect){0});
    }
    return kind->bottom == level && kind->top == level + 1 && choice->cuts && is_centred;
}

// Vias that the design does not use would show the foundry which nets were rerouted.
static int32_t *choose_vias(const LayoutDb *db, const Habits *habits, int32_t level) {
    ViaChoice *choices = NULL;
    for (int32_t kind = 0; kind < LENGTH(db->def->via_kinds); kind++) {
        ViaChoice choice = {kind, habits->via_uses[kind]};
        if (rate_via(db, level, &choice))
            arrput(choices, choice);
    }
    SORT(choices, compare_vias);
    int32_t *kinds = NULL;
    foreach (choice, choices)
        if (LENGTH(kinds) < VIA_KINDS_A_LEVEL &&
            (choices->uses ? choice->uses > 0 : choice->cuts == choices->cuts))
            arrput(kinds, choice->kind);
    arrfree(choices);
    return kinds;
}

// Without TRACKS, they run a pitch apart through the level's first wire, or from the die's edge.
static DefTracks derived_tracks(const LayoutDb *db, const RouteLevel *level, int32_t number) {
    Rect extent = db->indexes[level->layer].extent;
    foreach (index, db->indexes)
        extent = index->count ? rect_hull(extent, index->extent) : extent;
    if (db->def->has_die)
        extent = db->def->die;
    int32_t low = level->horizontal ? extent.y0 : extent.x0;
    int32_t high = level->horizontal ? extent.y1 : extent.x1;
    int32_t through = floor_to_grid(low + level->pitch / 2, wiring_grid(db->def, db->lef));
    int64_t longest = 0;
    foreach (wire, db->def->wires)
        if (wire->level == number && is_signal(db, wire->net) &&
            (wire->from.y == wire->to.y) == level->horizontal &&
            points_distance(wire->from, wire->to) > longest) {
            longest = points_distance(wire->from, wire->to);
            through = level->horizontal ? wire->from.y : wire->from.x;
        }
    int32_t first = through - floor_to_grid(through - low, level->pitch);
    return (DefTracks){level->layer, level->horizontal, first, (high - first) / level->pitch + 1,
                       level->pitch};
}

// The lowest level is the cells' own, and where signals keep off it there is a reason.
static float wire_cost_on(const Habits *habits, int32_t level) {
    if (level == 0)
        return 1000 * habits->wire[0] > habits->all_wire ? 2 : 0;
    return habits->wire[level] ? 1 : 1.25F;
}

static RouteLevel level_new(const LayoutDb *db, const Habits *habits, int32_t number) {
    const LefLayer *layer = &db->lef->layers[db->lef->routing[number]];
    int32_t units = db->def->units, grid = wiring_grid(db->def, db->lef);
    RouteLevel level = {.layer = db->lef->routing[number],
                        .horizontal = layer->horizontal,
                        .width = lef_length_in(layer->width, units),
                        .wire_cost = wire_cost_on(habits, number)};
    if (!level.width)
        fail("the LEF gives layer %s no WIDTH; give the technology LEF that was used to route",
             layer->name);
    level.pitch = lef_length_in(MAX(layer->pitch, layer->width + layer->spacing), units);
    level.pitch = floor_to_grid(level.pitch + grid - 1, grid);
    level.jog_width =
        layer->wrong_way_widths ? lef_length_in(*layer->wrong_way_widths, units) : level.width;
    foreach (tracks, db->def->tracks)
        if (tracks->layer == level.layer && tracks->horizontal == level.horizontal)
            arrput(level.tracks, *tracks);
    if (!level.tracks)
        arrput(level.tracks, derived_tracks(db, &level, number));
    return level;
}

static void refuse_unknown_rules(const Lef *lef, int32_t top) {
    foreach (layer, lef->layers) {
        bool is_used = layer->level >= 0 &&
                       (layer->type == LEF_ROUTING ? layer->level <= top
                                                   : layer->type == LEF_CUT && layer->level < top);
        if (is_used && layer->rules.unknown)
            fail("layer %s has the rule %s, which this router does not know and so could break; "
                 "reroute with the router that made the layout",
                 layer->name, layer->rules.unknown[0]);
    }
}

RouteLevel *route_levels_new(Def *def, const LayoutDb *db, int32_t split) {
    const Lef *lef = db->lef;
    if (split + 2 >= LENGTH(lef->routing))
        fail("the LEF has fewer than two routing layers above %s, and wires need both directions; "
             "split lower",
             split < 0 ? "the cells" : lef->layers[lef->routing[split]].name);
    foreach (via, lef->vias)
        if (!via->is_ambiguous)
            def_via_kind(def, lef, via);
    Habits habits = habits_of(db);
    int32_t top = MAX(habits.top, split + 2);
    refuse_unknown_rules(lef, top);
    RouteLevel *levels = NULL;
    for (int32_t number = 0; number <= top; number++) {
        RouteLevel level = level_new(db, &habits, number);
        if (number < top && !(level.via_kinds = choose_vias(db, &habits, number)))
            fail("no via leads from %s to the layer above; give the technology LEF that has one",
                 lef->layers[level.layer].name);
        arrput(levels, level);
    }
    arrfree(habits.via_uses);
    return levels;
}

void route_levels_free(RouteLevel *levels) {
    foreach (level, levels) {
        arrfree(level->tracks);
        arrfree(level->via_kinds);
    }
    arrfree(levels);
}

DefWire route_levels_wire(const RouteLevel *levels, const Def *def, int32_t net, int32_t level,
                          Point from, Point to) {
    int32_t rule = def->nets[net].rule;
    int32_t width = rule == NOT_FOUND ? 0 : def->rules[rule].wires[level].width;
    width = width ? width : levels[level].width;
    DefWire wire = {net, level, from, to, width, {width / 2, width / 2}};
    if ((from.y == to.y) != levels[level].horizontal)
        wire.width = MAX(width, levels[level].jog_width);
    return wire;
}
