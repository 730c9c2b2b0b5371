// Besides the rules between two shapes, this foresees the commonest faults of merged metal. What it
// misses, the check of the finished wiring finds.
#include "layout/route/step.h"

#include "geom/cover.h"
#include "layout/wiring.h"

enum { STEPS_RECALLED = 6 };

void step_judge_start(StepJudge *judge, const RouteQuery *query) {
    judge->query = query;
    CLEAR(judge->steps);
    CLEAR(judge->avoid);
    foreach (shape, query->strangers)
        if (rects_closer(shape->rect, query->window, judge->drc->layers[shape->layer].reach))
            arrput(judge->avoid, *shape);
}

void step_judge_free(StepJudge *judge) {
    arrfree(judge->steps);
    arrfree(judge->avoid);
    arrfree(judge->own);
    arrfree(judge->in_the_way);
}

DefWire route_step_wire(const StepJudge *judge, const RouteStep *step) {
    return route_levels_wire(judge->levels, judge->drc->db->def, judge->query->net,
                             step->point.level, judge->steps[step->from].at, step->at);
}

static bool is_banned(const StepJudge *judge, const LayoutShape *shape) {
    foreach (ban, judge->query->bans)
        if (ban->layer == shape->layer && ban->kind == shape->kind &&
            (ban->kind == SHAPE_VIA ? rects_equal : rects_touch)(ban->rect, shape->rect))
            return true;
    int32_t spacing = MAX(judge->drc->layers[shape->layer].spacing, 1);
    foreach (stranger, judge->avoid)
        if (stranger->layer == shape->layer && rects_closer(stranger->rect, shape->rect, spacing))
            return true;
    return false;
}

static int32_t count_in_the_way(StepJudge *judge, const LayoutShape *shape) {
    const bool *is_movable = judge->query->is_movable;
    CLEAR(judge->in_the_way);
    if (is_banned(judge, shape))
        return STEP_FORBIDDEN;
    if (drc_allows(judge->drc, shape, is_movable ? &judge->in_the_way : NULL))
        return 0;
    foreach (id, judge->in_the_way) {
        const LayoutShape *other = &judge->drc->db->shapes[*id];
        if (!(other->kind & SHAPES_OF_WIRING) || other->net == shape->net ||
            !is_movable[other->net])
            return STEP_FORBIDDEN;
    }
    return LENGTH(judge->in_the_way) ? LENGTH(judge->in_the_way) : STEP_FORBIDDEN;
}

// The net's metal near a shape that drc_allows() has just looked round, and the path's last steps.
static void recall_own(StepJudge *judge, const RouteStep *step, const LayoutShape *shape) {
    const LayoutDb *db = judge->drc->db;
    CLEAR(judge->own);
    foreach (item, judge->drc->found)
        if (db->shapes[item->id].net == shape->net)
            arrput(judge->own, item->rect);
    step = &judge->steps[step->from];
    for (int i = 0; i < STEPS_RECALLED && step->from != NOT_FOUND; i++) {
        if (step->via_kind != NOT_FOUND) {
            foreach (part, db->def->via_kinds[step->via_kind].shapes)
                if (part->layer == shape->layer)
                    arrput(judge->own, rect_moved(part->rect, step->at));
        } else if (judge->levels[step->point.level].layer == shape->layer) {
            DefWire wire = route_step_wire(judge, step);
            arrput(judge->own, def_wire_metal(&wire));
        }
        step = &judge->steps[step->from];
    }
}

static bool may_be_filled(const StepJudge *judge, const RouteStep *step, int32_t layer, Rect gap) {
    const RouteLevel *level = &judge->levels[step->point.level];
    Rect lane = rect_grown(rect_between(step->at, step->at), level->width / 2);
    return level->layer == layer && level->wire_cost &&
           ((gap.y0 >= lane.y0 && gap.y1 <= lane.y1) || (gap.x0 >= lane.x0 && gap.x1 <= lane.x1));
}

// Whether the shape leaves too narrow a gap to its own net, which no later wire can fill.
static bool makes_notch(StepJudge *judge, const RouteStep *step, const LayoutShape *shape) {
    recall_own(judge, step, shape);
    foreach (own, judge->own) {
        if (rects_touch(*own, shape->rect) ||
            !rects_closer(*own, shape->rect, judge->drc->layers[shape->layer].new_spacing))
            continue;
        Rect gap = rects_meeting(*own, shape->rect);
        if (!may_be_filled(judge, step, shape->layer, gap) && !cover_holds(judge->own, gap))
            return true;
    }
    return false;
}

static int32_t judge_shape(StepJudge *judge, const RouteStep *step, const LayoutShape *shape) {
    int32_t count = count_in_the_way(judge, shape);
    return count != STEP_FORBIDDEN && makes_notch(judge, step, shape) ? STEP_FORBIDDEN : count;
}

// Most vias fail where they land, so that layer comes first.
static int32_t judge_via(StepJudge *judge, const RouteStep *step, int32_t kind) {
    int32_t total = 0, landing = judge->levels[step->point.level].layer;
    for (int round = 0; round < 2; round++)
        foreach (part, judge->drc->db->def->via_kinds[kind].shapes) {
            if ((part->layer == landing) != (round == 0))
                continue;
            LayoutShape shape = {rect_moved(part->rect, step->at), judge->query->net,
                                 .layer = (int16_t)part->layer, .kind = SHAPE_VIA};
            int32_t count = judge_shape(judge, step, &shape);
            if (count == STEP_FORBIDDEN)
                return count;
            total += count;
        }
    return total;
}

int32_t route_step_judge(StepJudge *judge, RouteStep *step) {
    int32_t level = step->point.level, from_level = judge->steps[step->from].point.level;
    if (level == from_level) {
        DefWire wire = route_step_wire(judge, step);
        LayoutShape shape = {def_wire_metal(&wire), wire.net,
                             .layer = (int16_t)judge->levels[level].layer, .kind = SHAPE_WIRE};
        return judge_shape(judge, step, &shape);
    }
    int32_t least = STEP_FORBIDDEN;
    foreach (kind, judge->levels[MIN(level, from_level)].via_kinds) {
        int32_t count = judge_via(judge, step, *kind);
        if (count != STEP_FORBIDDEN && (least == STEP_FORBIDDEN || count < least)) {
            least = count;
            step->via_kind = *kind;
        }
        if (least == 0)
            break;
    }
    return least;
}
