// Feature extraction: the work of frag2feat.
#ifndef FABVEIL_SPLIT_FEATURES_EXTRACTION_H
#define FABVEIL_SPLIT_FEATURES_EXTRACTION_H

#include "split/features/candidate_pairs.h"
#include "split/features/remainder.h"

// Finds the design's pairs and writes them with all features. It drops the design's wiring.
void features_extract(Design *design, PairRule rule, int32_t count, Writer *writer);

// The same in memory.
Features features_compute(const Design *design, PairRule rule, int32_t count);

// Those of what a pass over `first` has left; see remainder_find().
Features features_of_remainder(const Design *design, const Features *first,
                               const LikelyPair *likely);

// Appends the pair features that a stream lacks, as one from an earlier release does.
void features_complete(Features *features, const Design *design);

#endif
