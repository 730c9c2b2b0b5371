#include "captive/export/abstract_growth.h"

#include "geom/cover.h"
#include "geom/edges.h"

static bool piece_touches(const Rect *metal, const int32_t *pieces, int32_t piece,
                          const Rect *rects) {
    for (int32_t i = 0; i < LENGTH(metal); i++)
        if (pieces[i] == piece && cover_touches(rects, metal[i]))
            return true;
    return false;
}

bool growth_reaches(const AbstractGrowth *growth, int32_t piece, const Rect *rects) {
    return piece_touches(growth->metal, growth->pieces, piece, rects);
}

// `group` is a piece of the new metal alone, and `piece` the one of all the metal that holds it.
static const LefPin *owner_of(const AbstractGrowth *growth, const Rect *added,
                              const int32_t *groups, int32_t group, int32_t piece) {
    const LefMacro *macro = growth->abstract->macro;
    const LefPin *touched = NULL, *wired = NULL;
    foreach (pin, macro->pins) {
        Rect *shapes = abstract_metal(growth->abstract, pin->shapes);
        touched = !touched && piece_touches(added, groups, group, shapes) ? pin : touched;
        wired = !wired && growth_reaches(growth, piece, shapes) ? pin : wired;
        arrfree(shapes);
    }
    Rect *obstructions = abstract_metal(growth->abstract, macro->obstructions);
    bool is_obstruction = piece_touches(added, groups, group, obstructions);
    arrfree(obstructions);
    return touched || is_obstruction ? touched : wired;
}

AbstractGrowth growth_between(const Abstract *abstract, const Rect *before, const Rect *after) {
    AbstractGrowth growth = {abstract, rects_copy(before)};
    Rect *added = NULL;
    foreach (rect, after)
        if (!cover_holds(before, *rect)) {
            arrput(added, *rect);
            arrput(growth.metal, *rect);
        }
    if (!added)
        return growth;
    growth.pieces = cover_pieces(growth.metal);
    int32_t *groups = cover_pieces(added);
    for (int32_t i = 0; i < LENGTH(added); i++) {
        Addition addition = {added[i], growth.pieces[LENGTH(before) + i]};
        addition.pin = groups[i] < LENGTH(growth.additions)
                           ? growth.additions[groups[i]].pin
                           : owner_of(&growth, added, groups, i, addition.piece);
        arrput(growth.additions, addition);
    }
    arrfree(groups);
    arrfree(added);
    return growth;
}

AbstractGrowth growth_replacing(const Abstract *abstract, const Rect *metal,
                                const PinLabel *labels) {
    AbstractGrowth growth = {abstract, rects_copy(metal), cover_pieces(metal), .replaces = true};
    for (int32_t i = 0; i < LENGTH(metal); i++)
        arrput(growth.additions, ((Addition){metal[i], growth.pieces[i]}));
    foreach (label, labels) {
        int32_t pin = names_find(&abstract->macro->pin_names, word_of(label->name));
        for (int32_t i = 0; i < LENGTH(metal) && pin != NOT_FOUND; i++)
            if (rects_touch(metal[i], rect_between(label->at, label->at)))
                foreach (addition, growth.additions)
                    if (addition->piece == growth.pieces[i])
                        addition->pin = &abstract->macro->pins[pin];
    }
    return growth;
}

void growth_free(AbstractGrowth *growth) {
    arrfree(growth->metal);
    arrfree(growth->pieces);
    arrfree(growth->additions);
}

PinGain growth_of_pin(const AbstractGrowth *growth, const LefPin *pin) {
    Rect *rects = abstract_metal(growth->abstract, pin->shapes);
    double area = cover_area(rects), perimeter = cover_perimeter(rects);
    if (growth->replaces)
        CLEAR(rects);
    foreach (addition, growth->additions)
        if (addition->pin == pin)
            arrput(rects, addition->rect);
    PinGain gain = {(cover_area(rects) - area) / PM_PER_UM / PM_PER_UM,
                    perimeter > 0 ? cover_perimeter(rects) / perimeter : 1};
    arrfree(rects);
    return gain;
}
