#include "split/defend/defence.h"

#include <math.h>

#include "record/report.h"
#include "split/defend/cover.h"
#include "split/defend/hiding.h"
#include "split/defend/leaks.h"
#include "split/defend/plain_lifting.h"

const char *const DEFENCE_METHOD_NAMES[] = {"disguise", "plain", "random", NULL};

static Budget budget_of(const Defence *defence) {
    WiringCost whole = router_original_cost(defence->router), most = {INT64_MAX, INT64_MAX};
    if (!isnan(defence->via_percent))
        most = (WiringCost){(int64_t)((double)whole.vias * defence->via_percent / 100),
                            (int64_t)((double)whole.wire * defence->wire_percent / 100)};
    return (Budget){defence->router, most, defence->timing, defence->delay_percent};
}

// NULL if the net is lifted, or else why it is not.
static const char *lift_listed_net(const Defence *defence, const Disguiser *disguiser, int32_t net,
                                   Arena *arena) {
    Router *router = defence->router;
    if (router_lock_reason(router, net))
        return arena_format(arena, "it is %s", router_lock_reason(router, net));
    RouteStatus status = defence->method == DEFENCE_DISGUISE ? disguise_net(disguiser, net, false)
                                                             : lift_whole_net(router, net);
    return status == ROUTE_DONE ? NULL : route_status_text(status);
}

// Returns an stb_ds array of the nets. It fails only when it has named all that cannot be lifted.
static int32_t *lift_listed_nets(const Defence *defence, const Disguiser *disguiser) {
    const Def *def = router_layout(defence->router)->def;
    long *lines = net_list_lines(&defence->nets, def);
    int32_t *lifted = NULL;
    const char *refusal = NULL;
    Arena arena = {0};
    for (int32_t net = 0; net < LENGTH(def->nets); net++) {
        const char *reason = lines[net] ? lift_listed_net(defence, disguiser, net, &arena) : NULL;
        if (reason && refusal)
            note("%s", refusal);
        if (reason)
            refusal = arena_format(&arena, "%s:%ld: net '%s' cannot be lifted: %s",
                                   defence->nets.file, lines[net], def->nets[net].name, reason);
        else if (lines[net])
            arrput(lifted, net);
    }
    if (refusal)
        fail("%s; leave such nets out of the list", refusal);
    arena_free(&arena);
    free(lines);
    return lifted;
}

static _Noreturn void fail_over_budget(const Router *router, const char *what) {
    WiringCost whole = router_original_cost(router), added = router_added_cost(router);
    fail("%s %.1f%% more vias and %.1f%% more wire; raise --vias or --wire, or list fewer nets",
         what, percent((double)added.vias, (double)whole.vias),
         percent((double)added.wire, (double)whole.wire));
}

static void protect_nets(const Defence *defence, const Disguiser *disguiser, Budget *budget) {
    int32_t *protected = lift_listed_nets(defence, disguiser);
    if (!budget_holds(budget))
        fail_over_budget(defence->router, "the listed nets alone take");
    if (defence->method == DEFENCE_DISGUISE && !cover_nets(disguiser, budget, protected))
        fail_over_budget(defence->router, "the listed nets still have too little cover at");
    arrfree(protected);
}

static void spend_budget(const Defence *defence, const Disguiser *disguiser, Budget *budget) {
    budget->overruns = 0;
    if (defence->method == DEFENCE_RANDOM) {
        lift_at_random(budget, disguiser->split, defence->random);
        return;
    }
    const Def *def = router_layout(defence->router)->def;
    float *leaks = leaks_measure(defence->technology, def, defence->model);
    if (defence->method == DEFENCE_PLAIN)
        lift_most_exposed(budget, leaks);
    else
        hide_netlist(disguiser, budget, leaks);
    free(leaks);
}

void defend(const Defence *defence) {
    Disguiser disguiser = {defence->router, defence->technology->split, defence->random};
    Budget budget = budget_of(defence);
    if (defence->nets.file)
        protect_nets(defence, &disguiser, &budget);
    if (!isnan(defence->via_percent))
        spend_budget(defence, &disguiser, &budget);
}
