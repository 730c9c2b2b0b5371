// How differently a recovered netlist behaves from the true one.
#ifndef FABVEIL_SPLIT_SIMULATION_H
#define FABVEIL_SPLIT_SIMULATION_H

#include "split/attack.h"
#include "split/report.h"

// Adds the design's row to the report. The attack must hold the key and the choices.
void evaluate_function(const Attack *attack, int32_t patterns, uint64_t seed, Report *report);

#endif
