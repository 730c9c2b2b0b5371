#include "split/model/feature_selection.h"

#include <string.h>

#include "split/features/pair_features.h"
#include "split/features/pin_features.h"
#include "split/model/inputs.h"

// The features of pairs, or those of virtual pins.
typedef struct {
    const char *property;
    const char **offered;      // by the stream; an stb_ds array
    const char *const *known;  // to frag2feat; this list and the next two end with NULL
    const char *const *usual;  // for the model's architecture
    const char *const *layers; // the weights that have a row for each
} FeatureKind;

typedef struct {
    FeatureKind pair, pin;
} FeatureKinds;

static FeatureKinds kinds_of(const Model *model, const Features *features) {
    const Architecture *architecture = architecture_of(model);
    return (FeatureKinds){{PAIR_FEATURES_PROPERTY, features->pair_names, PAIR_FEATURE_NAMES,
                           architecture->pair_features, architecture->pair_weights},
                          {PIN_FEATURES_PROPERTY, features->pin_names, PIN_FEATURE_NAMES,
                           architecture->pin_features, architecture->pin_weights}};
}

static bool is_among(const char *const *names, const char *name) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

static const char *first_unread(const Model *model, const FeatureKind *kind) {
    foreach (name, kind->offered)
        if (!is_among(kind->known, *name) && !model_has_value(model, kind->property, *name))
            return *name;
    return NULL;
}

static void select_if_offered(Model *model, const FeatureKind *kind, const char *name) {
    if (feature_column(kind->offered, name) != NONE &&
        !model_has_value(model, kind->property, name))
        model_add_value(model, kind->property, name);
}

static void select_usual(Model *model, const FeatureKind *kind) {
    for (const char *const *name = kind->usual; *name; name++)
        select_if_offered(model, kind, *name);
    for (const char *name = NULL; (name = first_unread(model, kind));)
        model_add_value(model, kind->property, name);
}

static void select_wanted(Model *model, const FeatureKinds *kinds, const char *wanted) {
    char *rest = arena_copy(&model->arena, wanted);
    for (const char *name = NULL; (name = strtok_r(rest, ", ", &rest));) {
        if (feature_column(kinds->pair.offered, name) == NONE &&
            feature_column(kinds->pin.offered, name) == NONE)
            fail("the stream has no feature '%s'; frag2feat(1) lists them", name);
        select_if_offered(model, &kinds->pair, name);
        select_if_offered(model, &kinds->pin, name);
    }
}

void select_features(Model *model, const Features *features, const char *wanted) {
    FeatureKinds kinds = kinds_of(model, features);
    if (wanted) {
        select_wanted(model, &kinds, wanted);
    } else {
        select_usual(model, &kinds.pair);
        select_usual(model, &kinds.pin);
    }
    if (!model_values(model, PAIR_FEATURES_PROPERTY))
        fail("no feature of pairs is left to learn from; give at least one");
}

static void select_added(Model *model, const FeatureKind *kind) {
    for (const char *name = NULL; (name = first_unread(model, kind));) {
        int32_t row = LENGTH(model_values(model, kind->property));
        for (const char *const *layer = kind->layers; *layer; layer++)
            model_insert_row(model, *layer, row);
        inputs_add_feature(model, kind->property, name);
    }
}

void select_added_features(Model *model, const Features *features) {
    FeatureKinds kinds = kinds_of(model, features);
    select_added(model, &kinds.pair);
    select_added(model, &kinds.pin);
}

const char *unread_added_feature(const Model *model, const Features *features) {
    FeatureKinds kinds = kinds_of(model, features);
    const char *name = first_unread(model, &kinds.pair);
    return name ? name : first_unread(model, &kinds.pin);
}

bool lacks_known_features(const Model *model, const Features *features) {
    const char **names = model_values(model, PAIR_FEATURES_PROPERTY);
    foreach (name, names)
        if (is_among(PAIR_FEATURE_NAMES, *name) &&
            feature_column(features->pair_names, *name) == NONE)
            return true;
    return false;
}
