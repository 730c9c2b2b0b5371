// Puts what is kept into an order that depends on nothing withheld.
#include "split/cut.h"

#include <string.h>

#include "split/canonical.h"
#include "split/cut_parts.h"
#include "split/numbering.h"

typedef struct {
    const Design *whole;
    const Draft *draft;
    Design *design;
    int32_t *via_kinds; // for each of the whole design's
} Arranger;

static const char *keep_text(Design *design, const char *text) {
    return *text ? arena_text(&design->arena, text, strlen(text)) : "";
}

static void copy_library(const Design *whole, Design *design) {
    foreach (given, whole->layers) {
        Layer layer = *given;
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
    foreach (given, whole->cells) {
        Cell cell = *given;
        cell.name = keep_text(design, cell.name);
        arrput(design->cells, cell);
    }
}

static bool is_kept_via(const Arranger *arranger, const Via *via) {
    const Design *whole = arranger->whole;
    return patches_top(whole->patches, whole->via_kinds[via->kind].shapes) <=
           arranger->design->split;
}

// Only the kinds that kept vias use, since the others would tell of the layers above.
static void copy_via_kinds(Arranger *arranger) {
    const Design *whole = arranger->whole;
    Design *design = arranger->design;
    int32_t *kinds = arranger->via_kinds = NEW(int32_t, arrlenu(whole->via_kinds));
    foreach (via, arranger->draft->design.vias)
        kinds[via->kind] = true;
    foreach (via, whole->supply_vias)
        kinds[via->kind] = is_kept_via(arranger, via);
    for (int32_t i = 0; i < LENGTH(whole->via_kinds); i++) {
        kinds[i] = kinds[i] ? LENGTH(design->via_kinds) : NONE;
        if (kinds[i] == NONE)
            continue;
        ViaKind kind = {copy_patches(&design->patches, whole->patches, whole->via_kinds[i].shapes)};
        arrput(design->via_kinds, kind);
    }
}

static Span copy_vias(const Arranger *arranger, Via **to, const Via *from, Span span) {
    int32_t first = LENGTH(*to);
    foreach (via, from, span)
        if (arranger->via_kinds[via->kind] != NONE)
            arrput(*to, ((Via){via->at, via->layer, arranger->via_kinds[via->kind]}));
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

static Rank rank_fragment(const Arranger *arranger, int32_t index) {
    const Design *draft = &arranger->draft->design;
    const Fragment *fragment = &draft->fragments[index];
    Rank rank = {EMPTY_RANK.hull, .index = index};
    foreach (pin, draft->pins, fragment->pins) {
        rank_rect(&rank, pin->box, 2 * pin->drives + pin->is_inout);
        rank.digest = digest_rect(rank.digest, (Rect){pin->cell, pin->terminal});
        rank_patches(&rank, arranger->whole->patches, pin->shapes);
    }
    foreach (wire, draft->wires, fragment->wires)
        rank_rect(&rank, wire_metal(wire), wire->layer);
    foreach (via, draft->vias, fragment->vias)
        rank_rect(&rank, rect_between(via->at, via->at), arranger->via_kinds[via->kind]);
    foreach (pin, draft->virtual_pins, fragment->virtual_pins)
        rank_rect(&rank, pin->pad, pin->is_port);
    rank_patches(&rank, draft->patches, fragment->patches);
    return rank;
}

static void copy_fragment(const Arranger *arranger, const Fragment *given) {
    const Design *draft = &arranger->draft->design;
    Design *design = arranger->design;
    Fragment fragment = *given;
    fragment.pins.first = LENGTH(design->pins);
    fragment.wires.first = LENGTH(design->wires);
    fragment.virtual_pins.first = LENGTH(design->virtual_pins);
    foreach (from, draft->pins, given->pins) {
        Pin pin = *from;
        pin.port_name = keep_text(design, pin.port_name);
        pin.fragment = LENGTH(design->fragments);
        if (pin.cell == NONE)
            pin.shapes = copy_patches(&design->patches, arranger->whole->patches, pin.shapes);
        arrput(design->pins, pin);
    }
    foreach (wire, draft->wires, given->wires)
        arrput(design->wires, *wire);
    foreach (pin, draft->virtual_pins, given->virtual_pins)
        arrput(design->virtual_pins,
               ((VirtualPin){pin->at, pin->pad, LENGTH(design->fragments), pin->is_port}));
    fragment.vias = copy_vias(arranger, &design->vias, draft->vias, given->vias);
    fragment.patches = copy_patches(&design->patches, draft->patches, given->patches);
    arrput(design->fragments, fragment);
}

static AnswerKey arrange_key(const Arranger *arranger, const Rank *ranks) {
    const Draft *draft = arranger->draft;
    AnswerKey key = {0};
    memcpy(key.unscored, draft->key.unscored, sizeof key.unscored);
    arrsetcap(key.fragments, arrlenu(ranks) + 1); // not NULL even if there is no fragment
    int32_t *places = NEW(int32_t, arrlenu(ranks));
    Numbering nets = numbering_new(LENGTH(arranger->whole->fragments));
    Numbering pieces = numbering_new(draft->piece_count);
    foreach (rank, ranks)
        places[rank->index] = (int32_t)(rank - ranks);
    foreach (rank, ranks) {
        FragmentKey old = draft->key.fragments[rank->index];
        arrput(key.fragments, ((FragmentKey){number_of(&nets, old.net),
                                             old.source == NONE ? NONE : places[old.source]}));
        foreach (pin, draft->key.virtual_pins, draft->design.fragments[rank->index].virtual_pins)
            arrput(key.virtual_pins, (VirtualPinKey){number_of(&pieces, pin->piece)});
    }
    free(places);
    numbering_free(&nets);
    numbering_free(&pieces);
    return key;
}

// Appends to `to`'s lists what is kept of one of the whole design's supplies.
static Supply copy_supply(const Arranger *arranger, Supply supply, Design *to) {
    const Design *from = arranger->whole;
    supply.port_shapes = copy_patches(&to->patches, from->patches, supply.port_shapes);
    int32_t first = LENGTH(to->patches);
    foreach (patch, from->patches, supply.patches)
        if (patch->layer <= arranger->design->split)
            arrput(to->patches, *patch);
    supply.patches = settle_patches(to->patches, first);
    supply.vias = copy_vias(arranger, &to->supply_vias, from->supply_vias, supply.vias);
    supply.vias = settle_vias(to->supply_vias, supply.vias.first);
    return supply;
}

static Rank rank_supply(const Arranger *arranger, int32_t index) {
    const Design *whole = arranger->whole;
    Design kept = {0};
    Supply supply = copy_supply(arranger, whole->supplies[index], &kept);
    Rank rank = {EMPTY_RANK.hull, supply.is_ground, index};
    rank_patches(&rank, kept.patches, SPAN_SINCE(kept.patches, 0));
    foreach (via, kept.supply_vias)
        rank_rect(&rank, rect_between(via->at, via->at), via->kind);
    design_free(&kept);
    return rank;
}

static int compare_ties(const void *a, const void *b) {
    const Tie *first = a, *second = b;
    int order = COMPARE(first->cell, second->cell);
    return order ? order : COMPARE(first->terminal, second->terminal);
}

// A supply of which nothing is kept is left out.
static void copy_supplies(const Arranger *arranger) {
    const Design *whole = arranger->whole;
    Design *design = arranger->design;
    Rank *ranks = NULL;
    for (int32_t i = 0; i < LENGTH(whole->supplies); i++)
        arrput(ranks, rank_supply(arranger, i));
    foreach (tie, whole->ties)
        arrput(design->ties, *tie);
    SORT(design->ties, compare_ties);
    foreach (tie, design->ties)
        rank_rect(&ranks[tie->supply], whole->cells[tie->cell].box, tie->terminal);
    SORT(ranks, compare_ranks);
    int32_t *places = NEW(int32_t, arrlenu(ranks));
    foreach (rank, ranks) {
        if (rect_order(rank->hull, EMPTY_RANK.hull) == 0)
            continue;
        Supply supply = copy_supply(arranger, whole->supplies[rank->index], design);
        supply.name = keep_text(design, supply.name);
        supply.port_name = keep_text(design, supply.port_name);
        places[rank->index] = LENGTH(design->supplies);
        arrput(design->supplies, supply);
    }
    foreach (tie, design->ties)
        tie->supply = places[tie->supply];
    free(places);
    arrfree(ranks);
}

void design_cut(const Design *whole, const bool *lacks_pins, int32_t split, Design *design,
                AnswerKey *key) {
    *design = (Design){
        .units = whole->units, .file_units = whole->file_units, .die = whole->die, .split = split};
    design->name = keep_text(design, whole->name);
    design->fingerprint = keep_text(design, whole->fingerprint);
    Draft draft = cut_nets(whole, lacks_pins, split);
    Arranger arranger = {whole, &draft, design};
    design_reserve(design, &draft.design);
    copy_library(whole, design);
    copy_via_kinds(&arranger);
    Rank *ranks = NULL;
    for (int32_t i = 0; i < LENGTH(draft.design.fragments); i++)
        arrput(ranks, rank_fragment(&arranger, i));
    SORT(ranks, compare_ranks);
    foreach (rank, ranks)
        copy_fragment(&arranger, &draft.design.fragments[rank->index]);
    copy_supplies(&arranger);
    *key = arrange_key(&arranger, ranks);
    arrfree(ranks);
    free(arranger.via_kinds);
    design_free(&draft.design);
    answer_key_free(&draft.key);
}
