#include "split/model/network_settings.h"

#include <string.h>

#include "base/array.h"

#define NODE_FEEDBACK "incoming outgoing strongest anchored net_size undecided clash tension"
#define FIRST_LINK_FEEDBACK                                                                   \
    "probability reverse rivals best_rival share own_use target_use target_anchored "         \
    "target_size agreement votes clash loop common affinity drift query_pull_x query_pull_y " \
    "target_pull_x target_pull_y"

static const struct {
    const char *property, *best, *first_release;
} SETTINGS[] = {
    {"width", "48", "32"},
    {"rounds", "6", "4"},
    {"weakest_link", "0.004", "0"},
    {NODE_FEEDBACK_PROPERTY, NODE_FEEDBACK, NODE_FEEDBACK},
    {LINK_FEEDBACK_PROPERTY,
     FIRST_LINK_FEEDBACK " to_root_x to_root_y root_distance parallel alike", FIRST_LINK_FEEDBACK},
};

static void add_words(Model *model, const char *property, const char *words) {
    char *rest = arena_format(&model->arena, "%s", words);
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

NetworkSettings network_settings(Model *model) {
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++)
        if (LENGTH(model_values(model, SETTINGS[i].property)) == 0)
            add_words(model, SETTINGS[i].property,
                      model->source ? SETTINGS[i].first_release : SETTINGS[i].best);
    return (NetworkSettings){.width = (int32_t)number(model, "width", 1, 1024),
                             .rounds = (int32_t)number(model, "rounds", 1, 64),
                             .weakest_link = (float)number(model, "weakest_link", 0, 1)};
}
