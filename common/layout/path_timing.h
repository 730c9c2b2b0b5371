// Static timing of a routed design, rough but quick: one delay a net, and ideal clocks. Paths run
// from ports and flip-flops to ports and flip-flops.
#ifndef FABVEIL_LAYOUT_PATH_TIMING_H
#define FABVEIL_LAYOUT_PATH_TIMING_H

#include "layout/net_delay.h"
#include "layout/router.h"

// Times are in ps. The lists have an item for each net.
typedef struct {
    const LayoutDb *db;
    const Liberty *liberty;
    double critical; // the longest path; NaN without a Liberty
    double *delays;  // from net_delay()
    double *through; // the longest path that the net is on
    double *shares;  // of its slack that it may use up; along any path they add up to 1 at most
} PathTiming;

// Of the router's layout as it is now. `router` and `liberty` must outlive it.
PathTiming path_timing_new(const Router *router, const Liberty *liberty);
void path_timing_free(PathTiming *timing);

static inline double path_timing_slack(const PathTiming *timing, int32_t net) {
    return timing->critical - timing->through[net];
}

// Whether a net's new wiring stays within its share of the slack. If every net does, no path is
// more than `percent` longer than the critical one was. Always so without a Liberty.
bool path_timing_allows(const PathTiming *timing, const DefWiring *wiring, double percent);

#endif
