// Puts the FEOL into an order that depends on nothing in the BEOL.
#include "split/cut/cut.h"

#include <math.h>
#include <string.h>

#include "split/cut/cut_parts.h"
#include "split/design/canonical.h"
#include "split/design/numbering.h"

enum { FRAGMENTS_A_TILE = 10000, MOST_UNTILED = 20 * FRAGMENTS_A_TILE };

typedef struct {
    const Design *whole;
    const CutParts *parts;
    Design *design;
    int32_t *via_kinds; // for each of the whole design's
} Renumbering;

static const char *keep_text(Design *design, const char *text) {
    return *text ? arena_copy(&design->arena, text) : "";
}

static void copy_library(const Design *whole, Design *design) {
    foreach (given, whole->layers) {
        RoutingLayer layer = *given;
        layer.name = keep_text(design, layer.name);
        layer.cut_name = keep_text(design, layer.cut_name);
        arrput(design->layers, layer);
    }
    foreach (given, whole->masters) {
        Master master = *given;
        master.name = keep_text(design, master.name);
        master.state = keep_text(design, master.state);
        master.inverse_state = keep_text(design, master.inverse_state);
        arrput(design->masters, master);
    }
    foreach (given, whole->terminals) {
        Terminal terminal = *given;
        terminal.name = keep_text(design, terminal.name);
        terminal.function = keep_text(design, terminal.function);
        terminal.three_state = keep_text(design, terminal.three_state);
        terminal.shapes = copy_patches(&design->patches, whole->patches, terminal.shapes);
        arrput(design->terminals, terminal);
    }
    foreach (given, whole->supply_pins) {
        SupplyPin pin = *given;
        pin.shapes = copy_patches(&design->patches, whole->patches, pin.shapes);
        arrput(design->supply_pins, pin);
    }
    foreach (given, whole->cells) {
        Instance cell = *given;
        cell.name = keep_text(design, cell.name);
        arrput(design->cells, cell);
    }
}

// Only the kinds that FEOL vias use, since the others would tell of the layers above.
static void copy_via_kinds(Renumbering *renumbering) {
    const Design *whole = renumbering->whole;
    Design *design = renumbering->design;
    int32_t *kinds = renumbering->via_kinds = NEW(int32_t, arrlenu(whole->via_kinds));
    foreach (via, renumbering->parts->design.vias)
        kinds[via->kind] = true;
    foreach (via, renumbering->parts->design.supply_vias)
        kinds[via->kind] = true;
    for (int32_t i = 0; i < LENGTH(whole->via_kinds); i++) {
        kinds[i] = kinds[i] ? LENGTH(design->via_kinds) : NONE;
        if (kinds[i] == NONE)
            continue;
        ViaKind kind = {copy_patches(&design->patches, whole->patches, whole->via_kinds[i].shapes)};
        arrput(design->via_kinds, kind);
    }
}

static Span copy_vias(const Renumbering *renumbering, Via **to, const Via *from, Span span) {
    int32_t first = LENGTH(*to);
    foreach (via, from, span)
        arrput(*to, ((Via){via->at, via->layer, renumbering->via_kinds[via->kind]}));
    return SPAN_SINCE(*to, first);
}

static const Rank EMPTY_RANK = {{INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN}};

static void rank_rect(Rank *rank, Rect rect, int32_t detail) {
    rank->hull = rect_hull(rank->hull, rect);
    rank->digest = digest_rect(rank->digest + (uint32_t)detail, rect);
}

static void rank_patches(Rank *rank, const Patch *patches, Span span) {
    foreach (patch, patches, span)
        rank_rect(rank, patch->rect, patch->layer);
}

static Rank rank_fragment(const Renumbering *renumbering, int32_t index) {
    const Design *parts = &renumbering->parts->design;
    const Fragment *fragment = &parts->fragments[index];
    Rank rank = {EMPTY_RANK.hull, .index = index};
    foreach (pin, parts->pins, fragment->pins) {
        rank_rect(&rank, pin->box, 2 * pin->drives + pin->is_inout);
        rank.digest = digest_rect(rank.digest, (Rect){pin->cell, pin->terminal});
        rank_patches(&rank, renumbering->whole->patches, pin->shapes);
    }
    foreach (wire, parts->wires, fragment->wires)
        rank_rect(&rank, wire_metal(wire), wire->layer);
    foreach (via, parts->vias, fragment->vias)
        rank_rect(&rank, rect_at(via->at), renumbering->via_kinds[via->kind]);
    foreach (pin, parts->virtual_pins, fragment->virtual_pins)
        rank_rect(&rank, pin->pad, pin->is_port);
    rank_patches(&rank, parts->patches, fragment->patches);
    return rank;
}

