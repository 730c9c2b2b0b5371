// Holds an attack's choices against the answer key.
#ifndef FABVEIL_SPLIT_EVAL_CONNECTION_RATE_H
#define FABVEIL_SPLIT_EVAL_CONNECTION_RATE_H

#include "record/report.h"
#include "split/design/attack.h"

typedef struct {
    int top;         // the length of list whose hit rate is reported
    double hit_rate; // in percent: the rate whose length of list is reported
} HitRateOptions;

// Adds the design's row of figures; evalccr(1) defines them.
void evaluate_connections(const Attack *attack, HitRateOptions hit_options, Report *report);

#endif
