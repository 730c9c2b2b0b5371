// A DEF with new wiring for some nets, checked as the next tool will read it.
#ifndef FABVEIL_LAYOUT_REWRITE_H
#define FABVEIL_LAYOUT_REWRITE_H

#include "eda/def/def_write.h"

// As def_write_edited(), but first reads the new text back. Fails, with nothing written, if a net
// of `rewired` is open there, or breaks a design or antenna rule that `def` does not.
void rewrite_checked(FILE *file, const Input *input, const Def *def, const Lef *lef,
                     const DefWiring *rewired);

#endif
