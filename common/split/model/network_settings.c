#include "split/model/network_settings.h"

#include <string.h>

#include "split/model/regularity.h"

#define NODE_FEEDBACK "incoming outgoing strongest anchored net_size undecided clash tension"
#define FIRST_LINK_FEEDBACK                                                                   \
    "probability reverse rivals best_rival share own_use target_use target_anchored "         \
    "target_size agreement votes clash loop common affinity drift query_pull_x query_pull_y " \
    "target_pull_x target_pull_y"

#define AS_WORD(name) " " #name
#define LINK_FEEDBACK \
    FIRST_LINK_FEEDBACK " to_root_x to_root_y root_distance parallel alike" LINK_REGULARITY(AS_WORD)

typedef enum { LARGE_NETWORK, SMALL_NETWORK, FIRST_RELEASE, PRESETS } Preset;

static const struct {
    const char *property, *values[PRESETS];
} SETTINGS[] = {
    {"width", {"32", "32", "32"}},
    {"rounds", {"6", "4", "4"}},
    {"weakest_link", {"0.004", "0", "0"}},
    {NODE_FEEDBACK_PROPERTY, {NODE_FEEDBACK, NODE_FEEDBACK, NODE_FEEDBACK}},
    {LINK_FEEDBACK_PROPERTY, {LINK_FEEDBACK, LINK_FEEDBACK, FIRST_LINK_FEEDBACK}},
};

static void add_words(Model *model, const char *property, const char *words) {
    char *rest = arena_copy(&model->arena, words);
    for (const char *word = NULL; (word = strtok_r(rest, " ", &rest));)
        model_add_value(model, property, word);
}

static double number(const Model *model, const char *property, double least, double most) {
    char *end = NULL;
    const char *text = model_values(model, property)[0];
    double value = strtod(text, &end);
    if (*end || !(value >= least && value <= most))
        fail("%s: the model's %s is '%s', not a number from %g to %g; train it again",
             model->source, property, text, least, most);
    return value;
}

static void add_missing(Model *model, Preset preset) {
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++)
        if (LENGTH(model_values(model, SETTINGS[i].property)) == 0)
            add_words(model, SETTINGS[i].property, SETTINGS[i].values[preset]);
}

void network_settings_choose(Model *model, bool has_little_data) {
    if (!model->source)
        add_missing(model, has_little_data ? SMALL_NETWORK : LARGE_NETWORK);
}

NetworkSettings network_settings(Model *model) {
    add_missing(model, FIRST_RELEASE);
    return (NetworkSettings){.width = (int32_t)number(model, "width", 1, 1024),
                             .rounds = (int32_t)number(model, "rounds", 1, 64),
                             .weakest_link = (float)number(model, "weakest_link", 0, 1)};
}