static int32_t part_of(int64_t at, int64_t low, int64_t high, int32_t parts) {
    return (int32_t)MIN(MAX((at - low) * parts / MAX(high - low, 1), 0), parts - 1);
}

// A large design is numbered tile by tile, so that every later stage finds a fragment's neighbours
// in the cache.
static void assign_tiles(Rank *ranks, Rect die) {
    int32_t side = (int32_t)sqrt((double)LENGTH(ranks) / FRAGMENTS_A_TILE);
    for (int32_t i = 0; LENGTH(ranks) > MOST_UNTILED && i < LENGTH(ranks); i++)
        ranks[i].tile = side * part_of(ranks[i].hull.y0, die.y0, die.y1, side) +
                        part_of(ranks[i].hull.x0, die.x0, die.x1, side);
}

// A port that is a mere point takes its layer from the wire that reaches it, which may be in the
// BEOL.
static Span copy_port_shapes(Design *design, const Patch *from, Span span) {
    span = copy_patches(&design->patches, from, span);
    foreach (patch, design->patches, span)
        if (patch->rect.x0 == patch->rect.x1 && patch->rect.y0 == patch->rect.y1)
            patch->layer = (uint8_t)MIN(patch->layer, design->split + 1);
    return canonical_patches(design->patches, span.first);
}

static void copy_fragment(const Renumbering *renumbering, const Fragment *given) {
    const Design *parts = &renumbering->parts->design;
    Design *design = renumbering->design;
    Fragment fragment = *given;
    fragment.pins.first = LENGTH(design->pins);
    fragment.wires.first = LENGTH(design->wires);
    fragment.virtual_pins.first = LENGTH(design->virtual_pins);
    foreach (from, parts->pins, given->pins) {
        Pin pin = *from;
        pin.port_name = keep_text(design, pin.port_name);
        pin.fragment = LENGTH(design->fragments);
        if (pin.cell == NONE)
            pin.shapes = copy_port_shapes(design, renumbering->whole->patches, pin.shapes);
        arrput(design->pins, pin);
    }
    foreach (wire, parts->wires, given->wires)
        arrput(design->wires, *wire);
    foreach (pin, parts->virtual_pins, given->virtual_pins)
        arrput(design->virtual_pins,
               ((VirtualPin){pin->at, pin->pad, LENGTH(design->fragments), pin->is_port}));
    fragment.vias = copy_vias(renumbering, &design->vias, parts->vias, given->vias);
    fragment.patches = copy_patches(&design->patches, parts->patches, given->patches);
    arrput(design->fragments, fragment);
}

static int compare_tie_keys(const void *a, const void *b) {
    return COMPARE(((const TieKey *)a)->fragment, ((const TieKey *)b)->fragment);
}

static AnswerKey renumber_key(const Renumbering *renumbering, const Rank *ranks) {
    const CutParts *parts = renumbering->parts;
    AnswerKey key = {0};
    memcpy(key.unscored, parts->key.unscored, sizeof key.unscored);
    arrsetcap(key.fragments, arrlenu(ranks) + 1); // not NULL even if there is no fragment
    int32_t *places = NEW(int32_t, arrlenu(ranks));
    Numbering nets = numbering_new(LENGTH(renumbering->whole->fragments) + 2); // and both supplies
    Numbering pieces = numbering_new(parts->piece_count);
    foreach (rank, ranks)
        places[rank->index] = (int32_t)(rank - ranks);
    foreach (rank, ranks) {
        FragmentKey old = parts->key.fragments[rank->index];
        arrput(key.fragments, ((FragmentKey){number_of(&nets, old.net),
                                             old.source == NONE ? NONE : places[old.source]}));
        foreach (pin, parts->key.virtual_pins, parts->design.fragments[rank->index].virtual_pins)
            arrput(key.virtual_pins, (VirtualPinKey){number_of(&pieces, pin->piece)});
    }
    foreach (tie, parts->key.ties)
        arrput(key.ties, ((TieKey){places[tie->fragment], tie->is_ground}));
    SORT(key.ties, compare_tie_keys);
    free(places);
    numbering_free(&nets);
    numbering_free(&pieces);
    return key;
}

static void copy_supply(const Renumbering *renumbering, Supply supply) {
    const Design *parts = &renumbering->parts->design;
    Design *design = renumbering->design;
    supply.name = keep_text(design, supply.name);
    supply.port_name = keep_text(design, supply.port_name);
    supply.port_shapes = copy_port_shapes(design, parts->patches, supply.port_shapes);
    supply.patches = copy_patches(&design->patches, parts->patches, supply.patches);
    supply.vias = copy_vias(renumbering, &design->supply_vias, parts->supply_vias, supply.vias);
    arrput(design->supplies, supply);
}

