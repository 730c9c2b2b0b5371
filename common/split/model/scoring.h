// Runs a model of the split attack over designs.
#ifndef FABVEIL_SPLIT_MODEL_SCORING_H
#define FABVEIL_SPLIT_MODEL_SCORING_H

#include "split/model/architecture.h"

enum { DEFAULT_BAND_PAIRS = 4000000 };

// Each sink fragment's likeliest sources, before calibration. Returns an stb_ds array.
Connection *graph_candidates(Model *model, const Graph *graph);

// The same for a graph that is new to the model, and calibrated. Neither asks a specialist.
Connection *graph_score(Model *model, Graph *graph);

// Passes a stream of designs on, with candidates in place of their pairs and images. A design that
// has more than `band_pairs` is scored in bands, and without a specialist.
void split_score(Reader *reader, Writer *writer, Model *model, int32_t band_pairs);

#endif
