#include "layout/path_timing.h"

#include <math.h>

// From a net on a cell's input to one on its output.
typedef struct {
    int32_t from, to;
} TimingArc;

// A cell that the Liberty lacks may be a memory, so paths end there.
static void add_arcs(TimingArc **arcs, const int32_t *nets, const LefMacro *macro,
                     const Liberty *liberty) {
    const LibertyCell *cell = liberty_cell(liberty, macro->name);
    for (int32_t out = 0; cell && !cell->is_sequential && out < LENGTH(macro->pins); out++) {
        if (nets[out] == NOT_FOUND || macro->pins[out].direction != PIN_OUTPUT)
            continue;
        for (int32_t in = 0; in < LENGTH(macro->pins); in++)
            if (nets[in] != NOT_FOUND && macro->pins[in].direction != PIN_OUTPUT)
                arrput(*arcs, ((TimingArc){nets[in], nets[out]}));
    }
}

// A new stb_ds array in which each arc comes after all that lead to it, but round a loop.
static TimingArc *in_order(const TimingArc *arcs, int32_t nets) {
    int32_t *waiting = NEW(int32_t, (size_t)nets), *ready = NULL;
    int32_t *first = NEW(int32_t, (size_t)nets), *next = NEW(int32_t, arrlenu(arcs)); // from 1
    for (int32_t i = 0; i < LENGTH(arcs); i++) {
        waiting[arcs[i].to]++;
        next[i] = first[arcs[i].from];
        first[arcs[i].from] = i + 1;
    }
    TimingArc *ordered = NULL;
    for (int32_t start = 0; start < 2 * nets; start++) {
        if (start >= nets || !waiting[start]) // the second round breaks the loops
            arrput(ready, start % nets);
        while (LENGTH(ready)) {
            int32_t net = arrpop(ready);
            for (int32_t i = first[net] - 1; i >= 0; i = next[i] - 1) {
                arrput(ordered, arcs[i]);
                if (--waiting[arcs[i].to] == 0)
                    arrput(ready, arcs[i].to);
            }
            first[net] = 0;
        }
    }
    arrfree(ready);
    free(next);
    free(first);
    free(waiting);
    return ordered;
}

// For each net, the greatest sum of weights along a path that it is on. Release it with free().
static double *heaviest_paths(const TimingArc *arcs, const double *weights, size_t nets) {
    double *before = NEW(double, nets), *after = NEW(double, nets);
    foreach (arc, arcs)
        before[arc->to] = fmax(before[arc->to], before[arc->from] + weights[arc->from]);
    for (int32_t i = LENGTH(arcs) - 1; i >= 0; i--)
        after[arcs[i].from] = fmax(after[arcs[i].from], after[arcs[i].to] + weights[arcs[i].to]);
    for (size_t net = 0; net < nets; net++)
        before[net] += weights[net] + after[net];
    free(after);
    return before;
}

// Slack is shared by delay, and a little evenly for the nets that have next to none.
static void share_slack(PathTiming *timing, const TimingArc *arcs, size_t nets) {
    static const double LEAST_WEIGHT = 5; // ps
    double *weights = NEW(double, nets);
    for (size_t net = 0; net < nets; net++)
        weights[net] = LEAST_WEIGHT + timing->delays[net];
    timing->through = heaviest_paths(arcs, timing->delays, nets);
    timing->shares = heaviest_paths(arcs, weights, nets);
    for (size_t net = 0; net < nets; net++) {
        timing->shares[net] = weights[net] / timing->shares[net];
        if (timing->liberty->cells)
            timing->critical = fmax(timing->critical, timing->through[net]);
    }
    free(weights);
}

PathTiming path_timing_new(const Router *router, const Liberty *liberty) {
    const LayoutDb *db = router_layout(router);
    const Def *def = db->def;
    PathTiming timing = {db, liberty, NAN, NEW(double, arrlenu(def->nets))};
#pragma omp parallel for schedule(dynamic, 256)
    for (int32_t net = 0; net < LENGTH(def->nets); net++)
        if (liberty->cells && db->net_uses[net] < USE_POWER)
            timing.delays[net] = net_delay(db, liberty, router_wiring(router, net));
    TimingArc *arcs = NULL;
    foreach (component, def->components)
        add_arcs(&arcs, def->pin_nets + component->first_pin, &db->lef->macros[component->macro],
                 liberty);
    TimingArc *ordered = in_order(arcs, LENGTH(def->nets));
    share_slack(&timing, ordered, arrlenu(def->nets));
    arrfree(ordered);
    arrfree(arcs);
    return timing;
}

void path_timing_free(PathTiming *timing) {
    free(timing->delays);
    free(timing->through);
    free(timing->shares);
}

bool path_timing_allows(const PathTiming *timing, const DefWiring *wiring, double percent) {
    if (isnan(timing->critical))
        return true;
    double room = timing->critical * (1 + percent / 100) - timing->through[wiring->net];
    return net_delay(timing->db, timing->liberty, wiring) - timing->delays[wiring->net] <=
           room * timing->shares[wiring->net];
}
