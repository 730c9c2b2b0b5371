// What the search methods share. Each is a round, which ranks the open moves and makes a few.
#ifndef FABVEIL_CAPTIVE_HARDEN_SEARCH_ROUND_H
#define FABVEIL_CAPTIVE_HARDEN_SEARCH_ROUND_H

#include "captive/harden/ensemble.h"
#include "captive/harden/search_settings.h"

enum { ANY_CLASS = -1 };

typedef struct {
    const SearchSettings *settings;
    SearchState state;
    Ensemble ensemble;
    int32_t truth, target; // classes; the target may be ANY_CLASS
    int64_t queries;       // those of earlier panels and attempts
    double threshold;      // Square's: the gain that a move must bring
    Random random;
} Search;

// `moves` is an stb_ds array, not empty.
typedef void SearchRound(Search *search, const Move *moves);

SearchRound grow_round, jsma_round, deepfool_round, square_round;

typedef struct {
    const Move *move;
    float *logits; // what one view answered
    double gain;
} Trial;

// An stb_ds array: the view's answers to at most `most` of the moves, chosen at random.
Trial *trials_new(Search *search, View *view, const Move *moves, int32_t most);
void trials_sort(Trial *trials); // the highest gain first
void trials_free(Trial *trials);

// The logit margin of the true class over the rival, or for ANY_CLASS over the best others.
double search_logit_margin(const Search *search, const float *logits, int32_t rival);

// How far a view with these logits is from being fooled; it fades to 0 beyond the margin.
double search_loss(const Search *search, const float *logits);

double search_gain(const Search *search, const View *view,
                   const float *logits); // from the kept ones

// The chance that the views still name the right gate, and a little for how far they are from it.
double search_expected_accuracy(const Search *search);

View *search_hardest_view(const Search *search);
bool search_has_fooled(const Search *search);

// Tries the move in every view, and returns by how much their mean loss would fall.
double search_try(Search *search, const Move *move);
void search_keep(Search *search, const Move *move); // the one just tried

// The wrong class of this rank, from 0, among those that the moves bring nearest over all the
// orientations.
int32_t search_promising_class(Search *search, int32_t rank);

#endif
