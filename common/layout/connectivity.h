// Whether a design's metal joins what its netlist says, and no more.
#ifndef FABVEIL_LAYOUT_CONNECTIVITY_H
#define FABVEIL_LAYOUT_CONNECTIVITY_H

#include "layout/database.h"

// Whether the net's own shapes fail to join all its pins and ports. The shapes of one pin count as
// joined. If so, `*stray` becomes the id of a shape of a pin or port that is cut off from another.
bool net_is_open(const LayoutDb *db, int32_t net, int32_t *stray);

typedef struct {
    int32_t nets;       // that touch another
    int32_t example[2]; // two that are joined
} Shorts;

// Counts the signal nets whose wiring or pins touch another's. It needs no database, and is several
// times quicker than making one; drc_check_window() tells where, and looks at all other shapes too.
Shorts shorts_find(const Def *def, const Lef *lef);

#endif
