// Minimum-cost flow on a bipartite graph, by successive shortest paths.
#ifndef FABVEIL_SPLIT_MATCH_MIN_COST_FLOW_H
#define FABVEIL_SPLIT_MATCH_MIN_COST_FLOW_H

#include <stdint.h>

typedef struct {
    int32_t client, server;
    int64_t cost; // at least 0
} Arc;

// Gives each client one of its arcs, or none at `idle_cost`, so that no server gets more than its
// capacity and the total cost is least. `arcs` is an stb_ds array sorted by client. Returns each
// client's arc, or -1; the caller frees the result. The search is bounded by a multiple of
// the clients; should that not do, some are left out, and the cost is least for the others.
int32_t *min_cost_flow(const Arc *arcs, int32_t client_count, const int32_t *capacities,
                       int32_t server_count, int64_t idle_cost);

#endif
