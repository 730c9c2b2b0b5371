// The work of liftnets: which nets the router is asked to change, and how.
#ifndef FABVEIL_SPLIT_DEFEND_DEFENCE_H
#define FABVEIL_SPLIT_DEFEND_DEFENCE_H

#include "base/random.h"
#include "layout/path_timing.h"
#include "nn/model.h"
#include "split/cut/extract.h"
#include "split/cut/net_list.h"

// The last two are baselines.
typedef enum { DEFENCE_DISGUISE, DEFENCE_PLAIN, DEFENCE_RANDOM } DefenceMethod;
extern const char *const DEFENCE_METHOD_NAMES[];

typedef struct {
    const Technology *technology;
    Router *router;
    const PathTiming *timing; // of the layout as it was read
    DefenceMethod method;
    Model *model; // of the attack, which says what leaks
    Random random;
    NetList nets;         // to be protected, if it has a file
    double via_percent;   // that may be added; NaN if only `nets` are to be hidden
    double wire_percent;  // likewise, if vias are limited
    double delay_percent; // that nets other than `nets` may add to the critical path
} Defence;

// Fails if a net to be protected cannot be lifted, or if the budget is too small for those nets.
void defend(const Defence *defence);

#endif
