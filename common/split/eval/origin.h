// What made a row of figures, so that rows of many runs can share a file.
#ifndef FABVEIL_SPLIT_EVAL_ORIGIN_H
#define FABVEIL_SPLIT_EVAL_ORIGIN_H

#include "record/report.h"
#include "split/design/attack.h"

// Starts a row with the design and the split and, for JSON, the file, model, method and seed.
void report_start_attack(Report *report, const Attack *attack);

#endif
