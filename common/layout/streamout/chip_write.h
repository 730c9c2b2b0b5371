// Writes a chip as GDSII with all its names: whole, or the BEOL for the trusted foundry.
#ifndef FABVEIL_LAYOUT_STREAMOUT_CHIP_WRITE_H
#define FABVEIL_LAYOUT_STREAMOUT_CHIP_WRITE_H

#include <stdio.h>

#include "layout/streamout/chip.h"
#include "layout/streamout/sides.h"

// Writes the BEOL, or all if `sides` is NULL. Structures that are left empty are left out.
void chip_write(FILE *file, const Chip *chip, const Sides *sides);

// Writes the die's outline, which is the FEOL's, on the layers that the map has for it.
void chip_put_die(FILE *file, const Chip *chip);

#endif
