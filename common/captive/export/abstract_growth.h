// The new metal of an edited cell, and the part of the cell's abstract that each rectangle joins.
#ifndef FABVEIL_CAPTIVE_EXPORT_ABSTRACT_GROWTH_H
#define FABVEIL_CAPTIVE_EXPORT_ABSTRACT_GROWTH_H

#include "captive/library/abstract.h"

// The lists are stb_ds arrays, in the cell's coordinates.
typedef struct {
    Rect rect;
    int32_t piece;     // of AbstractGrowth.metal
    const LefPin *pin; // NULL for an obstruction
    bool is_written;   // for the writer's use
} Addition;

typedef struct {
    const Abstract *abstract;
    Rect *metal;     // the unedited cell's, then the new
    int32_t *pieces; // of `metal`
    Addition *additions;
    bool replaces; // the additions are all the metal, and the abstract's own goes
} AbstractGrowth;

// What `after` has beyond `before`. It joins the pin whose shapes it touches; else the
// obstructions, if it touches one; else the pin that it is wired to, if there is one.
AbstractGrowth growth_between(const Abstract *abstract, const Rect *before, const Rect *after);

// The metal of a redrawn cell. A piece belongs to the pin whose label is on it.
AbstractGrowth growth_replacing(const Abstract *abstract, const Rect *metal,
                                const PinLabel *labels);
void growth_free(AbstractGrowth *growth);

// Whether any of `rects` touches this piece of the metal.
bool growth_reaches(const AbstractGrowth *growth, int32_t piece, const Rect *rects);

// By how many µm² a pin's metal grows, and by what factor its perimeter.
typedef struct {
    double area, perimeter_factor;
} PinGain;

PinGain growth_of_pin(const AbstractGrowth *growth, const LefPin *pin);

#endif
