// The points of a window at which a wire may end, turn or take a via.
#ifndef FABVEIL_LAYOUT_ROUTE_GRID_H
#define FABVEIL_LAYOUT_ROUTE_GRID_H

#include "layout/route/levels.h"

// A point, a line or an area of a routing level.
typedef struct {
    int32_t level;
    Rect place;
} Seat;

enum { ALONG_X, ALONG_Y, AXES };

typedef struct {
    int32_t at;
    bool is_track;     // of this level or, across its direction, of a neighbour
    int32_t beside[2]; // the same line's index on the level below and on that above, or NOT_FOUND
} GridLine;

typedef struct {
    GridLine *lines[AXES]; // stb_ds arrays, rising
    int64_t first;         // the number of its first point
} GridLevel;

// Zeroed at first, and reusable.
typedef struct {
    GridLevel levels[ROUTING_LAYER_LIMIT];
    int64_t count; // of points
} RouteGrid;

typedef struct {
    int32_t level, line[AXES];
} GridPoint;

// Lays out the tracks of some levels. Each seat of the stb_ds array `landmarks` adds lines through
// its middle, if no track leads to it. All lines lie on multiples of `step`.
void route_grid_lay(RouteGrid *grid, const RouteLevel *levels, Span used, Rect window,
                    const Seat *landmarks, int32_t step);
void route_grid_free(RouteGrid *grid);

// The first line at `at` or beyond it; their count if there is none.
int32_t route_grid_line_from(const GridLine *lines, int32_t at);

// Whether there is a point right above `point`, or below it, which then becomes `*found`.
static inline bool route_grid_beside(const RouteGrid *grid, GridPoint point, bool is_above,
                                     GridPoint *found) {
    const GridLevel *level = &grid->levels[point.level];
    *found = (GridPoint){point.level + (is_above ? 1 : -1),
                         {level->lines[ALONG_X][point.line[ALONG_X]].beside[is_above],
                          level->lines[ALONG_Y][point.line[ALONG_Y]].beside[is_above]}};
    return found->line[ALONG_X] != NOT_FOUND && found->line[ALONG_Y] != NOT_FOUND;
}

static inline Point route_grid_place(const RouteGrid *grid, GridPoint point) {
    const GridLevel *level = &grid->levels[point.level];
    return (Point){level->lines[ALONG_X][point.line[ALONG_X]].at,
                   level->lines[ALONG_Y][point.line[ALONG_Y]].at};
}

static inline int64_t route_grid_number(const RouteGrid *grid, GridPoint point) {
    const GridLevel *level = &grid->levels[point.level];
    return level->first + point.line[ALONG_Y] * arrlen(level->lines[ALONG_X]) + point.line[ALONG_X];
}

#endif
