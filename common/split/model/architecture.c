#include "split/model/architecture.h"

#include <string.h>

const char *const SPLIT_LOSS_NAMES[] = {"softmax", "two-class", NULL};

const Architecture *architecture_named(const char *name) {
    const Architecture *const all[] = {&SPLIT_CONTEXT, &SPLIT_VEC, &SPLIT_VECIMG};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (strcmp(all[i]->name, name) == 0)
            return all[i];
    return NULL;
}

const Architecture *architecture_of(const Model *model) {
    const Architecture *architecture = architecture_named(model->architecture);
    if (!architecture)
        fail("%s: this is a '%s' model, which cannot score the pairs of a split layout; "
             "give one trained on frag2feat's output",
             model->source, model->architecture);
    for (const Model *other = model->next; other; other = other->next)
        if (strcmp(other->architecture, model->architecture) != 0)
            fail("%s: a %s model follows a %s one; join only models of one architecture",
                 model->source, other->architecture, model->architecture);
    return architecture;
}
