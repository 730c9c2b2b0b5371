// The metal of a straight wire.
#ifndef FABVEIL_GEOM_WIRE_H
#define FABVEIL_GEOM_WIRE_H

#include "geom/rect.h"

// `line` is its centre line, which has no height or no width. The metal reaches beyond both ends.
static inline Rect wire_rect(Rect line, int32_t width, int32_t reach_low, int32_t reach_high) {
    int32_t half = width / 2;
    if (line.y0 == line.y1)
        return (Rect){line.x0 - reach_low, line.y0 - half, line.x1 + reach_high, line.y1 + half};
    return (Rect){line.x0 - half, line.y0 - reach_low, line.x1 + half, line.y1 + reach_high};
}

#endif
