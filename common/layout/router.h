// Reroutes a few connections of a finished layout, within the LEF's rules.
//
// Each reroute is a trial: it takes effect at once if it is legal, and can be undone.
//
//     RouteTree tree = router_tree(router, net);
//     Reroute request = {.tree = &tree, .is_lifted = true};
//     route_tree_branch(&tree, node, &request.rips);
//     int32_t mark = router_mark(router);
//     RerouteResult result = router_reroute(router, &request);
//     if (result.status == ROUTE_DONE && result.added.vias > allowed)
//         router_undo(router, mark);
#ifndef FABVEIL_LAYOUT_ROUTER_H
#define FABVEIL_LAYOUT_ROUTER_H

#include <stdio.h>

#include "layout/reroute.h"

enum { NO_SPLIT = -1 };

// `split` is the highest routing level of the FEOL, or NO_SPLIT if nothing is to be lifted. Fails
// if fewer than two levels lie above it, or if a layer that it would use has an unknown rule. It
// may add kinds of via to `def`. Both `def` and `lef` must outlive it.
Router *router_new(Def *def, const Lef *lef, int32_t split);
void router_free(Router *router);

// The layout as it is now.
const LayoutDb *router_layout(const Router *router);
const DefWiring *router_wiring(const Router *router, int32_t net);
RouteTree router_tree(const Router *router, int32_t net); // release it with route_tree_free()
int32_t router_pitch(const Router *router, int32_t level);
bool router_has_changed(const Router *router, int32_t net);

WiringCost router_original_cost(const Router *router); // of all that NETS has
WiringCost router_added_cost(const Router *router);

// The steps of all its searches, kept or undone: a measure of time that is the same on any machine.
int64_t router_effort(const Router *router);

// Forbids any change to a net. `reason` ends the sentence "it is ...", and must outlive the router.
// Supplies, special and fixed nets, and those declared as clocks are locked from the start.
void router_lock(Router *router, int32_t net, const char *reason);
const char *router_lock_reason(const Router *router, int32_t net); // NULL if it is not locked

RerouteResult router_reroute(Router *router, const Reroute *request);

// Such as "there is no room".
const char *route_status_text(RouteStatus status);

// router_undo() takes back every trial since the mark. Marks nest, and a trial that is never taken
// back is kept.
int32_t router_mark(const Router *router);
void router_undo(Router *router, int32_t mark);

// Copies `input`, from which the Def was read, with the new wiring. First it reads that text back,
// and fails if a changed net is open, or breaks a rule that the original did not.
void router_write(const Router *router, FILE *file, const Input *input);

#endif
