#include "captive/drc/pin_access.h"

#include "base/array.h"
#include "geom/cover.h"

enum { PLACES_PER_SIDE = 16 };

static Rect rect_around(Point centre, int32_t width, int32_t height) {
    return rect_stretched(rect_between(centre, centre), width / 2, height / 2);
}

Point landing_size(const Rules *rules) {
    if (rules->landing_length == NO_RULE)
        return (Point){rules_wire_width(rules), rules_wire_width(rules)};
    return (Point){rules->landing_length, rules->landing_width};
}

static bool is_on_track(TrackRule tracks, int32_t distance) {
    return tracks.pitch == NO_RULE || (distance - tracks.offset) % tracks.pitch == 0;
}

bool is_via_site(const Rules *rules, Rect outline, Rect landing) {
    Point centre = rect_centre(landing), size = landing_size(rules);
    return is_on_track(rules->x_tracks, centre.x - outline.x0) &&
           is_on_track(rules->y_tracks, centre.y - outline.y0) &&
           (rect_holds(landing, rect_around(centre, size.x, size.y)) ||
            rect_holds(landing, rect_around(centre, size.y, size.x)));
}

typedef struct {
    const Rules *rules;
    Rect *own, *foreign; // metal
    Rect *landings;
    bool is_safe; // a via fits wholly on the pin
} LandingSearch;

static void try_place(LandingSearch *search, Point centre) {
    const Rules *rules = search->rules;
    int32_t cut = MIN(rules->metal_width, rules->landing_width);
    if (!cover_holds(search->own, rect_around(centre, cut, cut)))
        return;
    const Rect landings[] = {rect_around(centre, rules->landing_length, rules->landing_width),
                             rect_around(centre, rules->landing_width, rules->landing_length)};
    for (size_t i = 0; i < COUNT_OF(landings); i++) {
        search->is_safe |= cover_holds(search->own, landings[i]);
        if (!cover_closer(search->foreign, landings[i], rules->metal_space))
            arrput(search->landings, landings[i]);
    }
}

// Tries the rectangle's centre, and places either side of it.
static void try_rect(LandingSearch *search, Rect rect) {
    Point centre = rect_centre(rect), half = {centre.x - rect.x0, centre.y - rect.y0};
    Point step = {MAX(search->rules->metal_width / 2, half.x / PLACES_PER_SIDE),
                  MAX(search->rules->metal_width / 2, half.y / PLACES_PER_SIDE)};
    for (int32_t row = -half.y / step.y; row <= half.y / step.y; row++)
        for (int32_t column = -half.x / step.x; column <= half.x / step.x; column++)
            if (!search->is_safe)
                try_place(search, (Point){centre.x + column * step.x, centre.y + row * step.y});
}

// NULL if the pin is safe, or has no place to lose.
static Rect *landings_on(const Baseline *baseline, int32_t net) {
    LandingSearch search = {baseline->rules};
    const int32_t *nets = baseline->nets + LENGTH(baseline->terminals.rects);
    for (int32_t i = 0; i < LENGTH(baseline->metal); i++) {
        Rect **list = nets[i] == net ? &search.own : &search.foreign;
        arrput(*list, baseline->metal[i]);
    }
    foreach (rect, search.own)
        try_rect(&search, *rect);
    if (search.is_safe)
        arrfree(search.landings);
    arrfree(search.own);
    arrfree(search.foreign);
    return search.landings;
}

PinAccess *pin_access_new(const Baseline *baseline) {
    const Terminals *terminals = &baseline->terminals;
    PinAccess *pins = NULL;
    for (int32_t label = terminals->first_label; label < LENGTH(terminals->rects); label++) {
        if (baseline->rules->landing_length == NO_RULE || terminals->pieces[label] != label)
            continue;
        PinAccess pin = {baseline->nets[label], landings_on(baseline, baseline->nets[label])};
        if (pin.landings)
            arrput(pins, pin);
    }
    return pins;
}

void pin_access_free(PinAccess *pins) {
    foreach (pin, pins) {
        arrfree(pin->landings);
        arrfree(pin->free);
    }
    arrfree(pins);
}

bool pin_access_survives(const PinAccess *pins, const Rules *rules, Rect metal, int32_t net) {
    foreach (pin, pins) {
        int32_t blocked = 0;
        while (blocked < LENGTH(pin->free) &&
               rects_closer(pin->free[blocked], metal, rules->metal_space))
            blocked++;
        if (pin->net != net && blocked == LENGTH(pin->free))
            return false;
    }
    return true;
}

void pin_access_update(PinAccess *pins, const Baseline *baseline, const Rect *metal,
                       const int32_t *nets) {
    int32_t first_metal = LENGTH(baseline->terminals.rects);
    Rect *foreign = NULL;
    foreach (pin, pins) {
        CLEAR(foreign);
        for (int32_t i = LENGTH(baseline->metal); i < LENGTH(metal); i++)
            if (nets[first_metal + i] != pin->net)
                arrput(foreign, metal[i]);
        CLEAR(pin->free);
        foreach (landing, pin->landings)
            if (!cover_closer(foreign, *landing, baseline->rules->metal_space))
                arrput(pin->free, *landing);
    }
    arrfree(foreign);
}
