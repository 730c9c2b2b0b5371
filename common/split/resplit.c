#include "split/resplit.h"

#include "split/cut.h"

void design_split_lower(const Design *design, Design *lower, AnswerKey *key) {
    if (design->split == 0)
        fail("design '%s' is split at its first layer, so it cannot be split lower", design->name);
    design_cut(design, NULL, design->split - 1, lower, key);
    lower->fingerprint = resplit_fingerprint(design, design->split, &lower->arena);
}

const char *resplit_fingerprint(const Design *design, int32_t layer, Arena *arena) {
    return arena_format(arena, "%s-%d", design->fingerprint, layer + 1);
}