static Rank rank_supply(const Renumbering *renumbering, int32_t index) {
    const Design *parts = &renumbering->parts->design;
    const Supply *supply = &parts->supplies[index];
    Rank rank = {EMPTY_RANK.hull, supply->is_ground, index};
    rank_patches(&rank, parts->patches, supply->port_shapes);
    rank_patches(&rank, parts->patches, supply->patches);
    foreach (via, parts->supply_vias, supply->vias)
        rank_rect(&rank, rect_at(via->at), renumbering->via_kinds[via->kind]);
    return rank;
}

static int compare_ties(const void *a, const void *b) {
    const Tie *first = a, *second = b;
    int order = COMPARE(first->cell, second->cell);
    return order ? order : COMPARE(first->terminal, second->terminal);
}

// A supply of which nothing is kept is left out.
static void copy_supplies(const Renumbering *renumbering) {
    const Design *parts = &renumbering->parts->design;
    Design *design = renumbering->design;
    Rank *ranks = NULL;
    for (int32_t i = 0; i < LENGTH(parts->supplies); i++)
        arrput(ranks, rank_supply(renumbering, i));
    APPEND_ALL(design->ties, parts->ties);
    SORT(design->ties, compare_ties);
    foreach (tie, design->ties)
        rank_rect(&ranks[tie->supply], design->cells[tie->cell].box, tie->terminal);
    SORT(ranks, compare_ranks);
    int32_t *places = NEW(int32_t, arrlenu(ranks));
    foreach (rank, ranks) {
        if (rect_order(rank->hull, EMPTY_RANK.hull) == 0)
            continue;
        places[rank->index] = LENGTH(design->supplies);
        copy_supply(renumbering, parts->supplies[rank->index]);
    }
    foreach (tie, design->ties)
        tie->supply = places[tie->supply];
    free(places);
    arrfree(ranks);
}

void design_cut(const Design *whole, const bool *lacks_pins, int32_t split, Design *design,
                AnswerKey *key) {
    *design = (Design){.units = whole->units,
                       .file_units = whole->file_units,
                       .lef_units = whole->lef_units,
                       .is_estimate = whole->is_estimate,
                       .die = whole->die,
                       .split = split};
    design->name = keep_text(design, whole->name);
    design->fingerprint = keep_text(design, whole->fingerprint);
    CutParts parts = cut_nets(whole, lacks_pins, split);
    cut_supply_nets(whole, split, &parts);
    Renumbering renumbering = {whole, &parts, design};
    design_reserve(design, &parts.design);
    copy_library(whole, design);
    copy_via_kinds(&renumbering);
    Rank *ranks = NULL;
    for (int32_t i = 0; i < LENGTH(parts.design.fragments); i++)
        arrput(ranks, rank_fragment(&renumbering, i));
    assign_tiles(ranks, design->die);
    SORT(ranks, compare_ranks);
    foreach (rank, ranks)
        copy_fragment(&renumbering, &parts.design.fragments[rank->index]);
    copy_supplies(&renumbering);
    *key = renumber_key(&renumbering, ranks);
    arrfree(ranks);
    free(renumbering.via_kinds);
    design_free(&parts.design);
    answer_key_free(&parts.key);
}

// The pins and vias of the new supply net are added to `whole`'s lists.
static void add_supply_net(Design *whole, const Supply *supply, const Pin *tied) {
    int32_t pins = LENGTH(whole->pins), vias = LENGTH(whole->vias);
    APPEND_ALL(whole->pins, tied);
    if (*supply->port_name)
        arrput(whole->pins, ((Pin){supply->port_name, NONE, NONE, .is_inout = true,
                                   .shapes = supply->port_shapes}));
    foreach (via, whole->supply_vias, supply->vias)
        arrput(whole->vias, *via);
    Fragment items = {.pins = SPAN_SINCE(whole->pins, pins),
                      .vias = SPAN_SINCE(whole->vias, vias),
                      .patches = supply->patches};
    arrput(whole->supply_nets, ((SupplyNet){supply->name, supply->is_ground, items}));
}

void design_cut_again(const Design *given, int32_t split, Design *design, AnswerKey *key) {
    Design whole = *given;
    whole.pins = NULL;
    whole.vias = NULL;
    APPEND_ALL(whole.pins, given->pins);
    APPEND_ALL(whole.vias, given->vias);
    Pin **tied = NEW(Pin *, arrlenu(given->supplies));
    foreach (tie, given->ties)
        arrput(tied[tie->supply], cell_pin(given, tie->cell, tie->terminal));
    for (int32_t i = 0; i < LENGTH(given->supplies); i++) {
        add_supply_net(&whole, &given->supplies[i], tied[i]);
        arrfree(tied[i]);
    }
    design_cut(&whole, NULL, split, design, key);
    free(tied);
    arrfree(whole.pins);
    arrfree(whole.vias);
    arrfree(whole.supply_nets);
}
