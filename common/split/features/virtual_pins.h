// The geometry of each virtual pin: where it is, and what FEOL wiring leads up to it.
//
// Positions are turned so that every technology and split layer looks alike: x runs across the
// tracks of the first BEOL layer, and y along them.
#ifndef FABVEIL_SPLIT_FEATURES_VIRTUAL_PINS_H
#define FABVEIL_SPLIT_FEATURES_VIRTUAL_PINS_H

#include "geom/point_tree.h"
#include "split/design/design.h"

typedef struct {
    Point at;
    int32_t fragment;
    uint8_t kind;     // its fragment's
    bool is_settled;  // a first pass is sure of its wire, so searches leave it out
    int32_t driver;   // its fragment's driving pin, or NONE
    int32_t pin;      // its fragment's nearest pin, or NONE
    int32_t cell;     // that pin's, or NONE
    Point pin_at;     // the centre of that pin, else `at`
    Point centre;     // of its fragment's pins and virtual pins
    Rect extent;      // of the same
    Point last_wire;  // from the far end of the split-layer wire that ends here; else zero
    Point lower_wire; // likewise for the layer below, if a via is stacked here
} VirtualPinGeometry;

typedef struct {
    const Design *design;
    bool turned;               // x and y are exchanged
    int32_t pitch;             // of the first BEOL layer
    VirtualPinGeometry *items; // one for each virtual pin
    int32_t count;
} VirtualPins;

VirtualPins virtual_pins_new(const Design *design);
void virtual_pins_free(VirtualPins *vpins);

// Whether the first BEOL layer runs horizontally, so that positions are turned.
bool design_is_turned(const Design *design);
Point turned_point(bool turned, Point point);
Rect turned_rect(bool turned, Rect rect);

// Its fragment's nearest pin, or another if that is the driver; NONE if the fragment has no sink.
int32_t virtual_pin_sink(const Design *design, const VirtualPinGeometry *vpin);

// The unsettled virtual pins of source fragments, or of all others, grouped by fragment: an stb_ds
// array.
Site *virtual_pin_sites(const VirtualPins *vpins, bool sources);

// The paper's direction rule: a virtual pin prefers the half-plane away from its last wire.
static inline bool virtual_pin_prefers(const VirtualPinGeometry *vpin,
                                       const VirtualPinGeometry *other) {
    return (vpin->last_wire.x * ((int64_t)other->at.x - vpin->at.x) >= 0) &
           (vpin->last_wire.y * ((int64_t)other->at.y - vpin->at.y) >= 0);
}

#endif
