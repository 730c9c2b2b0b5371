// How virtual pins stand in each other's way.
#ifndef FABVEIL_SPLIT_FEATURES_CONGESTION_H
#define FABVEIL_SPLIT_FEATURES_CONGESTION_H

#include "split/features/virtual_pins.h"

// A virtual pin blocks its track of the first withheld layer for every other net.
typedef struct {
    int32_t order;                  // neighbours on a track differ by 1
    int32_t free_below, free_above; // to the next end on the track, or to the die's edge
} TrackPlace;

typedef struct {
    TrackPlace *places; // one for each end
    Rect area;          // the die and every end, turned
    int64_t bin_size;
    int32_t columns, rows;
    int32_t *totals; // of the ends in the bins below and left of each corner
} Crowding;

Crowding crowding_new(const Ends *ends);
void crowding_free(Crowding *crowding);

// The ends in the bins that `rect` touches. A bin holds a fraction of an end on average.
int32_t crowding_count(const Crowding *crowding, Rect rect);

#endif
