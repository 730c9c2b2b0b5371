// Writes the FEOL as GDSII for the untrusted foundry.
#ifndef FABVEIL_LAYOUT_STREAMOUT_FEOL_WRITE_H
#define FABVEIL_LAYOUT_STREAMOUT_FEOL_WRITE_H

#include "layout/streamout/chip_write.h"

// The bytes depend only on the cells' places, on their shapes in the FEOL, and on the area that
// the wiring covers there. Wiring is merged, so that neither a via's kind nor a pad within a wire
// shows. All is sorted, structures are named by their content, and there is no text or property.
void chip_write_feol(FILE *file, const Chip *chip, const Sides *sides);

#endif
