// Growing: screens the moves on one view and the best of them on a few more, then offers those to
// the whole ensemble in turn. New metal makes room for more, which the next round finds.
#include "base/array.h"
#include "captive/harden/search_round.h"

enum { SCREENED = 500, SHORTLISTED = 80, EXTRA_VIEWS = 2, OFFERED = 30 };
static const double LEAST_GAIN = 0.0007, LEAST_SHARE = 0.3; // of the round's best gain

// A view, chosen by its share of the loss.
static View *draw_view(Search *search) {
    View *chosen = search->ensemble.views;
    double total = 0;
    foreach (view, search->ensemble.views) {
        double loss = search_loss(search, view->logits);
        total += loss;
        chosen = random_uniform(&search->random) * total < loss ? view : chosen;
    }
    return chosen;
}

static Trial *shortlist(Search *search, const Move *moves) {
    View *view = draw_view(search);
    Trial *trials = trials_new(search, view, moves, SCREENED);
    foreach (trial, trials)
        trial->gain = search_gain(search, view, trial->logits);
    trials_sort(trials);
    while (LENGTH(trials) > SHORTLISTED)
        free(arrpop(trials).logits);
    for (int extra = 0; extra < EXTRA_VIEWS; extra++) {
        view = draw_view(search);
        foreach (trial, trials)
            trial->gain +=
                search_gain(search, view, ensemble_try(&search->ensemble, view, trial->move));
    }
    trials_sort(trials);
    return trials;
}

// Room is scarce and no move is taken back, so one that gains far less than the best must wait.
void grow_round(Search *search, const Move *moves) {
    Trial *trials = shortlist(search, moves);
    double best = 0;
    int offered = 0;
    foreach (trial, trials) {
        if (offered == OFFERED || search_has_fooled(search))
            break;
        if (!search_state_allows(&search->state, trial->move))
            continue;
        offered++;
        double gain = search_try(search, trial->move);
        best = MAX(best, gain);
        if (gain > MAX(LEAST_GAIN, LEAST_SHARE * best))
            search_keep(search, trial->move);
    }
    trials_free(trials);
}
