// The three attacks of the CAPTIVE paper. A pixel cannot change by a little, and a lone pixel
// cannot be made, so their features are whole moves, and their derivatives the exact differences
// that the moves make.
#include <math.h>

#include "base/array.h"
#include "captive/harden/search_round.h"

enum { JACOBIAN_COLUMNS = 150, SQUARE_PROPOSALS = 200, SQUARE_WARM_UP = 60 };
static const double OVERSHOOT = 0.5;
static const double THRESHOLD_DECAY = 0.98,
                    THRESHOLD_SHARE = 0.8; // the threshold is the best recent gain

static bool make_if_allowed(Search *search, const Move *move) {
    if (!search_state_allows(&search->state, move))
        return false;
    search_try(search, move);
    search_keep(search, move);
    return true;
}

static double log_probability(const View *view, const float *logits, int32_t classes,
                              int32_t class_index) {
    double highest = logits[highest_logit(logits, classes)], sum = 0;
    for (int32_t k = 0; k < classes; k++)
        sum += exp(view->unit * (logits[k] - highest));
    return view->unit * (logits[class_index] - highest) - log(sum);
}

// Saliency is the target's gain in probability times the others' loss, which is the same number;
// so the most salient pair is the two moves that raise the target's probability most.
void jsma_round(Search *search, const Move *moves) {
    if (search->target == ANY_CLASS)
        search->target = search_promising_class(search, 0);
    View *view = search_hardest_view(search);
    int32_t classes = search->ensemble.classes, made = 0;
    Trial *trials = trials_new(search, view, moves, JACOBIAN_COLUMNS);
    foreach (trial, trials)
        trial->gain = log_probability(view, trial->logits, classes, search->target) -
                      log_probability(view, view->logits, classes, search->target);
    trials_sort(trials);
    foreach (trial, trials)
        if (made < 2 && trial->gain > 0)
            made += make_if_allowed(search, trial->move);
    trials_free(trials);
}

// Sets each trial's gain toward the rival, and returns the distance to the rival's hyperplane.
static double distance_to(const Search *search, const View *view, Trial *trials, int32_t rival) {
    double logit_margin = search_logit_margin(search, view->logits, rival), squares = 0;
    foreach (trial, trials) {
        trial->gain = logit_margin - search_logit_margin(search, trial->logits, rival);
        squares += trial->gain > 0 ? trial->gain * trial->gain : 0;
    }
    return squares > 0 ? (logit_margin + search->settings->margin) / sqrt(squares) : INFINITY;
}

// Steps across the nearest hyperplane. The step is rounded to whole moves: those of its components
// that are at least half the largest, until they add up to the way.
void deepfool_round(Search *search, const Move *moves) {
    View *view = search_hardest_view(search);
    Trial *trials = trials_new(search, view, moves, JACOBIAN_COLUMNS);
    int32_t nearest = search->truth;
    double least = INFINITY;
    for (int32_t k = 0; k < search->ensemble.classes; k++) {
        double distance = distance_to(search, view, trials, k);
        nearest = distance < least ? k : nearest;
        least = MIN(least, distance);
    }
    distance_to(search, view, trials, nearest);
    trials_sort(trials);
    double way = (1 + OVERSHOOT) *
                 (search_logit_margin(search, view->logits, nearest) + search->settings->margin);
    foreach (trial, trials)
        if (way > 0 && 2 * trial->gain > trials->gain && make_if_allowed(search, trial->move))
            way -= trial->gain;
    trials_free(trials);
}

// Random search by the models' outputs alone. Where the original shrinks its squares, this lowers
// the gain that it asks of a proposal, since a move once made takes up room for good.
void square_round(Search *search, const Move *moves) {
    for (int i = 0; i < SQUARE_PROPOSALS && !search_has_fooled(search); i++) {
        const Move *move = &moves[random_below(&search->random, LENGTH(moves))];
        if (!search_state_allows(&search->state, move))
            continue;
        View *view = search_hardest_view(search);
        double gain = search_gain(search, view, ensemble_try(&search->ensemble, view, move));
        bool settled = search->queries + search->ensemble.queries > SQUARE_WARM_UP;
        if (settled && gain > THRESHOLD_SHARE * search->threshold &&
            search_try(search, move) > THRESHOLD_SHARE * search->threshold / 2)
            search_keep(search, move);
        search->threshold = MAX(gain, search->threshold * THRESHOLD_DECAY);
    }
}
