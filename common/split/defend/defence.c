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

static void lift_listed_net(const Defence *defence, const Disguiser *disguiser, int32_t net,
                            long line) {
    Router *router = defence->router;
    const char *name = router_layout(router)->def->nets[net].name;
    if (router_lock_reason(router, net))
        fail_at(defence->nets.file, line, "net '%s' cannot be lifted: it is %s; leave it out", name,
                router_lock_reason(router, net));
    RouteStatus status = defence->method == DEFENCE_DISGUISE ? disguise_net(disguiser, net)
                                                             : lift_whole_net(router, net);
    if (status != ROUTE_DONE)
        fail_at(defence->nets.file, line,
                "net '%s' cannot be lifted: %s; leave it out, or split lower", name,
                route_status_text(status));
}

static _Noreturn void fail_over_budget(const Router *router, const char *what) {
    WiringCost whole = router_original_cost(router), added = router_added_cost(router);
    fail("%s %.1f%% more vias and %.1f%% more wire; raise --vias or --wire, or list fewer nets",
         what, percent((double)added.vias, (double)whole.vias),
         percent((double)added.wire, (double)whole.wire));
}

static void protect_nets(const Defence *defence, const Disguiser *disguiser, Budget *budget) {
    const Def *def = router_layout(defence->router)->def;
    long *lines = net_list_lines(&defence->nets, def);
    int32_t *protected = NULL;
    for (int32_t net = 0; net < LENGTH(def->nets); net++)
        if (lines[net]) {
            lift_listed_net(defence, disguiser, net, lines[net]);
            arrput(protected, net);
        }
    if (!budget_holds(budget))
        fail_over_budget(defence->router, "the listed nets alone take");
    if (defence->method == DEFENCE_DISGUISE && !cover_nets(disguiser, budget, protected))
        fail_over_budget(defence->router, "the listed nets still have too little cover at");
    arrfree(protected);
    free(lines);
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
