// What is joined to what in a cell. Contacts join metal to diffusion and poly; labels of one name
// are joined; a via is a terminal of its own, as nothing is known of the layers above it.
#ifndef FABVEIL_CAPTIVE_DRC_CONNECTIVITY_H
#define FABVEIL_CAPTIVE_DRC_CONNECTIVITY_H

#include "captive/library/library.h"

// What edits do not change. The lists are stb_ds arrays.
typedef struct {
    Rect *rects;         // first those that contacts land on, then those that touch metal
    int32_t *pieces;     // for each, the first rect that is one conductor with it
    int32_t first_poly;  // diffusion comes before it
    int32_t below;       // how many contacts can land on
    int32_t first_label; // the cell's labels come last, in their order
} Terminals;

Terminals terminals_of(const Rules *rules, const Cell *cell);
void terminals_free(Terminals *terminals);

// The piece that the contact lands on, or -1.
int32_t terminal_under(const Terminals *terminals, Rect contact);

// A new stb_ds array with a net for each terminal, then each metal rect, then each contact. A net
// is the lowest of these indices that belongs to it.
int32_t *connectivity_find(const Terminals *terminals, const Rect *metal, const Rect *contacts);

#endif
