// Feature extraction: the work of frag2feat.
#ifndef FABVEIL_SPLIT_FEATURES_EXTRACTION_H
#define FABVEIL_SPLIT_FEATURES_EXTRACTION_H

#include "split/features/candidate_pairs.h"

// Finds the design's pairs and writes them with all features. It drops the design's wiring.
void features_extract(Design *design, PairRule rule, int32_t count, Writer *writer);

// The same in memory.
Features features_compute(const Design *design, PairRule rule, int32_t count);

// Appends the pair features that a stream lacks, as one from an earlier release does.
void features_complete(Features *features, const Design *design);

#endif
