// Sorts nets' items into the pieces that touch below the split, and makes fragments of those.
#ifndef FABVEIL_SPLIT_CUT_CUTTER_H
#define FABVEIL_SPLIT_CUT_CUTTER_H

#include "geom/touching.h"
#include "split/cut/cut_parts.h"

typedef enum {
    ITEM_PIN,
    ITEM_WIRE,
    ITEM_VIA,
    ITEM_PATCH,
    ITEM_BRIDGE,
    ITEM_VIRTUAL_PIN,
    ITEM_SUPPLY_PIN
} ItemType;

// Item i owns its FEOL shapes as number 2i, and its BEOL ones as 2i + 1.
typedef struct {
    ItemType type;
    int32_t index;
    bool in_feol, in_beol; // in part, at least
    Rect pad, above;       // the hulls of its shapes on and above the split layer
    bool has_pad;
    int32_t next; // the next item of its piece, or NONE
} Item;

typedef struct {
    VirtualPin pin;
    int32_t piece;
} Crossing;

typedef struct {
    const Design *whole;
    int32_t split;
    CutParts *parts;
    // Of the present net or nets:
    Item *items;
    OwnedRect *rects;
    int32_t *parents;
    Crossing *crossings;
} Cutter;

// Forgets all items.
void cutter_clear(Cutter *cutter);
void cutter_free(Cutter *cutter);

// Adds a net's items, its pins first.
void cutter_add_net(Cutter *cutter, const Fragment *net);
void cutter_add_supply_pin(Cutter *cutter, const Instance *cell, const SupplyPin *pin);

// Chains the items of each set of `parents`, from its lowest item on.
void cutter_chain(Cutter *cutter);

static inline bool cutter_starts_piece(const Cutter *cutter, int32_t item) {
    return cutter->items[item].in_feol && cutter->parents[2 * item] == 2 * item;
}

// Adds to the parts, as a fragment, the piece that starts at an item.
void cutter_keep_fragment(Cutter *cutter, int32_t first_item);

#endif
