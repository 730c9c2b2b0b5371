// How differently a recovered netlist behaves from the true one.
#ifndef FABVEIL_SPLIT_EVAL_SIMULATION_H
#define FABVEIL_SPLIT_EVAL_SIMULATION_H

#include "record/report.h"
#include "split/design/attack.h"

// Adds the design's row to the report. The attack must hold the key and the choices.
void evaluate_function(const Attack *attack, int32_t patterns, uint64_t seed, Report *report);

#endif
