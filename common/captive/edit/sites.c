#include "captive/edit/sites.h"

#include "base/array.h"
#include "captive/drc/landing.h"
#include "captive/drc/pad.h"
#include "geom/cover.h"

int32_t snapped_down(int32_t length, int32_t grid) {
    return length - (length % grid + grid) % grid;
}

int32_t snapped_up(int32_t length, int32_t grid) {
    return -snapped_down(-length, grid);
}

int32_t next_place(int32_t at, int32_t last, int32_t step, int32_t grid) {
    int32_t end = snapped_down(last, grid), next = snapped_up(at + step / 2 + 1, step);
    if (at >= end)
        return last + 1;
    return next > end - step / 2 ? end : next;
}

Rect *free_sites(Rect area, Point size, const Rect *obstacles, int32_t step, int32_t grid) {
    // These are sets of lower left corners, which hold x0 <= x < x1 and y0 <= y < y1.
    Rect *blocked = NULL, *open = NULL, *sites = NULL;
    foreach (rect, obstacles)
        arrput(blocked, ((Rect){rect->x0 - size.x + 1, rect->y0 - size.y + 1, rect->x1, rect->y1}));
    cover_subtract((Rect){area.x0, area.y0, area.x1 - size.x + 1, area.y1 - size.y + 1}, blocked,
                   &open);
    foreach (tile, open)
        for (int32_t y = snapped_up(tile->y0, grid); y < tile->y1;
             y = next_place(y, tile->y1 - 1, step, grid))
            for (int32_t x = snapped_up(tile->x0, grid); x < tile->x1;
                 x = next_place(x, tile->x1 - 1, step, grid))
                arrput(sites, ((Rect){x, y, x + size.x, y + size.y}));
    arrfree(blocked);
    arrfree(open);
    return sites;
}

Rect *contact_sites(const Baseline *baseline, Role landing, int32_t step) {
    const Rules *rules = baseline->rules;
    Point size = {rules->contact_size, rules->contact_size};
    Rect *sites = NULL;
    for (int is_standing = 0; is_standing < 2; is_standing++) {
        Rect *obstacles = landing_obstacles(baseline, landing, is_standing);
        Rect *found = free_sites(baseline->cell->outline, size, obstacles, step, rules->grid);
        foreach (site, found)
            if (!is_standing || rects_find(sites, *site) < 0)
                arrput(sites, *site);
        arrfree(found);
        arrfree(obstacles);
    }
    return sites;
}

static Rect snapped_out(Rect rect, int32_t grid) {
    return (Rect){snapped_down(rect.x0, grid), snapped_down(rect.y0, grid),
                  snapped_up(rect.x1, grid), snapped_up(rect.y1, grid)};
}

// The pad, drawn out along one axis until it meets `metal`; as it is if it cannot or need not be.
static Rect drawn_out(Rect pad, Rect metal) {
    if (metal.y0 < pad.y1 && pad.y0 < metal.y1)
        return (Rect){MIN(pad.x0, metal.x1), pad.y0, MAX(pad.x1, metal.x0), pad.y1};
    if (metal.x0 < pad.x1 && pad.x0 < metal.x1)
        return (Rect){pad.x0, MIN(pad.y0, metal.y1), pad.x1, MAX(pad.y1, metal.y0)};
    return pad;
}

static int compare_areas(const void *a, const void *b) {
    const Rect *first = a, *second = b;
    int order = COMPARE(rect_area(*first), rect_area(*second));
    order = order ? order : COMPARE(first->x0, second->x0);
    order = order ? order : COMPARE(first->y0, second->y0);
    return order ? order : COMPARE(first->x1, second->x1);
}

void add_pads(const Editor *editor, Rect contact, int32_t reach, Rect **pads) {
    const Rules *rules = editor->baseline.rules;
    if (is_padded(&editor->baseline, editor->metal, contact)) {
        arrput(*pads, (Rect){0});
        return;
    }
    int32_t sides = MAX(rules->pad.all, (rules->metal_width - rules->contact_size + 1) / 2);
    int32_t ends = MAX(rules->pad.opposite, sides), first = LENGTH(*pads);
    const Rect bare[] = {snapped_out(rect_stretched(contact, sides, ends), rules->edit_grid),
                         snapped_out(rect_stretched(contact, ends, sides), rules->edit_grid)};
    for (size_t i = 0; i < COUNT_OF(bare); i++) {
        arrput(*pads, bare[i]);
        foreach (metal, editor->metal)
            if (rects_closer(*metal, bare[i], reach) &&
                rects_find(*pads, drawn_out(bare[i], *metal)) < 0)
                arrput(*pads, drawn_out(bare[i], *metal));
    }
    sort_items(*pads + first, arrlenu(*pads) - (size_t)first, sizeof(Rect), compare_areas);
}

ViolationKind fit_pad(Editor *editor, Edit *edit) {
    ViolationKind violation = check_placement(&editor->baseline, edit), gravest = violation;
    if (violation)
        return violation;
    Rect *pads = NULL;
    add_pads(editor, edit->contact, editor->baseline.rules->metal_space, &pads);
    for (int32_t i = 0; i < LENGTH(pads) && (i == 0 || violation); i++) {
        edit->metal = pads[i];
        violation = editor_test(editor, edit);
        gravest = MAX(gravest, violation);
    }
    arrfree(pads);
    return violation ? gravest : NO_VIOLATION;
}
