// Routes connections through the BEOL so that their FEOL says nothing of where they lead.
//
// A router that is left to itself ends a BEOL wire on the track where it began, and lets the wires
// below run towards each other. Here each virtual pin is drawn back to a random point by the piece
// that it serves. That leaves the attacker the placement of the cells, and little else.
#ifndef FABVEIL_SPLIT_DEFEND_DISGUISE_H
#define FABVEIL_SPLIT_DEFEND_DISGUISE_H

#include "base/random.h"
#include "layout/router.h"

typedef struct {
    Router *router;
    int32_t split;
    Random random;
} Disguiser;

// Whether the node is a virtual pin: a via through the split, or a port above it.
bool node_is_virtual_pin(const RouteTree *tree, int32_t node, int32_t split);

Point terminal_centre(const RouteTree *tree, int32_t terminal);

// How likely it looks to the attacker that two points so far apart are joined, up to a factor.
double disguise_affinity(const Disguiser *disguiser, int64_t distance);

// Reroutes the branch that ends at `node`, and so cuts it if it was not cut.
RerouteResult disguise_branch(const Disguiser *disguiser, const RouteTree *tree, int32_t node,
                              bool is_hasty);

// Reroutes a whole net, with a virtual pin for each of its terminals. Haste makes it give up
// sooner.
RouteStatus disguise_net(const Disguiser *disguiser, int32_t net, bool is_hasty);

#endif
