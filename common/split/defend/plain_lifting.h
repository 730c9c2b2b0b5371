// The baselines of the defence: lifting as any router would do it.
#ifndef FABVEIL_SPLIT_DEFEND_PLAIN_LIFTING_H
#define FABVEIL_SPLIT_DEFEND_PLAIN_LIFTING_H

#include "base/random.h"
#include "split/defend/budget.h"

// Gives each pin of the net its own way up to the BEOL, as short as there is room for.
RouteStatus lift_whole_net(Router *router, int32_t net);

// Lifts whole nets while the budget lasts, first those of which the most sinks leak. `leaks` is
// from leaks_measure().
void lift_most_exposed(Budget *budget, const float *leaks);

// Cuts nets of the FEOL at one branch each, chosen by chance, while the budget lasts.
void lift_at_random(Budget *budget, int32_t split, Random random);

#endif
