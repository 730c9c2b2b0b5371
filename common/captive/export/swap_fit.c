// The work is done in the macro's own frame. Most new metal has nothing near it but its own cell,
// which is judged once for all its instances.
#include "captive/export/swap_fit.h"

#include "captive/library/library.h"
#include "geom/cover.h"

// A variant in one place.
typedef struct {
    int32_t component;
    Placement placement;
    const MacroMetal *macro;
    const VariantFit *fit;
} Trial;

static int32_t to_pm(const Fitter *fitter, int32_t length) {
    return (int32_t)((int64_t)length * PM_PER_UM / fitter->drc->db->def->units);
}

static Rect rect_in_pm(const Fitter *fitter, Rect rect) {
    return (Rect){to_pm(fitter, rect.x0), to_pm(fitter, rect.y0), to_pm(fitter, rect.x1),
                  to_pm(fitter, rect.y1)};
}

// Rounded up.
static int32_t from_pm(const Fitter *fitter, int32_t length) {
    return (int32_t)((int64_t)length * fitter->drc->db->def->units / PM_PER_UM + 1);
}

// How far from new metal the check of a wide rule looks.
static int32_t reach_of(WideRule rule) {
    return 2 * (rule.width + rule.length) + rule.space;
}

// How far from `added` other metal can make it a part of a marker. While the wide metal that it
// helps to make is too short for a rule, only what may lengthen that counts.
static int32_t zone_reach(const Rules *rules, const Rect *metal, Rect added) {
    int32_t reach = MAX(rules->metal_space, rules->metal_width) + 2;
    foreach (rule, rules->wide) {
        reach = MAX(reach, rule->width);
        Rect *wide = cover_opened(metal, rule->width, rect_grown(added, rule->length));
        int32_t *pieces = cover_pieces(wide), before = reach;
        for (int32_t i = LENGTH(wide) - 1; i >= 0; i--) {
            Rect hull = wide[pieces[i]] = rect_hull(wide[pieces[i]], wide[i]);
            if (pieces[i] != i || !rects_overlap(hull, added))
                continue;
            int32_t beyond = MAX(MAX(added.x0 - hull.x0, hull.x1 - added.x1),
                                 MAX(added.y0 - hull.y0, hull.y1 - added.y1));
            bool is_long = MAX(hull.x1 - hull.x0, hull.y1 - hull.y0) >= rule->length;
            reach = MAX(reach, is_long ? reach_of(*rule) : MAX(beyond, 1) + rule->width);
        }
        arrfree(pieces);
        arrfree(wide);
        if (reach == before) // nor is it part of wider metal
            break;
    }
    return reach;
}

static VariantFit fit_new(Fitter *fitter, const MacroMetal *macro, const char *name) {
    VariantFit fit = {.is_legal = true};
    int32_t limit = from_pm(fitter, CELL_REACH / 2);
    foreach (rect, macro->metal) {
        if (!rect_holds(rect_grown((Rect){0}, limit), *rect))
            fail("macro %s is over %d µm across; remove it from the LEF", name,
                 CELL_REACH / 2 / PM_PER_UM);
        arrput(fit.metal, rect_in_pm(fitter, *rect));
    }
    for (int32_t i = macro->own_count; i < LENGTH(fit.metal); i++) {
        int32_t reach = zone_reach(fitter->rules, fit.metal, fit.metal[i]);
        arrput(fit.zones, rect_grown(macro->metal[i], from_pm(fitter, reach)));
        fit.is_legal &=
            !metal_rules_check_near(&fitter->checker, fitter->rules, fit.metal, fit.metal[i], NULL)
                 .rule;
    }
    return fit;
}

static Rect rect_unplaced(Rect rect, Placement placement) {
    Orientation turn = placement.orientation;
    Orientation back = turn == ORIENT_W ? ORIENT_E : turn == ORIENT_E ? ORIENT_W : turn;
    return rect_oriented(rect_moved(rect, (Point){-placement.offset.x, -placement.offset.y}), back);
}

// Searches round a rectangle of the macro. Leaves what is not the cell's own, in the macro's frame.
static void find_others(Fitter *fitter, const Trial *trial, Rect window) {
    const LayoutDb *db = fitter->drc->db;
    Rect placed = rect_placed(window, trial->placement);
    layout_db_find(db, fitter->layer, placed, &fitter->found);
    size_t kept = 0;
    foreach (item, fitter->found) {
        const LayoutShape *shape = &db->shapes[item->id];
        if (!(shape->kind & SHAPES_OF_CELLS) || shape->owner != trial->component)
            fitter->found[kept++] = (IndexedRect){
                rect_unplaced(rect_within(item->rect, placed), trial->placement), item->id};
    }
    arrsetlen(fitter->found, kept);
}

static bool touches_piece(const MacroMetal *macro, int32_t piece, Rect other) {
    for (int32_t i = 0; i < macro->own_count; i++)
        if (macro->pieces[i] == piece && rects_touch(macro->metal[i], other))
            return true;
    return false;
}

