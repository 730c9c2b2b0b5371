#include "layout/route/grid.h"

#include "layout/wiring.h"

typedef struct {
    int32_t low, high;
} Range;

static Range range_of(Rect rect, int axis) {
    return axis == ALONG_X ? (Range){rect.x0, rect.x1} : (Range){rect.y0, rect.y1};
}

int32_t route_grid_line_from(const GridLine *lines, int32_t at) {
    int32_t low = 0, high = LENGTH(lines);
    while (low < high) {
        int32_t middle = (low + high) / 2;
        if (lines[middle].at < at)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The index of the first line within the range, or NOT_FOUND.
static int32_t line_within(const GridLine *lines, Range range) {
    int32_t line = route_grid_line_from(lines, range.low);
    return line < LENGTH(lines) && lines[line].at <= range.high ? line : NOT_FOUND;
}

static void add_line(GridLine **lines, GridLine line) {
    line.beside[0] = line.beside[1] = NOT_FOUND;
    bool is_last = !LENGTH(*lines) || arrlast(*lines).at < line.at;
    int32_t place = is_last ? LENGTH(*lines) : route_grid_line_from(*lines, line.at);
    if (place < LENGTH(*lines) && (*lines)[place].at == line.at)
        return;
    arrput(*lines, line);
    memmove(*lines + place + 1, *lines + place, (size_t)(LENGTH(*lines) - 1 - place) * sizeof line);
    (*lines)[place] = line;
}

static void add_tracks(GridLine **lines, const RouteLevel *level, Range range, int32_t step) {
    foreach (tracks, level->tracks) {
        int64_t pitch = MAX(tracks->step, 1);
        int64_t i = MAX(0, ((int64_t)range.low - tracks->first + pitch - 1) / pitch);
        for (; i < tracks->count && tracks->first + i * pitch <= range.high; i++)
            if ((tracks->first + i * pitch) % step == 0)
                add_line(lines, (GridLine){(int32_t)(tracks->first + i * pitch), true});
    }
}

// A level's own tracks cross those of the nearest level on either side that runs the other way.
static void lay_tracks(GridLevel *laid, const RouteLevel *levels, int32_t level, Rect window,
                       int32_t step) {
    int across = levels[level].horizontal ? ALONG_Y : ALONG_X, along = AXES - 1 - across;
    add_tracks(&laid->lines[across], &levels[level], range_of(window, across), step);
    for (int way = -1; way <= 1; way += 2)
        for (int32_t other = level + way; other >= 0 && other < LENGTH(levels); other += way) {
            int axis = levels[other].horizontal == levels[level].horizontal ? across : along;
            add_tracks(&laid->lines[axis], &levels[other], range_of(window, axis), step);
            if (axis == along)
                break;
        }
}

// The level above gets the same line, so that a via can stand on the landmark.
static void add_landmark(RouteGrid *grid, Span used, const Seat *landmark, int32_t step) {
    for (int axis = 0; axis < AXES; axis++) {
        Range range = range_of(landmark->place, axis);
        GridLine line = {floor_to_grid(range.low + (range.high - range.low + step) / 2, step)};
        if (range.low == range.high && line.at != range.low)
            continue;
        int32_t top = MIN(landmark->level + 1, used.first + used.count - 1);
        for (int32_t level = top; level >= MAX(landmark->level, used.first); level--) {
            GridLine **lines = &grid->levels[level].lines[axis];
            int32_t found = line_within(*lines, range);
            if (found == NOT_FOUND)
                add_line(lines, line);
            else
                line.at = (*lines)[found].at;
        }
    }
}

static void pair_lines(GridLine *lower, GridLine *upper) {
    for (int32_t low = 0, high = 0; low < LENGTH(lower) && high < LENGTH(upper);) {
        int order = COMPARE(lower[low].at, upper[high].at);
        if (order == 0) {
            lower[low].beside[1] = high;
            upper[high].beside[0] = low;
        }
        low += order <= 0;
        high += order >= 0;
    }
}

void route_grid_lay(RouteGrid *grid, const RouteLevel *levels, Span used, Rect window,
                    const Seat *landmarks, int32_t step) {
    for (int32_t level = 0; level < LENGTH(levels); level++) {
        CLEAR(grid->levels[level].lines[ALONG_X]);
        CLEAR(grid->levels[level].lines[ALONG_Y]);
        if (level >= used.first && level < used.first + used.count)
            lay_tracks(&grid->levels[level], levels, level, window, step);
    }
    foreach (landmark, landmarks)
        if (rects_touch(landmark->place, window))
            add_landmark(grid, used, landmark, step);
    grid->count = 0;
    for (GridLevel *level = grid->levels; level < grid->levels + LENGTH(levels); level++) {
        for (int axis = 0; axis < AXES && level > grid->levels; axis++)
            pair_lines(level[-1].lines[axis], level->lines[axis]);
        level->first = grid->count;
        grid->count += arrlen(level->lines[ALONG_X]) * arrlen(level->lines[ALONG_Y]);
    }
}

void route_grid_free(RouteGrid *grid) {
    for (size_t level = 0; level < COUNT_OF(grid->levels); level++)
        for (int axis = 0; axis < AXES; axis++)
            arrfree(grid->levels[level].lines[axis]);
}
