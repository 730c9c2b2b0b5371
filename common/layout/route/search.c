#include "layout/route/search.h"

#include <math.h>

#include "layout/wiring.h"

static const int64_t MOST_POINTS = INT64_C(1) << 32;

// Factors of a wire's cost. One below an exit costs more, so that paths rise early.
static const float JOG = 2.5F, OFF_TRACK = 2, BELOW_EXIT = 1.4F;

// In vias: a bend, and a shape of another net that has to give way.
static const float BEND = 0.04F, EVICTION = 2;

// Overrating the rest of the way gives up a little length for a much smaller search. A search that
// runs out of steps is made again with more haste.
typedef struct {
    float haste;
    int32_t most_steps;
} Effort;

static const Effort EFFORTS[] = {{1.2F, 6000}, {2.5F, 60000}};

static int32_t top_level(const RouteQuery *query) {
    return query->levels.first + query->levels.count - 1;
}

static bool is_exit(const RouteQuery *query, int32_t level) {
    return query->has_exits && level == top_level(query);
}

static float rest_of_way(const RouteSearch *search, const RouteStep *step) {
    const RouteQuery *query = search->judge.query;
    float least = INFINITY;
    foreach (goal, search->goals) {
        int32_t vias = abs((query->has_exits ? top_level(query) : goal->level) - step->point.level);
        Point near = point_nearest(goal->place, step->at);
        float rest = search->rates[ALONG_X] * (float)abs(near.x - step->at.x) +
                     search->rates[ALONG_Y] * (float)abs(near.y - step->at.y) +
                     (float)vias * search->via_cost;
        least = MIN(least, rest);
    }
    return least;
}

// Ranks are not negative, so their bits compare as they do. Of equals the later offer comes first.
static void enqueue(RouteSearch *search, const RouteStep *step) {
    float rank = step->cost + search->haste * rest_of_way(search, step);
    uint32_t bits;
    memcpy(&bits, &rank, sizeof bits);
    uint64_t key = (uint64_t)bits << 32 | ~(uint32_t)LENGTH(search->offers);
    arrput(search->offers, *step);
    arrput(search->queue, key);
    int32_t place = LENGTH(search->queue) - 1;
    for (; place && search->queue[(place - 1) / 2] > key; place = (place - 1) / 2)
        search->queue[place] = search->queue[(place - 1) / 2];
    search->queue[place] = key;
}

static RouteStep dequeue(RouteSearch *search) {
    uint64_t *queue = search->queue, best = queue[0], last = arrpop(search->queue);
    int32_t place = 0, count = LENGTH(queue);
    for (int32_t child = 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && queue[child + 1] < queue[child];
        if (queue[child] >= last)
            break;
        queue[place] = queue[child];
        place = child;
    }
    queue[place] = last;
    return search->offers[~(uint32_t)best];
}

static bool is_taken(const RouteSearch *search, GridPoint point) {
    int64_t number = route_grid_number(&search->grid, point);
    return search->is_taken[number / 8] >> number % 8 & 1;
}

static void offer(RouteSearch *search, GridPoint point, int32_t from, float cost) {
    if (!is_taken(search, point))
        enqueue(search, &(RouteStep){point, route_grid_place(&search->grid, point), from, NOT_FOUND,
                                     cost, .is_judged = from == NOT_FOUND});
}

// (0, 0) for a via or a start.
static Point heading_of(const RouteSearch *search, const RouteStep *step) {
    Point from = step->from == NOT_FOUND ? step->at : search->judge.steps[step->from].at;
    return (Point){COMPARE(step->at.x, from.x), COMPARE(step->at.y, from.y)};
}

// For each unit of length on a track; INFINITY where no wire may run that way.
static float wire_rate(const RouteQuery *query, const RouteLevel *level, int axis) {
    bool is_jog = level->horizontal != (axis == ALONG_X);
    if (!level->wire_cost || (is_jog && !level->jog_width))
        return INFINITY;
    return level->wire_cost *
           (!is_jog           ? 1
            : query->jog_cost ? query->jog_cost
                              : JOG) *
           (query->has_exits ? BELOW_EXIT : 1);
}

static void offer_wires(RouteSearch *search, int32_t from, int axis) {
    const RouteStep *step = &search->judge.steps[from];
    const RouteLevel *level = &search->judge.levels[step->point.level];
    GridLine *const *lines = search->grid.levels[step->point.level].lines;
    float rate = wire_rate(search->judge.query, level, axis);
    if (isinf(rate))
        return;
    if (!lines[1 - axis][step->point.line[1 - axis]].is_track)
        rate *= OFF_TRACK;
    Point heading = heading_of(search, step);
    float cost =
        step->cost + ((axis == ALONG_X ? heading.y : heading.x) ? BEND : 0) * search->via_cost;
    for (int way = -1; way <= 1; way += 2) {
        GridPoint next = step->point;
        int32_t here = next.line[axis], there = next.line[axis] += way;
        if (there >= 0 && there < LENGTH(lines[axis]))
            offer(search, next, from,
                  cost + rate * (float)abs(lines[axis][there].at - lines[axis][here].at));
    }
}