static bool is_within_original(const MacroMetal *macro, Rect other) {
    for (int32_t i = 0; i < macro->own_count; i++)
        if (rect_holds(macro->metal[i], other))
            return true;
    return false;
}

// Fills `before` and `after` with the metal within `reach` picometres of a new rectangle.
static void gather(Fitter *fitter, const Trial *trial, int32_t added, int32_t reach) {
    Rect window = rect_grown(trial->macro->metal[added], from_pm(fitter, reach));
    find_others(fitter, trial, window);
    CLEAR(fitter->before);
    CLEAR(fitter->after);
    foreach (other, fitter->found)
        if (fitter->drc->db->shapes[other->id].kind != SHAPE_BLOCKAGE &&
            !is_within_original(trial->macro, other->rect)) {
            arrput(fitter->before, rect_in_pm(fitter, other->rect));
            arrput(fitter->after, arrlast(fitter->before));
        }
    for (int32_t i = 0; i < LENGTH(trial->macro->metal); i++) {
        if (!rects_touch(trial->macro->metal[i], window))
            continue;
        arrput(fitter->after, trial->fit->metal[i]);
        if (i < trial->macro->own_count)
            arrput(fitter->before, trial->fit->metal[i]);
    }
}

// Looks only as far as the rules do for which the new rectangle is part of wide metal.
static bool makes_marker(Fitter *fitter, const Trial *trial, int32_t added) {
    const Rules *rules = fitter->rules;
    Rect rect = trial->fit->metal[added];
    int32_t reach = MAX(rules->metal_space, rules->metal_width) + 2;
    reach = MAX(reach, rules->wide ? rules->wide->width : 0);
    gather(fitter, trial, added, reach);
    foreach (rule, rules->wide) {
        if (rule->width > reach)
            gather(fitter, trial, added, rule->width);
        Rect *wide = cover_opened(fitter->after, rule->width, rect_grown(rect, rule->width - 1));
        if (!wide)
            break;
        arrfree(wide);
        reach = reach_of(*rule);
        gather(fitter, trial, added, reach);
    }
    if (!metal_rules_check_near(&fitter->checker, rules, fitter->after, rect, NULL).rule)
        return false;
    MetalChecker *old = &fitter->checker_before;
    CLEAR(old->markers);
    metal_rules_check(old, rules, fitter->before);
    return metal_rules_check_near(&fitter->checker, rules, fitter->after, rect, old->markers).rule;
}

static bool is_blocked(const Fitter *fitter, const Trial *trial, Rect added,
                       const LayoutShape *blockage) {
    LayoutShape shape = {.rect = rect_placed(added, trial->placement),
                         .layer = (int16_t)fitter->layer,
                         .kind = SHAPE_PATCH};
    return drc_is_blocked(fitter->drc, &shape, blockage);
}

static bool rect_fits(Fitter *fitter, const Trial *trial, int32_t added) {
    const MacroMetal *macro = trial->macro;
    Rect rect = macro->metal[added], zone = trial->fit->zones[added - macro->own_count];
    Rect blockable = rect_grown(rect, fitter->drc->layers[fitter->layer].most_spacing);
    find_others(fitter, trial, fitter->drc->db->def->blockages ? rect_hull(zone, blockable) : zone);
    bool is_in_doubt = !trial->fit->is_legal;
    foreach (other, fitter->found) {
        const LayoutShape *shape = &fitter->drc->db->shapes[other->id];
        if (shape->kind == SHAPE_BLOCKAGE) {
            if (is_blocked(fitter, trial, rect, shape))
                return false;
        } else if (!is_within_original(macro, other->rect)) {
            if (rects_touch(rect, other->rect) &&
                !touches_piece(macro, macro->pieces[added], other->rect))
                return false;
            is_in_doubt = true;
        }
    }
    return !is_in_doubt || !makes_marker(fitter, trial, added);
}

bool variant_fits(Fitter *fitter, int32_t component, int32_t variant) {
    const LayoutDb *db = fitter->drc->db;
    const MacroMetal *macro = &fitter->macros[variant];
    while (LENGTH(fitter->variants) <= variant)
        arrput(fitter->variants, (VariantFit){0});
    if (!fitter->variants[variant].metal)
        fitter->variants[variant] = fit_new(fitter, macro, db->lef->macros[variant].name);
    Trial trial = {component, def_placement(db->def, db->lef, &db->def->components[component]),
                   macro, &fitter->variants[variant]};
    for (int32_t added = macro->own_count; added < LENGTH(macro->metal); added++)
        if (!rect_fits(fitter, &trial, added))
            return false;
    return true;
}

void fitter_free(Fitter *fitter) {
    foreach (fit, fitter->variants) {
        arrfree(fit->metal);
        arrfree(fit->zones);
    }
    arrfree(fitter->variants);
    arrfree(fitter->found);
    arrfree(fitter->before);
    arrfree(fitter->after);
    metal_checker_free(&fitter->checker);
    metal_checker_free(&fitter->checker_before);
}
