#include "eda/shapes.h"

#include <ctype.h>
#include <math.h>

#include "geom/polygon.h"

enum { STAIRS = 32 }; // that a polygon's height is cut into where an edge is slanted

// False if the array reaches too far and the lexer excuses that.
static bool check_extent(const Lexer *lexer, int64_t columns, int64_t rows, Point step) {
    if (columns * rows > REPEAT_LIMIT)
        LEXER_FAIL(lexer, "an array of %lld is beyond the limit of %d", (long long)(columns * rows),
                   REPEAT_LIMIT);
    bool fits = MAX((columns - 1) * abs(step.x), (rows - 1) * abs(step.y)) <= COORDINATE_LIMIT;
    if (!fits && !lexer_excuses_overflow(lexer))
        LEXER_FAIL(lexer, "this array reaches beyond the limit of %d",
                   COORDINATE_LIMIT / lexer->scale);
    return fits;
}

Repeat repeat_read(Lexer *lexer) {
    Repeat repeat = {1, 1};
    if (!lexer_accept(lexer, "DO"))
        return repeat;
    repeat.columns = lexer_count(lexer, 1, REPEAT_LIMIT);
    lexer_expect(lexer, "BY");
    repeat.rows = lexer_count(lexer, 1, REPEAT_LIMIT);
    lexer_expect(lexer, "STEP");
    repeat.step = lexer_pair(lexer);
    return check_extent(lexer, repeat.columns, repeat.rows, repeat.step) ? repeat : (Repeat){1, 1};
}

Point repeat_offset(Repeat repeat, int32_t copy) {
    return (Point){copy % repeat.columns * repeat.step.x, copy / repeat.columns * repeat.step.y};
}

void expansion_count(const Lexer *lexer, int64_t *made, int64_t more) {
    *made += more;
    if (*made > EXPANSION_LIMIT + (int64_t)lexer->input->size)
        LEXER_FAIL(lexer, "arrays and polygons make more shapes than the limit of %d",
                   EXPANSION_LIMIT);
}

// A via's measures are far below the limit, so that their sums stay within it.
static Point via_pair(Lexer *lexer) {
    Point pair = lexer_pair(lexer);
    if (MAX(abs(pair.x), abs(pair.y)) > COORDINATE_LIMIT / 8)
        LEXER_FAIL(lexer, "this is beyond the limit of %d for a generated via",
                   COORDINATE_LIMIT / 8 / lexer->scale);
    return pair;
}

bool via_recipe_accept(Lexer *lexer, ViaRecipe *recipe) {
    if (lexer_accept(lexer, "CUTSIZE")) {
        recipe->cut_size = via_pair(lexer);
    } else if (lexer_accept(lexer, "CUTSPACING")) {
        recipe->cut_spacing = via_pair(lexer);
    } else if (lexer_accept(lexer, "ORIGIN")) {
        recipe->origin = via_pair(lexer);
    } else if (lexer_accept(lexer, "ENCLOSURE")) {
        for (int side = 0; side < 2; side++)
            recipe->enclosure[side] = via_pair(lexer);
    } else if (lexer_accept(lexer, "OFFSET")) {
        for (int side = 0; side < 2; side++)
            recipe->offset[side] = via_pair(lexer);
    } else if (lexer_accept(lexer, "ROWCOL")) {
        recipe->rows = lexer_count(lexer, 1, REPEAT_LIMIT);
        recipe->columns = lexer_count(lexer, 1, REPEAT_LIMIT);
    } else if (lexer_accept(lexer, "PATTERN")) {
        recipe->pattern = lexer_name(lexer);
    } else {
        return false;
    }
    return true;
}

static void add_moved(LefShape **shapes, int32_t layer, Rect rect, Point by) {
    Rect ordered = rect_between((Point){rect.x0, rect.y0}, (Point){rect.x1, rect.y1});
    arrput(*shapes, ((LefShape){rect_moved(ordered, by), layer}));
}

static int32_t take_hex_digit(const Lexer *lexer, const char **c) {
    int digit = toupper((uint8_t) * (*c)++);
    if (!isxdigit(digit))
        LEXER_FAIL(lexer,
                   "this via's PATTERN is not pairs of hexadecimal numbers, as in 2_F0_1_3C");
    return isdigit(digit) ? digit - '0' : digit - 'A' + 10;
}

// Each bit is a cut, from the left. "Rnh" stands for n times the digit h.
static void take_pattern_row(const Lexer *lexer, const char **c, const char *end, bool *row,
                             int32_t columns) {
    int32_t column = 0;
    do {
        int32_t times = 1;
        if (toupper((uint8_t) * *c) == 'R') {
            ++*c;
            times = take_hex_digit(lexer, c);
        }
        int32_t digit = take_hex_digit(lexer, c);
        for (int32_t bit = 0; bit < 4 * times && column < columns; bit++)
            row[column++] = digit & 8 >> bit % 4;
    } while (*c < end && **c != '_');
}