static void offer_via(RouteSearch *search, int32_t from, bool is_upward) {
    const RouteQuery *query = search->judge.query;
    const RouteStep *step = &search->judge.steps[from];
    GridPoint next;
    if (!route_grid_beside(&search->grid, step->point, is_upward, &next))
        return;
    float cost = step->cost + search->via_cost;
    if (is_exit(query, next.level) && query->exit_cost)
        cost += (float)fmax(0, query->exit_cost(query->context, step->at));
    if (isfinite(cost))
        offer(search, next, from, cost);
}

static void offer_starts(RouteSearch *search, const Seat *seat) {
    GridLine *const *lines = search->grid.levels[seat->level].lines;
    for (int32_t y = route_grid_line_from(lines[ALONG_Y], seat->place.y0);
         y < LENGTH(lines[ALONG_Y]) && lines[ALONG_Y][y].at <= seat->place.y1; y++)
        for (int32_t x = route_grid_line_from(lines[ALONG_X], seat->place.x0);
             x < LENGTH(lines[ALONG_X]) && lines[ALONG_X][x].at <= seat->place.x1; x++)
            offer(search, (GridPoint){seat->level, {x, y}}, NOT_FOUND, 0);
}

// Beyond an exit the way costs what plain wire does.
static float least_rate(const RouteSearch *search, const RouteQuery *query, int axis) {
    float least = query->has_exits ? 1 : OFF_TRACK * JOG;
    foreach (level, search->judge.levels, query->levels)
        least = MIN(least, wire_rate(query, level, axis));
    return least;
}

static bool lay_out(RouteSearch *search, const RouteQuery *query) {
    const LayoutDb *db = search->judge.drc->db;
    for (int axis = 0; axis < AXES; axis++)
        search->rates[axis] = least_rate(search, query, axis);
    CLEAR(search->goals);
    foreach (goal, query->goals)
        if (rects_touch(goal->place, query->window))
            arrput(search->goals, *goal);
    route_grid_lay(&search->grid, search->judge.levels, query->levels, query->window,
                   query->landmarks, wiring_grid(db->def, db->lef));
    return LENGTH(search->goals) && search->grid.count <= MOST_POINTS;
}

static void start(RouteSearch *search, const RouteQuery *query, float haste) {
    step_judge_start(&search->judge, query);
    search->haste = haste;
    CLEAR(search->offers);
    CLEAR(search->queue);
    free(search->is_taken);
    search->is_taken = NEW(uint8_t, (size_t)search->grid.count / 8 + 1);
    foreach (seat, query->starts)
        offer_starts(search, seat);
}

// A step over another net's wiring goes back into the queue at its true cost.
static bool take(RouteSearch *search, RouteStep step) {
    if (is_taken(search, step.point))
        return false;
    int32_t evictions = step.is_judged ? 0 : route_step_judge(&search->judge, &step);
    if (evictions > 0) {
        step.is_judged = true;
        step.cost += EVICTION * search->via_cost * (float)evictions;
        enqueue(search, &step);
    }
    if (evictions)
        return false;
    int64_t number = route_grid_number(&search->grid, step.point);
    search->is_taken[number / 8] |= (uint8_t)(1 << number % 8);
    arrput(search->judge.steps, step);
    return true;
}

static void trace_back(const RouteSearch *search, DefWiring *path) {
    for (const RouteStep *step = &arrlast(search->judge.steps); step->from != NOT_FOUND;
         step = &search->judge.steps[step->from])
        if (step->via_kind == NOT_FOUND)
            arrput(path->wires, route_step_wire(&search->judge, step));
        else
            arrput(path->vias, ((DefVia){search->judge.query->net, step->via_kind, step->at}));
    wiring_merge_wires(path);
}

// Returns whether the last step that it takes ends a path.
static bool explore(RouteSearch *search, const RouteQuery *query, Effort effort) {
    start(search, query, effort.haste);
    while (LENGTH(search->queue) && LENGTH(search->judge.steps) < effort.most_steps &&
           search->count->left > 0) {
        if (!take(search, dequeue(search)))
            continue;
        search->count->left--;
        search->count->taken++;
        int32_t last = LENGTH(search->judge.steps) - 1;
        const RouteStep *step = &search->judge.steps[last];
        if (is_exit(query, step->point.level)) {
            if (!query->leads_on || query->leads_on(query->context, step))
                return true;
            continue;
        }
        if (!query->has_exits && rest_of_way(search, step) == 0)
            return true;
        offer_wires(search, last, ALONG_X);
        offer_wires(search, last, ALONG_Y);
        offer_via(search, last, false);
        offer_via(search, last, true);
    }
    return false;
}

bool route_search(RouteSearch *search, const RouteQuery *query, DefWiring *path, Seat *end) {
    if (!lay_out(search, query))
        return false;
    for (size_t i = 0; !explore(search, query, EFFORTS[i]); i++)
        if (i + 1 == COUNT_OF(EFFORTS) || !LENGTH(search->queue))
            return false;
    const RouteStep *last = &arrlast(search->judge.steps);
    *end = (Seat){last->point.level, rect_between(last->at, last->at)};
    trace_back(search, path);
    return true;
}

bool route_search_is_shut_in(RouteSearch *search, const RouteQuery *query, int32_t most) {
    return lay_out(search, query) && !explore(search, query, (Effort){EFFORTS[0].haste, most}) &&
           !LENGTH(search->queue);
}

void route_search_free(RouteSearch *search) {
    route_grid_free(&search->grid);
    step_judge_free(&search->judge);
    arrfree(search->offers);
    arrfree(search->queue);
    free(search->is_taken);
    arrfree(search->goals);
}
