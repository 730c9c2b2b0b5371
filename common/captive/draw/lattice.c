#include "captive/draw/lattice.h"

#include "base/array.h"
#include "captive/drc/check.h"
#include "captive/drc/pin_access.h"
#include "captive/edit/sites.h"
#include "geom/cover.h"

// The columns or the rows, while they are chosen.
typedef struct {
    int32_t *lines; // stb_ds array
    int32_t first, last, width, grid;
} Axis;

// Adds a line near `best`, unless there is one from `low` to `high`.
static void need_line(Axis *axis, int32_t low, int32_t best, int32_t high) {
    low = snapped_up(MAX(low, axis->first), axis->grid);
    high = snapped_down(MIN(high, axis->last), axis->grid);
    int32_t place = 0;
    while (place < LENGTH(axis->lines) && axis->lines[place] < low)
        place++;
    if (low > high || (place < LENGTH(axis->lines) && axis->lines[place] <= high))
        return;
    int32_t line = MAX(low, MIN(high, snapped_down(best, axis->grid)));
    arrins(axis->lines, place, line);
}

static void need_line_at(Axis *axis, int32_t line) {
    need_line(axis, line - axis->grid + 1, line, line);
}

// Lines whose squares cover from..to and little else, wherever it slides within `slack`.
static void need_cover(Axis *axis, int32_t from, int32_t to, Point slack) {
    int32_t spare = axis->width - (to - from);
    if (spare >= 0) {
        need_line(axis, from - spare - slack.x, from - spare / 2, from + slack.y);
    } else {
        need_line_at(axis, from);
        need_line_at(axis, snapped_up(to - axis->width, axis->grid));
    }
}

// Lines for another net, as near as may be on either side of a square.
static void need_neighbours(Axis *axis, int32_t low, int32_t high, int32_t reach) {
    int32_t tolerance = axis->width / 3;
    need_line(axis, low - reach - tolerance, low - reach, low - reach);
    need_line(axis, high + reach, high + reach, high + reach + tolerance);
}

static void close_gaps(Axis *axis) {
    for (int32_t i = 0; i + 1 < LENGTH(axis->lines); i++) {
        int32_t line = axis->lines[i], gap = axis->lines[i + 1] - line;
        int32_t steps = (gap + axis->width - 1) / axis->width;
        if (steps > 1)
            need_line(axis, line + 1, line + gap / steps + axis->grid - 1, line + axis->width);
    }
}

static bool can_land(const Schematic *schematic, Rect contact) {
    return !check_placement(&schematic->baseline, &(Edit){EDIT_CONTACT, .contact = contact});
}

// How far the contact can slide against `step`, and along it.
static Point slack_of(const Schematic *schematic, Rect contact, Point step, int32_t most) {
    int32_t slack[2] = {0, 0}, length = step.x + step.y;
    for (int way = 0; way < 2; way++)
        for (int32_t n = 1, sign = 2 * way - 1; n * length <= most; n++) {
            if (!can_land(schematic,
                          rect_moved(contact, (Point){sign * n * step.x, sign * n * step.y})))
                break;
            slack[way] = n * length;
        }
    return (Point){slack[0], slack[1]};
}

// Where the stock metal leaves no room to spare, the squares must be able to lie just as it does.
static void suit_tight_gaps(Axis *x, Axis *y, const Baseline *baseline) {
    Boundary boundary = {0};
    Rect *gaps = NULL;
    int32_t space = baseline->rules->metal_space;
    boundary_find(&boundary, baseline->metal, baseline->cell->outline);
    boundary_gaps(&boundary, space + x->width / 8, &gaps);
    foreach (gap, gaps) {
        bool is_upright = gap->x1 - gap->x0 >= space && gap->x1 - gap->x0 < space + x->width / 8;
        bool is_level = gap->y1 - gap->y0 >= space && gap->y1 - gap->y0 < space + x->width / 8;
        Axis *axis = is_upright ? x : y;
        int32_t low = (is_upright ? gap->x0 : gap->y0) - axis->width;
        int32_t high = is_upright ? gap->x1 : gap->y1;
        if (is_upright || is_level) {
            need_line_at(axis, low);
            need_line_at(axis, high);
        }
    }
    arrfree(gaps);
    boundary_free(&boundary);
}

