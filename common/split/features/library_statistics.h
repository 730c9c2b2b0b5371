// What a design shows of its cell library, in terms that mean the same in every library.
#ifndef FABVEIL_SPLIT_FEATURES_LIBRARY_STATISTICS_H
#define FABVEIL_SPLIT_FEATURES_LIBRARY_STATISTICS_H

#include "split/design/design.h"

// Of the master's first output; NaN without Liberty data.
typedef struct {
    float drive;   // its maximum load
    float inverts; // 1 if raising inputs only ever lowers it, -1 if only raises, else between
    float ones;    // the share of input patterns that make it 1
} MasterStatistics;

typedef struct {
    int32_t count; // of pins that are this terminal
    int32_t cut;   // those whose fragment is not whole
    float fanout;  // the other pins in their fragments, summed
} TerminalStatistics;

typedef struct {
    // Medians over the design's pins and cells; NaN without Liberty data.
    float capacitance, max_load, delay;
    int32_t row_height;
    MasterStatistics *masters;
    TerminalStatistics *terminals;
} LibraryStatistics;

LibraryStatistics library_statistics_new(const Design *design);
void library_statistics_free(LibraryStatistics *stats);

#endif
