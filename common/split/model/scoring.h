// Runs a model of the split attack over designs.
#ifndef FABVEIL_SPLIT_MODEL_SCORING_H
#define FABVEIL_SPLIT_MODEL_SCORING_H

#include "split/model/architecture.h"

enum { DEFAULT_MOST_PAIRS = 12000000 };

typedef struct {
    int32_t most_pairs; // a design that has more is scored in bands, and without a specialist
    bool may_fall_back; // on network flow; the paper's networks never do
} SplitScoring;

// Passes a stream of designs on, with candidates in place of their pairs and images.
void split_score(Reader *reader, Writer *writer, Model *model, SplitScoring options);

// Passes it on with the pairs and features of what the model, without its specialists, leaves.
void split_remainder(Reader *reader, Writer *writer, Model *model);

#endif
