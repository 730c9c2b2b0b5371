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

// The column and row of the bin nearest to a point. A bin holds less than one virtual pin on
// average.
Point congestion_bin(const Congestion *congestion, Point point);

// The virtual pins in a rectangle of bins, its edges included.
static inline int32_t congestion_count(const Congestion *congestion, Rect bins) {
    size_t stride = (size_t)congestion->columns + 1;
    const int32_t *below = congestion->totals + (size_t)bins.y0 * stride;
    const int32_t *above = congestion->totals + (size_t)(bins.y1 + 1) * stride;
    return above[bins.x1 + 1] - above[bins.x0] - below[bins.x1 + 1] + below[bins.x0];
}

#endif
