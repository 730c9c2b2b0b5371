// Whether the cells' real metal joins what their LEF promised the router, and no more.
#ifndef FABVEIL_LAYOUT_STREAMOUT_METAL_CHECK_H
#define FABVEIL_LAYOUT_STREAMOUT_METAL_CHECK_H

#include "layout/streamout/chip.h"

// Traces the chip twice, with the pins of the LEF and with the metal of the GDSII. Fails, naming
// the first few, if only the second has a short or an open. An obstruction is no conductor, so
// wiring that touches any inner metal of a cell is a short, a floating island too, as it is for
// swapcells.
void chip_check_metal(Chip *chip);

#endif
