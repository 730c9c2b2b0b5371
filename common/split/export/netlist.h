// The netlist that an attack's choices make of a design, as text.
#ifndef FABVEIL_SPLIT_EXPORT_NETLIST_H
#define FABVEIL_SPLIT_EXPORT_NETLIST_H

#include <stdio.h>

#include "eda/verilog.h"
#include "split/design/choice.h"

// One structural module, which gets a name of its own among `modules`. The fragments in
// `ties`, which may be NULL, get constants whatever was chosen for them.
void netlist_write_verilog(FILE *file, const Design *design, const Connection *choices,
                           const TieKey *ties, VerilogScope *modules);

// Two header lines, then a line for each pin of each sink fragment.
void netlist_write_tsv(FILE *file, const Design *design, const Connection *choices);

#endif
