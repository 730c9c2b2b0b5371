#include "captive/drc/pin_access.h"

#include "base/array.h"
#include "geom/cover.h"

enum { PLACES_PER_SIDE = 16 };

static Rect rect_around(Point centre, int32_t width, int32_t height) {
    return rect_stretched(rect_between(centre, centre), width / 2, height / 2);
}

typedef struct {
    const Rules *rules;
    Rect *own, *foreign; // metal
    Rect *landings;
    bool is_safe; // a via fits wholly on the pin
} Survey;

static void try_place(Survey *survey, Point centre) {
    const Rules *rules = survey->rules;
    int32_t cut = MIN(rules->metal_width, rules->landing_width);
    if (!cover_holds(survey->own, rect_around(centre, cut, cut)))
        return;
    const Rect landings[] = {rect_around(centre, rules->landing_length, rules->landing_width),
                             rect_around(centre, rules->landing_width, rules->landing_length)};
    for (size_t i = 0; i < COUNT_OF(landings); i++) {
        survey->is_safe |= cover_holds(survey->own, landings[i]);
        if (!cover_closer(survey->foreign, landings[i], rules->metal_space))
            arrput(survey->landings, landings[i]);
    }
}

// Tries the rectangle's centre, and places either side of it.
static void try_rect(Survey *survey, Rect rect) {
    Point centre = rect_centre(rect), half = {centre.x - rect.x0, centre.y - rect.y0};
    Point step = {MAX(survey->rules->metal_width / 2, half.x / PLACES_PER_SIDE),
                  MAX(survey->rules->metal_width / 2, half.y / PLACES_PER_SIDE)};
    for (int32_t row = -half.y / step.y; row <= half.y / step.y; row++)
        for (int32_t column = -half.x / step.x; column <= half.x / step.x; column++)
            if (!survey->is_safe)
                try_place(survey, (Point){centre.x + column * step.x, centre.y + row * step.y});
}

// NULL if the pin is safe, or has no place to lose.
static Rect *landings_on(const Baseline *baseline, int32_t net) {
    Survey survey = {baseline->rules};
    const int32_t *nets = baseline->nets + LENGTH(baseline->terminals.rects);
    for (int32_t i = 0; i < LENGTH(baseline->metal); i++) {
        Rect **list = nets[i] == net ? &survey.own : &survey.foreign;
        arrput(*list, baseline->metal[i]);
    }
    foreach (rect, survey.own)
        try_rect(&survey, *rect);
    if (survey.is_safe)
        arrfree(survey.landings);
    arrfree(survey.own);
    arrfree(survey.foreign);
    return survey.landings;
}

ExposedPin *exposed_pins(const Baseline *baseline) {
    const Terminals *terminals = &baseline->terminals;
    ExposedPin *pins = NULL;
    for (int32_t label = terminals->first_label; label < LENGTH(terminals->rects); label++) {
        if (baseline->rules->landing_length == NO_RULE || terminals->pieces[label] != label)
            continue;
        ExposedPin pin = {baseline->nets[label], landings_on(baseline, baseline->nets[label])};
        if (pin.landings)
            arrput(pins, pin);
    }
    return pins;
}

void exposed_pins_free(ExposedPin *pins) {
    foreach (pin, pins) {
        arrfree(pin->landings);
        arrfree(pin->free);
    }
    arrfree(pins);
}

bool access_survives(const ExposedPin *pins, const Rules *rules, Rect metal, int32_t net) {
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

void access_update(ExposedPin *pins, const Baseline *baseline, const Rect *metal,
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
