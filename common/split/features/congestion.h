// Congestion: how virtual pins stand in each other's way.
#ifndef FABVEIL_SPLIT_FEATURES_CONGESTION_H
#define FABVEIL_SPLIT_FEATURES_CONGESTION_H

#include "split/features/virtual_pins.h"

// A virtual pin blocks its track of the first BEOL layer for every other net.
typedef struct {
    int32_t order;                  // neighbours on a track differ by 1
    int32_t free_below, free_above; // to the next virtual pin on the track, or to the die's edge
} TrackPlace;

typedef struct {
    TrackPlace *places; // one for each virtual pin
    Rect area;          // the die and every virtual pin, turned
    int64_t bin_size;
    int32_t columns, rows;
    int32_t *totals; // of the virtual pins in the bins below and left of each corner
} Congestion;

Congestion congestion_new(const VirtualPins *vpins);
void congestion_free(Congestion *congestion);

// The virtual pins in the bins that `rect` touches. A bin holds less than one on average.
int32_t congestion_count(const Congestion *congestion, Rect rect);

#endif