static void suit_edges(Axis *x, Axis *y, const Baseline *baseline) {
    Boundary boundary = {0};
    boundary_find(&boundary, baseline->metal, baseline->cell->outline);
    for (Side side = 0; side < SIDES; side++)
        foreach (edge, boundary.facing[side]) {
            Rect inside = edge_band(*edge, side, x->width, 0);
            need_line_at(side < SIDE_BOTTOM ? x : y, side < SIDE_BOTTOM ? inside.x0 : inside.y0);
        }
    boundary_free(&boundary);
}

// Rows for the contact as near to a rail as it can go, and for a wire that passes it there.
static void suit_rail_contact(Axis *y, const Schematic *schematic, Rect contact, int32_t reach) {
    Point slack = slack_of(schematic, contact, (Point){0, y->grid}, y->last - y->first);
    Rect pad = rect_grown(contact, schematic->baseline.rules->pad.all);
    int32_t size = pad.y1 - pad.y0, bottom = pad.y0 - slack.x, top = pad.y1 + slack.y;
    if (bottom < y->first + y->width) {
        need_cover(y, bottom, bottom + size, (Point){0});
        need_line_at(y, bottom + reach);
    }
    if (top > y->last) {
        need_cover(y, top - size, top, (Point){0});
        need_line_at(y, top - y->width - reach);
    }
}

// A contact on poly has little room to move, so it gets rows of its own.
static void suit_contacts(Axis *x, Axis *y, const Schematic *schematic, int32_t reach) {
    const Baseline *baseline = &schematic->baseline;
    int32_t overhang = baseline->rules->pad.opposite, side = baseline->rules->pad.all;
    foreach (contact, baseline->contacts) {
        if (!cover_overlaps(schematic->erased, *contact))
            continue;
        need_cover(x, contact->x0 - side, contact->x1 + side,
                   slack_of(schematic, *contact, (Point){x->grid, 0}, x->width));
        if (!cover_overlaps(baseline->poly, *contact)) {
            suit_rail_contact(y, schematic, *contact, reach);
            continue;
        }
        need_cover(y, contact->y0 - side, contact->y1 + side, (Point){0});
        need_cover(y, contact->y0 - overhang, contact->y1 + overhang, (Point){0});
        need_neighbours(y, contact->y0 - overhang, contact->y1 + overhang - y->width, reach);
    }
}

// Without a rule, the tracks are as near as two wires may be.
static TrackRule tracks_or(TrackRule tracks, int32_t reach, int32_t grid) {
    if (tracks.pitch != NO_RULE)
        return (TrackRule){tracks.pitch, tracks.offset % tracks.pitch};
    return (TrackRule){reach, snapped_down(reach / 2, grid)};
}

// A landing that lies gets no columns of its own, which would double them.
static void add_landings(Lattice *lattice, Axis *x, Axis *y, const Baseline *baseline) {
    const Rules *rules = baseline->rules;
    Rect outline = baseline->cell->outline;
    Rect area = {x->first, y->first, x->last + x->width, y->last + y->width};
    TrackRule across = tracks_or(rules->x_tracks, lattice->reach, x->grid);
    TrackRule up = tracks_or(rules->y_tracks, lattice->reach, y->grid);
    Point size = landing_size(rules);
    // Tracks finer than a wire would only make the formula larger.
    across.pitch *= (x->width + across.pitch - 1) / across.pitch;
    up.pitch *= (y->width + up.pitch - 1) / up.pitch;
    for (int32_t cx = outline.x0 + across.offset; cx < outline.x1; cx += across.pitch)
        for (int32_t cy = outline.y0 + up.offset; cy < outline.y1; cy += up.pitch) {
            Rect centre = {cx, cy, cx, cy};
            Rect standing = rect_stretched(centre, size.y / 2, size.x / 2);
            Rect lying = rect_stretched(centre, size.x / 2, size.y / 2);
            if (rect_holds(area, standing)) {
                need_cover(x, standing.x0, standing.x1, (Point){0});
                need_cover(y, standing.y0, standing.y1, (Point){0});
                arrput(lattice->landings, standing);
            }
            if (rect_holds(area, lying) && size.x != size.y)
                arrput(lattice->landings, lying);
        }
}