// A flag for each cut, which the caller frees. A pattern is pairs of a count and a row, upward.
static bool *cuts_in_pattern(const Lexer *lexer, Word pattern, Repeat cuts) {
    size_t columns = (size_t)cuts.columns, rows = (size_t)cuts.rows, done = 0;
    bool *is_there = NEW(bool, (rows + 1) * columns); // a spare row takes any surplus
    for (const char *c = pattern.text, *end = c + pattern.length; c < end; c++) {
        size_t count = 0;
        while (*c != '_')
            count = (size_t)take_hex_digit(lexer, &c) + 16 * MIN(count, rows);
        c++;
        bool *row = is_there + (count ? done : rows) * columns;
        take_pattern_row(lexer, &c, end, row, cuts.columns);
        for (; count && done < rows; count--)
            memmove(is_there + done++ * columns, row, columns);
    }
    return is_there;
}

void shapes_add_via(LefShape **shapes, const Lexer *lexer, ViaRecipe recipe) {
    Point size = recipe.cut_size;
    Repeat cuts = {MAX(recipe.columns, 1), MAX(recipe.rows, 1),
                   (Point){size.x + recipe.cut_spacing.x, size.y + recipe.cut_spacing.y}};
    check_extent(lexer, cuts.columns, cuts.rows, cuts.step);
    Point last = repeat_offset(cuts, cuts.columns * cuts.rows - 1);
    Point all = {last.x + size.x, last.y + size.y};
    Point low = {recipe.origin.x - all.x / 2, recipe.origin.y - all.y / 2};
    for (int side = 0; side < 2; side++) {
        Point margin = recipe.enclosure[side];
        Rect pad = {-margin.x, -margin.y, all.x + margin.x, all.y + margin.y};
        add_moved(shapes, recipe.layers[2 * side], rect_moved(pad, recipe.offset[side]), low);
    }
    Rect cut = rect_moved((Rect){0, 0, size.x, size.y}, low);
    bool *is_there = recipe.pattern.length ? cuts_in_pattern(lexer, recipe.pattern, cuts) : NULL;
    for (int32_t i = 0; i < cuts.columns * cuts.rows; i++)
        if (!is_there || is_there[i])
            add_moved(shapes, recipe.layers[1], cut, repeat_offset(cuts, i));
    free(is_there);
}

static void add_cover(LefShape **shapes, int32_t layer, const Point *corners, int32_t count,
                      int32_t stair) {
    Rect *rects = NULL;
    polygon_to_rects(corners, count, MAX(stair, 1), &rects);
    foreach (rect, rects)
        arrput(*shapes, ((LefShape){*rect, layer}));
    arrfree(rects);
}

static int32_t height_of(const Point *corners) {
    Rect hull = rect_at(corners[0]);
    foreach (corner, corners)
        hull = rect_hull(hull, rect_at(*corner));
    return hull.y1 - hull.y0;
}

void shapes_add_polygon(LefShape **shapes, const Lexer *lexer, int32_t layer,
                        const Point *corners) {
    if (LENGTH(corners) < 3 || LENGTH(corners) > CORNER_LIMIT)
        LEXER_FAIL(lexer, "this polygon has %d corners; the limits are 3 and %d", LENGTH(corners),
                   CORNER_LIMIT);
    add_cover(shapes, layer, corners, LENGTH(corners), height_of(corners) / STAIRS);
}

void shapes_add_stroke(LefShape **shapes, int32_t layer, Point from, Point to, int32_t width) {
    if (from.x == to.x || from.y == to.y) {
        arrput(*shapes, ((LefShape){rect_grown(rect_between(from, to), width / 2), layer}));
        return;
    }
    double dx = to.x - from.x, dy = to.y - from.y, share = width / 2.0 / hypot(dx, dy);
    int32_t x = (int32_t)lround(dx * share), y = (int32_t)lround(dy * share);
    Point corners[] = {{from.x - x - y, from.y - y + x},
                       {from.x - x + y, from.y - y - x},
                       {to.x + x + y, to.y + y - x},
                       {to.x + x - y, to.y + y + x}};
    add_cover(shapes, layer, corners, COUNT_OF(corners), width / 4);
}

// An edge that faces forward is drawn at `to`, and any other at `from`.
void shapes_add_sweep(LefShape **shapes, int32_t layer, const Point *pen, Point from, Point to) {
    int32_t count = LENGTH(pen);
    double area = 0; // positive if the corners go anticlockwise
    for (int32_t i = 0, last = count - 1; i < count; last = i++)
        area += (double)pen[last].x * pen[i].y - (double)pen[i].x * pen[last].y;
    Point corners[2 * STYLE_CORNER_LIMIT];
    for (int32_t i = 0, last = count - 1; i < count; last = i++) {
        double forward = (double)(pen[i].y - pen[last].y) * (to.x - from.x) -
                         (double)(pen[i].x - pen[last].x) * (to.y - from.y);
        Point at = forward * area > 0 ? to : from;
        corners[2 * i] = (Point){at.x + pen[last].x, at.y + pen[last].y};
        corners[2 * i + 1] = (Point){at.x + pen[i].x, at.y + pen[i].y};
    }
    add_cover(shapes, layer, corners, 2 * count, height_of(pen) / 4);
}
