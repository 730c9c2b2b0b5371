// An attack's result net by net.
#ifndef FABVEIL_SPLIT_EVAL_NET_RESULTS_H
#define FABVEIL_SPLIT_EVAL_NET_RESULTS_H

#include "split/design/attack.h"

// Counts are of sink pins.
typedef struct {
    int32_t driver; // a pin
    int32_t uncut, recovered, missed;
    double confidence; // the probabilities of the recovered pins, summed; NaN if they have none
} NetResult;

static inline int32_t net_exposed_pins(const NetResult *net) {
    return net->uncut + net->recovered;
}

// An stb_ds array of the scored nets that have a sink. The one with the most pins uncut or
// recovered comes first; of equals, the one with the fewest missed, then the surest.
NetResult *net_results(const Attack *attack);

#endif
