#include "split/defend/lift_cost.h"

#include <math.h>

#include "record/report.h"

LiftCost lift_cost_of(const Router *router, const PathTiming *before) {
    PathTiming after = path_timing_new(router, before->liberty);
    LiftCost cost = {before->db->def,
                     0,
                     router_original_cost(router),
                     router_added_cost(router),
                     before->critical,
                     after.critical};
    for (int32_t net = 0; net < LENGTH(cost.def->nets); net++)
        cost.rerouted += router_has_changed(router, net);
    path_timing_free(&after);
    return cost;
}

static double via_percent(const LiftCost *cost) {
    return percent((double)cost->added.vias, (double)cost->original.vias);
}

static double wire_percent(const LiftCost *cost) {
    return percent((double)cost->added.wire, (double)cost->original.wire);
}

static double delay_percent(const LiftCost *cost) {
    return percent(cost->critical_after - cost->critical_before, cost->critical_before);
}

void lift_cost_note(const LiftCost *cost) {
    char delay[80] = "give --lib for the delay";
    if (!isnan(delay_percent(cost)))
        snprintf(delay, sizeof delay, "the critical path, as estimated, %.0f ps (%+.1f%%)",
                 cost->critical_after, delay_percent(cost));
    note("%s: %d nets are rerouted; vias %+lld (%+.1f%%), wire %+.0f µm (%+.1f%%); %s",
         cost->def->name, cost->rerouted, (long long)cost->added.vias, via_percent(cost),
         (double)cost->added.wire / cost->def->units, wire_percent(cost), delay);
}

void lift_cost_write(const LiftCost *cost, FILE *file) {
    double units = cost->def->units;
    Report report = {0};
    report_start_row(&report);
    report_text(&report, "design", NULL, cost->def->name);
    report_count(&report, "rerouted_nets", NULL, cost->rerouted);
    report_count(&report, "vias_before", NULL, cost->original.vias);
    report_count(&report, "vias_after", NULL, cost->original.vias + cost->added.vias);
    report_real(&report, "more_vias", NULL, via_percent(cost));
    report_real(&report, "wire_before", NULL, (double)cost->original.wire / units);
    report_real(&report, "wire_after", NULL,
                (double)(cost->original.wire + cost->added.wire) / units);
    report_real(&report, "more_wire", NULL, wire_percent(cost));
    report_real(&report, "delay_before", NULL, cost->critical_before);
    report_real(&report, "delay_after", NULL, cost->critical_after);
    report_real(&report, "more_delay", NULL, delay_percent(cost));
    report_write(&report, file, true);
}
