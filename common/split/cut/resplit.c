#include "split/cut/resplit.h"

#include "split/cut/cut.h"

void design_split_lower(const Design *design, Design *lower, AnswerKey *key) {
    if (design->split == 0)
        fail("design '%s' is split at its first layer, so it cannot be split lower", design->name);
    design_cut_again(design, design->split - 1, lower, key);
    lower->fingerprint =
        arena_format(&lower->arena, "%s-%d", design->fingerprint, design->split + 1);
}