// Between the rails at the bottom and the top, and within the margins.
static Rect drawing_area(const Baseline *baseline) {
    Rect area = rect_grown(baseline->cell->outline, -baseline->rules->metal_margin);
    foreach (rail, baseline->rails) {
        if (rail->y0 <= area.y0)
            area.y0 = MAX(area.y0, rail->y1);
        if (rail->y1 >= area.y1)
            area.y1 = MIN(area.y1, rail->y0);
    }
    return area;
}

static Axis axis_new(int32_t from, int32_t to, int32_t width, int32_t grid) {
    Axis axis = {NULL, snapped_up(from, grid), snapped_down(to - width, grid), width, grid};
    need_line_at(&axis, axis.first);
    need_line_at(&axis, axis.last);
    return axis;
}

static bool has_metal_under(const Baseline *baseline, int32_t width) {
    Boundary boundary = {0};
    Rect *necks = NULL;
    boundary_find(&boundary, baseline->metal, baseline->cell->outline);
    boundary_necks(&boundary, width, &necks);
    bool has = LENGTH(necks) > 0;
    arrfree(necks);
    boundary_free(&boundary);
    return has;
}

// A LEF may ask more width of pins than the rules do, as Nangate45's does; its cells then keep to
// it.
int32_t grain_width(Schematic *const *schematics, Grain grain) {
    const Rules *rules = schematics[0]->baseline.rules;
    int32_t least = MAX(rules->metal_width, rules->contact_size + 2 * rules->pad.all);
    foreach (schematic, schematics)
        if (grain != GRAIN_VIA && has_metal_under(&(*schematic)->baseline, rules_wire_width(rules)))
            return snapped_up(least, rules->edit_grid);
    return rules_wire_width(rules);
}

Lattice lattice_new(Schematic *const *schematics, Grain grain) {
    const Baseline *baseline = &schematics[0]->baseline;
    const Rules *rules = baseline->rules;
    int32_t width = grain_width(schematics, grain), grid = rules->edit_grid;
    Lattice lattice = {.width = width, .reach = width + rules->metal_space};
    Rect area = drawing_area(baseline);
    Axis x = axis_new(area.x0, area.x1, width, grid), y = axis_new(area.y0, area.y1, width, grid);
    add_landings(&lattice, &x, &y, baseline);
    foreach (schematic, schematics)
        (grain == GRAIN_STOCK ? suit_edges : suit_tight_gaps)(&x, &y, &(*schematic)->baseline);
    foreach (schematic, schematics)
        suit_contacts(&x, &y, *schematic, lattice.reach);
    for (int32_t wire = 0; wire < 2; wire++)
        foreach (rail, baseline->rails)
            need_neighbours(&y, rail->y0 - wire * lattice.reach,
                            rail->y1 - width + wire * lattice.reach, lattice.reach);
    need_neighbours(&x, x.last, x.first, lattice.reach);
    close_gaps(&x);
    close_gaps(&y);
    lattice.xs = x.lines;
    lattice.ys = y.lines;
    return lattice;
}

void lattice_free(Lattice *lattice) {
    arrfree(lattice->xs);
    arrfree(lattice->ys);
    arrfree(lattice->landings);
}

// How many lines lie below `limit`.
static int32_t lines_below(const int32_t *lines, int32_t limit) {
    int32_t count = 0;
    while (count < LENGTH(lines) && lines[count] < limit)
        count++;
    return count;
}

