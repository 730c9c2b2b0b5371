#include "split/defend/budget.h"

enum { MOST_OVERRUNS = 40 };

bool budget_holds(const Budget *budget) {
    WiringCost added = router_added_cost(budget->router);
    return added.vias <= budget->most.vias && added.wire <= budget->most.wire;
}

bool budget_admit(Budget *budget, int32_t net, int32_t mark) {
    if (router_mark(budget->router) == mark)
        return false;
    bool holds = budget_holds(budget);
    bool is_admitted =
        holds && path_timing_allows(budget->timing, router_wiring(budget->router, net),
                                    budget->delay_percent);
    budget->overruns = is_admitted ? 0 : budget->overruns + !holds;
    if (!is_admitted)
        router_undo(budget->router, mark);
    return is_admitted;
}

bool budget_is_spent(const Budget *budget) {
    return budget->overruns >= MOST_OVERRUNS;
}
