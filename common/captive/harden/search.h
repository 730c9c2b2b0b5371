// Searches for changes to one image that make recognisers name the wrong gate.
#ifndef FABVEIL_CAPTIVE_HARDEN_SEARCH_H
#define FABVEIL_CAPTIVE_HARDEN_SEARCH_H

#include "captive/harden/search_settings.h"
#include "captive/harden/twin.h"

extern const char *const METHOD_NAMES[METHODS + 1]; // ends with NULL

static inline bool method_asks_models(Method method) {
    return method != METHOD_RANDOM && method != METHOD_TWIN;
}

typedef enum {
    STOP_FOOLED,
    STOP_MISREAD,
    STOP_QUERIES,
    STOP_NO_GAIN,
    STOP_NO_MORE_ROOM,
    STOP_NO_ROOM,
    STOP_AREA,
    STOP_TWINNED,
    STOP_NO_TWIN,
    STOP_NO_CLASS,
    STOP_EDITED_BEFORE,
    STOP_NOT_PLACED,
    STOP_FROZEN,
    STOPS
} StopReason;

extern const char *const STOP_TEXTS[STOPS];

typedef struct {
    Image image;
    int32_t moves;
    int64_t queries;
    StopReason stop;
    bool missed;        // its goal; against models, they still name the gate in half of the samples
    int32_t instances;  // of the cell in the design, or 1 without a design
    int64_t pixels;     // changed
    bool drawer_failed; // so the cell was only grown
    int32_t thin_connections; // that a redrawing left with under half of their contacts
    const Twin *twin;         // NULL if it has none
} SearchResult;

// For the methods that ask models, which know the image's class. Variants start out toward
// different wrong classes. `effort`, from 1 up, multiplies the queries and the attempts. Safe on
// any thread.
SearchResult search_image(const SearchSettings *settings, const Image *image, double effort,
                          Random random);

// Makes moves at random until this many pixels have changed.
SearchResult search_at_random(const SearchSettings *settings, const Image *image, int64_t pixels,
                              Random random);

#endif