Block lattice_covering(const Lattice *lattice, Rect rect, bool lowest) {
    Block block = {lines_below(lattice->xs, rect.x0 + 1) - 1,
                   lines_below(lattice->ys, rect.y0 + 1) - 1,
                   lines_below(lattice->xs, rect.x1 - lattice->width) + 1,
                   lines_below(lattice->ys, rect.y1 - lattice->width) + 1};
    if (lowest) {
        block.x0 = MIN(block.x0, block.x1 - 1);
        block.y0 = MIN(block.y0, block.y1 - 1);
    }
    block.x1 = MAX(block.x1, block.x0 + 1);
    block.y1 = MAX(block.y1, block.y0 + 1);
    return rect_holds(lattice_extent(lattice), block) ? block : (Block){0};
}

Block lattice_overlapping(const Lattice *lattice, Rect rect) {
    return (Block){lines_below(lattice->xs, rect.x0 - lattice->width + 1),
                   lines_below(lattice->ys, rect.y0 - lattice->width + 1),
                   lines_below(lattice->xs, rect.x1), lines_below(lattice->ys, rect.y1)};
}

static bool is_all_used(const Lattice *lattice, const bool *used, Block block) {
    if (!rect_holds(lattice_extent(lattice), block))
        return false;
    foreach_square (i, j, block)
        if (!used[lattice_index(lattice, i, j)])
            return false;
    return true;
}

// Each run of squares along a row, drawn out up and down as far as it goes.
Rect *lattice_rects(const Lattice *lattice, const bool *used) {
    Rect *rects = NULL;
    foreach_square (i, j, lattice_extent(lattice)) {
        Block run = {i, j, i + 1, j + 1};
        if (!is_all_used(lattice, used, run) ||
            is_all_used(lattice, used, (Block){i - 1, j, i, j + 1}))
            continue;
        while (is_all_used(lattice, used, (Block){run.x1, j, run.x1 + 1, j + 1}))
            run.x1++;
        while (is_all_used(lattice, used, (Block){i, run.y0 - 1, run.x1, run.y0}))
            run.y0--;
        while (is_all_used(lattice, used, (Block){i, run.y1, run.x1, run.y1 + 1}))
            run.y1++;
        if (rects_find(rects, lattice_metal(lattice, run)) < 0)
            arrput(rects, lattice_metal(lattice, run));
    }
    return rects;
}

static bool add_site(Rect **sites, Rect contact, Schematic *const *schematics, int32_t count) {
    foreach (schematic, schematics, ((Span){0, count}))
        if (!can_land(*schematic, contact))
            return false;
    if (rects_find(*sites, contact) < 0)
        arrput(*sites, contact);
    return true;
}

// On each square, a site for a pad that lies and one for a pad that stands, each as near to the
// middle of the column as it can be.
Rect *lattice_contacts(const Lattice *lattice, Schematic *const *schematics, int32_t count) {
    const Rules *rules = schematics[0]->baseline.rules;
    int32_t size = rules->contact_size, spare = lattice->width - size, grid = rules->edit_grid;
    int32_t middle = snapped_down(spare / 2, grid);
    int32_t rises[] = {middle, MAX(middle, snapped_up(rules->pad.opposite, rules->grid))};
    Rect *sites = NULL;
    foreach (schematic, schematics, ((Span){0, count}))
        foreach (contact, (*schematic)->baseline.contacts)
            add_site(&sites, *contact, schematics, count);
    foreach_square (i, j, lattice_extent(lattice))
        for (size_t pad = 0; pad < COUNT_OF(rises); pad++)
            for (int32_t n = 0; n / 2 * grid <= spare; n++) {
                int32_t shift = middle + (n % 2 ? 1 : -1) * ((n + 1) / 2) * grid;
                Point corner = {lattice->xs[i] + shift, lattice->ys[j] + rises[pad]};
                if (shift >= 0 && shift <= spare &&
                    add_site(&sites, rect_moved((Rect){0, 0, size, size}, corner), schematics,
                             count))
                    break;
            }
    return sites;
}
