// Searches for changes to one image that make recognisers name the wrong gate.
#ifndef FABVEIL_CAPTIVE_HARDEN_SEARCH_H
#define FABVEIL_CAPTIVE_HARDEN_SEARCH_H

#include "captive/harden/ensemble.h"

typedef enum {
    METHOD_GROW,
    METHOD_JSMA,
    METHOD_DEEPFOOL,
    METHOD_SQUARE,
    METHOD_COMBINED,
    METHOD_RANDOM,
    METHOD_TWIN,
    METHODS
} Method;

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
    STOPS
} Stop;

extern const char *const STOP_TEXTS[STOPS];

typedef struct {
    Method method;
    Recogniser **models; // stb_ds array; all have the same classes
    EditBudget budget;
    bool unconstrained; // change pixels without regard to the rules
    bool upright;       // leave the mirrored orientations out
    int samples;
    int queries;   // for one image and model
    double margin; // the lead that a wrong class needs, as a share of the model's usual lead
} SearchSettings;

typedef struct {
    Image image;
    int32_t moves;
    int64_t queries;
    Stop stop;
} Finding;

// For the methods that ask models, which know the image's class. Variants start out toward
// different wrong classes. Safe on any thread.
Finding search_image(const SearchSettings *settings, const Image *image, Random random);

// Makes moves at random until this many pixels have changed.
Finding search_at_random(const SearchSettings *settings, const Image *image, int64_t pixels,
                         Random random);

#endif
