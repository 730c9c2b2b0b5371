// The search methods, and what the user asks of one.
#ifndef FABVEIL_CAPTIVE_HARDEN_SEARCH_SETTINGS_H
#define FABVEIL_CAPTIVE_HARDEN_SEARCH_SETTINGS_H

#include "captive/edit/editor.h"
#include "captive/recognise/recogniser.h"

typedef enum {
    METHOD_GROW,
    METHOD_JSMA,
    METHOD_DEEPFOOL,
    METHOD_SQUARE,
    METHOD_COMBINED,
    METHOD_RANDOM,
    METHOD_TWIN,
    METHOD_REDRAW,
    METHODS
} Method;

typedef struct {
    Method method;
    Recogniser **models; // stb_ds array; all have the same classes
    EditBudget budget;
    bool unconstrained; // change pixels without regard to the rules
    bool upright;       // leave the mirrored orientations out
    bool only_adds;     // grow never redraws the metal that belongs to no pin
    int samples;
    int queries;   // for one image and model
    double margin; // by which a wrong class must win, as a share of the model's logit margin
} SearchSettings;

#endif
