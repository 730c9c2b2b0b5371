// How differently a design behaves when its gates are what a recogniser takes them for.
#ifndef FABVEIL_CAPTIVE_RECOGNISE_MISNAMED_NETLIST_H
#define FABVEIL_CAPTIVE_RECOGNISE_MISNAMED_NETLIST_H

#include "captive/library/gate_netlist.h"
#include "eda/simulator.h"

// For an stb_ds string map from an instance's name to the class that it was taken for.
typedef struct {
    const char *key, *value;
} InstanceGuess;

// A gate of the right class keeps its function. Any other becomes the cell of the guessed class
// that is nearest in its number of pins and then in width, with its pins wired in their order.
MiterErrors simulate_misnamed(const GateNetlist *netlist, InstanceGuess *guesses, int32_t patterns,
                              Random random);

#endif
