// Features of one virtual pin, its fragment and its cell. frag2feat(1) explains each.
#ifndef FABVEIL_SPLIT_FEATURES_PIN_FEATURES_H
#define FABVEIL_SPLIT_FEATURES_PIN_FEATURES_H

#include "split/features/feature_context.h"

// clang-format off
#define PAPER_PIN_FEATURES(X)                                                                \
    X(sink_pins) X(port_above) X(has_port) X(wire_0) X(wire_1) X(wire_2) X(wire_lower)       \
    X(vias_0) X(vias_1) X(vias_lower)                                                        \
    X(lib_load) X(lib_max_load) X(lib_delay) X(lib_arrival)

#define PIN_FEATURES(X)                                                                      \
    PAPER_PIN_FEATURES(X)                                                                    \
    X(source) X(pinless) X(virtual_pins) X(extent_across) X(extent_along)                    \
    X(last_across) X(last_along) X(lower_wire) X(pin_across) X(pin_along) X(pin_drives)      \
    X(pad_across) X(pad_along) X(free_least) X(free_most) X(crowd_near) X(crowd_far)         \
    X(edge_across) X(edge_along) X(split_first) X(split_second) X(turned) X(row_height)      \
    X(cell_width) X(cell_inputs) X(cell_outputs) X(cell_cut) X(pin_width) X(pin_height)      \
    X(pin_offset) X(terminal_cut) X(terminal_fanout)                                         \
    X(lib_clock) X(lib_sequential) X(lib_input) X(lib_drive) X(lib_inverts) X(lib_ones)
// clang-format on

#define AS_MEMBER(name) float name;
#define AS_TEXT(name) #name,

typedef struct {
    PIN_FEATURES(AS_MEMBER)
} PinFeatures;

enum { PIN_FEATURE_COUNT = sizeof(PinFeatures) / sizeof(float) };
extern const char *const PIN_FEATURE_NAMES[PIN_FEATURE_COUNT + 1]; // ends with NULL

// Whether the feature comes from Liberty, and is NaN without it.
bool is_liberty_feature(const char *name);

// An stb_ds array with a row for each virtual pin.
float *pin_features(const FeatureContext *context);

#endif
