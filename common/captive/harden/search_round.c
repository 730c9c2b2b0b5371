#include "captive/harden/search_round.h"

#include <math.h>
#include <string.h>

#include "base/array.h"

enum { SAMPLED_MOVES = 600, MOVE_CLEARANCE = 6 };

// Over how many logits the choice among rivals, and the loss at the margin, are smoothed.
static const float RIVAL_BLUR = 0.04F, LOSS_BLUR = 0.07F;

Trial *trials_new(Search *search, View *view, const Move *moves, int32_t most) {
    Trial *trials = NULL;
    size_t size = search->ensemble.classes * sizeof(float);
    // In their own order, in which neighbours share the weights that they read.
    for (int32_t i = 0; i < LENGTH(moves); i++)
        if ((int32_t)random_below(&search->random, LENGTH(moves) - i) < most - LENGTH(trials)) {
            float *logits =
                memcpy(allocate(1, size), ensemble_try(&search->ensemble, view, &moves[i]), size);
            arrput(trials, ((Trial){&moves[i], logits}));
        }
    return trials;
}

static int compare_trials(const void *a, const void *b) {
    const Trial *first = a, *second = b;
    return first->gain != second->gain ? COMPARE(second->gain, first->gain)
                                       : COMPARE(first->move, second->move);
}

void trials_sort(Trial *trials) {
    SORT(trials, compare_trials);
}

void trials_free(Trial *trials) {
    foreach (trial, trials)
        free(trial->logits);
    arrfree(trials);
}

static float highest_wrong(const Search *search, const float *logits) {
    float highest = -INFINITY;
    for (int32_t k = 0; k < search->ensemble.classes; k++)
        highest = k == search->truth ? highest : MAX(highest, logits[k]);
    return highest;
}

double search_logit_margin(const Search *search, const float *logits, int32_t rival) {
    if (rival != ANY_CLASS)
        return logits[search->truth] - logits[rival];
    float highest = highest_wrong(search, logits), sum = 0;
    for (int32_t k = 0; k < search->ensemble.classes; k++)
        sum += k == search->truth ? 0 : expf((logits[k] - highest) / RIVAL_BLUR);
    return logits[search->truth] - highest - RIVAL_BLUR * logf(sum);
}

double search_loss(const Search *search, const float *logits) {
    double excess = search_logit_margin(search, logits, search->target) + search->settings->margin;
    return MAX(excess, 0) + LOSS_BLUR * log1p(exp(-fabs(excess) / LOSS_BLUR));
}

double search_gain(const Search *search, const View *view, const float *logits) {
    return search_loss(search, view->logits) - search_loss(search, logits);
}

double search_expected_accuracy(const Search *search) {
    double sum = 0;
    foreach (view, search->ensemble.views) {
        double logit_margin = search_logit_margin(search, view->logits, ANY_CLASS);
        sum += 1 / (1 + exp(-logit_margin / LOSS_BLUR)) + 0.01 * logit_margin;
    }
    return sum / LENGTH(search->ensemble.views);
}

View *search_hardest_view(const Search *search) {
    View *hardest = search->ensemble.views;
    foreach (view, search->ensemble.views)
        if (search_loss(search, view->logits) > search_loss(search, hardest->logits))
            hardest = view;
    return hardest;
}

bool search_has_fooled(const Search *search) {
    double sum = 0;
    foreach (view, search->ensemble.views) {
        double deficit = highest_wrong(search, view->logits) - view->logits[search->truth];
        if (deficit <= search->settings->margin / 2)
            return false;
        sum += MIN(deficit, 1.5 * search->settings->margin);
    }
    return sum >= search->settings->margin * LENGTH(search->ensemble.views);
}

double search_try(Search *search, const Move *move) {
    double gain = 0;
    foreach (view, search->ensemble.views)
        gain += search_gain(search, view, ensemble_try(&search->ensemble, view, move));
    return gain / LENGTH(search->ensemble.views);
}

void search_keep(Search *search, const Move *move) {
    ensemble_keep(&search->ensemble, move);
    search_state_make(&search->state, move);
}

static bool moves_clash(const Move *a, const Move *b) {
    foreach (one, a->changes, ((Span){0, a->change_count}))
        foreach (other, b->changes, ((Span){0, b->change_count}))
            if (rects_overlap(rect_grown(one->pixels, MOVE_CLEARANCE), other->pixels))
                return true;
    return false;
}

// The logit margin over the rival that would be left if the gains of moves that lie apart added up.
static double margin_left(const Search *search, const View *view, Trial *trials, int32_t rival) {
    double logit_margin = search_logit_margin(search, view->logits, rival);
    foreach (trial, trials)
        trial->gain = logit_margin - search_logit_margin(search, trial->logits, rival);
    trials_sort(trials);
    const Move **taken = NULL;
    for (const Trial *trial = trials; trial < trials + LENGTH(trials) && trial->gain > 0; trial++) {
        int32_t apart = 0;
        while (apart < LENGTH(taken) && !moves_clash(taken[apart], trial->move))
            apart++;
        if (apart < LENGTH(taken))
            continue;
        arrput(taken, trial->move);
        logit_margin -= trial->gain;
    }
    arrfree(taken);
    return logit_margin;
}

int32_t search_promising_class(Search *search, int32_t rank) {
    int32_t classes = search->ensemble.classes, chosen = 0;
    Move *moves = search_state_moves(&search->state);
    int32_t sampled =
        MIN(SAMPLED_MOVES, search->settings->queries / 5) / MIN(2, search->ensemble.orientations);
    float *promise = NEW(float, classes);
    promise[search->truth] = -INFINITY;
    for (Mirroring mirroring = 0; mirroring < search->ensemble.orientations; mirroring++) {
        View *view = &search->ensemble.views[mirroring * LENGTH(search->settings->models)];
        Trial *trials = trials_new(search, view, moves, sampled);
        for (int32_t k = 0; k < classes; k++)
            promise[k] -= (float)margin_left(search, view, trials, k);
        trials_free(trials);
    }
    for (int32_t i = 0; i <= rank % MAX(1, classes - 1); i++) {
        chosen = highest_logit(promise, classes);
        promise[chosen] = -INFINITY;
    }
    free(promise);
    arrfree(moves);
    return chosen;
}
