// The baselines of the defence: lifting with no regard to the attack.
#ifndef FABVEIL_SPLIT_DEFEND_PLAIN_LIFTING_H
#define FABVEIL_SPLIT_DEFEND_PLAIN_LIFTING_H

#include "base/random.h"
#include "layout/router.h"

// Gives each pin of the net its own way up to the BEOL, as short as there is room for.
RouteStatus lift_whole_net(Router *router, int32_t net);

// Cuts nets of the FEOL at one branch each, chosen by chance, while all that the router has added
// stays within `budget`.
void lift_at_random(Router *router, int32_t split, WiringCost budget, Random random);

#endif
