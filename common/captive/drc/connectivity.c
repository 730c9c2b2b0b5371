#include "captive/drc/connectivity.h"

#include <string.h>

#include "base/array.h"
#include "geom/cover.h"
#include "geom/touching.h"

// Takes over `rects`.
static void add_conductors(Terminals *terminals, Rect *rects) {
    int32_t first = LENGTH(terminals->rects), *pieces = cover_pieces(rects);
    for (int32_t i = 0; i < LENGTH(rects); i++) {
        arrput(terminals->rects, rects[i]);
        arrput(terminals->pieces, first + pieces[i]);
    }
    arrfree(pieces);
    arrfree(rects);
}

static void add_labels(Terminals *terminals, const PinLabel *labels) {
    terminals->first_label = LENGTH(terminals->rects);
    foreach (label, labels) {
        int32_t first = 0;
        while (strcmp(labels[first].name, label->name) != 0)
            first++;
        arrput(terminals->rects, rect_between(label->at, label->at));
        arrput(terminals->pieces, terminals->first_label + first);
    }
}

Terminals terminals_of(const Rules *rules, const Cell *cell) {
    Rect *active = cell_rects(cell, rules->layer_of[ROLE_ACTIVE]);
    Rect *poly = cell_rects(cell, rules->layer_of[ROLE_POLY]);
    Rect *contacts = cell_rects(cell, rules->layer_of[ROLE_CONTACT]);
    Rect *diffusion = NULL, *unknown = NULL;
    foreach (rect, active)
        cover_subtract(*rect, poly, &diffusion);
    // A contact on a layer that the rules do not name, such as a well tap, must stay.
    foreach (contact, contacts)
        if (!cover_touches(active, *contact) && !cover_touches(poly, *contact))
            arrput(unknown, *contact);
    Terminals terminals = {0};
    add_conductors(&terminals, diffusion);
    terminals.first_poly = LENGTH(terminals.rects);
    add_conductors(&terminals, poly);
    add_conductors(&terminals, unknown);
    terminals.below = LENGTH(terminals.rects);
    add_conductors(&terminals, cell_rects(cell, rules->layer_of[ROLE_VIA]));
    add_labels(&terminals, cell->labels);
    arrfree(active);
    arrfree(contacts);
    return terminals;
}

void terminals_free(Terminals *terminals) {
    arrfree(terminals->rects);
    arrfree(terminals->pieces);
}

int32_t terminal_under(const Terminals *terminals, Rect contact) {
    for (int32_t i = 0; i < terminals->below; i++)
        if (rects_overlap(terminals->rects[i], contact))
            return terminals->pieces[i];
    return -1;
}

// What touches within one of these is joined. Poly abuts diffusion, and so they are kept apart.
typedef enum { AT_DIFFUSION, AT_POLY, AT_METAL, ABOVE_METAL } Interface;

int32_t *connectivity_find(const Terminals *terminals, const Rect *metal, const Rect *contacts) {
    int32_t first_metal = LENGTH(terminals->rects), first_contact = first_metal + LENGTH(metal);
    int32_t *nets = NULL;
    for (int32_t node = 0; node < first_contact + LENGTH(contacts); node++)
        arrput(nets, node < first_metal ? terminals->pieces[node] : node);
    OwnedRect *rects = NULL;
    for (int32_t i = 0; i < first_metal; i++) {
        Interface lower = i < terminals->first_poly ? AT_DIFFUSION : AT_POLY;
        arrput(rects,
               ((OwnedRect){terminals->rects[i], i < terminals->below ? lower : ABOVE_METAL, i}));
    }
    for (int32_t i = 0; i < LENGTH(metal); i++)
        for (Interface at = AT_METAL; at <= ABOVE_METAL; at++)
            arrput(rects, ((OwnedRect){metal[i], at, first_metal + i}));
    for (int32_t i = 0; i < LENGTH(contacts); i++)
        for (Interface at = AT_DIFFUSION; at <= AT_METAL; at++)
            arrput(rects, ((OwnedRect){contacts[i], at, first_contact + i}));
    join_touching(rects, LENGTH(rects), nets);
    arrfree(rects);
    for (int32_t node = 0; node < LENGTH(nets); node++)
        nets[node] = set_of(nets, node);
    return nets;
}
