#include <inttypes.h>
#include <stdio.h>

#include "base/array.h"
#include "base/random.h"
#include "child.h"
#include "geom/point_tree.h"
#include "split/features/feature_context.h"
#include "split/match/acyclic.h"
#include "split/match/min_cost_flow.h"
#include "unit.h"

enum { CLIENTS = 60, SERVERS = 25, IDLE_COST = 700, VERTICES = 40 };

static void write_dimacs(FILE *file, const Arc *arcs, const int32_t *capacities) {
    const int drain = CLIENTS + SERVERS + 1;
    fprintf(file, "p min %d %d\n", drain, LENGTH(arcs) + CLIENTS + SERVERS);
    for (int c = 1; c <= CLIENTS; c++)
        fprintf(file, "n %d 1\n", c);
    fprintf(file, "n %d %d\n", drain, -CLIENTS);
    foreach (arc, arcs)
        fprintf(file, "a %d %d 0 1 %" PRId64 "\n", 1 + arc->client, 1 + CLIENTS + arc->server,
                arc->cost);
    for (int c = 1; c <= CLIENTS; c++)
        fprintf(file, "a %d %d 0 1 %d\n", c, drain, IDLE_COST);
    for (int s = 0; s < SERVERS; s++)
        fprintf(file, "a %d %d 0 %d 0\n", 1 + CLIENTS + s, drain, capacities[s]);
}

static int64_t cost_by_glpk(const Arc *arcs, const int32_t *capacities) {
    char answer[40] = "";
    FILE *file = fopen("problem", "w");
    write_dimacs(file, arcs, capacities);
    fclose(file);
    FILE *solver = popen("glpsol --mincost problem -o solution >log && "
                         "awk '/^Objective/ {print $2}' solution",
                         "r");
    assert_non_null(fgets(answer, sizeof answer, solver));
    pclose(solver);
    return strtoll(answer, NULL, 10);
}

TEST(the_flow_costs_what_glpk_finds) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        Random random = random_from_seed(seed);
        int32_t capacities[SERVERS], used[SERVERS] = {0};
        for (int s = 0; s < SERVERS; s++)
            capacities[s] = (int32_t)random_below(&random, 2 + seed % 5);
        Arc *arcs = NULL;
        for (int32_t c = 0; c < CLIENTS; c++)
            for (int32_t s = 0; s < SERVERS; s++)
                if (random_below(&random, 6) == 0)
                    arrput(arcs, ((Arc){c, s, random_below(&random, seed % 2 ? 1000 : 4)}));
        int32_t *chosen = min_cost_flow(arcs, CLIENTS, capacities, SERVERS, IDLE_COST);
        int64_t cost = 0;
        for (int32_t c = 0; c < CLIENTS; c++) {
            const Arc *arc = chosen[c] < 0 ? NULL : &arcs[chosen[c]];
            cost += arc ? arc->cost : IDLE_COST;
            assert_true(!arc ||
                        (arc->client == c && ++used[arc->server] <= capacities[arc->server]));
        }
        assert_int_equal(cost, cost_by_glpk(arcs, capacities));
        free(chosen);
        arrfree(arcs);
    }
}

// Bit t of reach[v] says that v leads to t. Returns false if the edge closes a cycle.
static bool extend_closure(uint64_t *reach, DirectedEdge edge) {
    if (reach[edge.to] >> edge.from & 1)
        return false;
    for (int v = 0; v < VERTICES; v++)
        if (reach[v] >> edge.from & 1)
            reach[v] |= reach[edge.to];
    return true;
}

static DirectedEdge *random_edges(Random *random, uint32_t count) {
    DirectedEdge *edges = NULL;
    while (count-- > 0) {
        int32_t from = (int32_t)random_below(random, VERTICES);
        arrput(edges, ((DirectedEdge){from, (int32_t)random_below(random, VERTICES)}));
    }
    return edges;
}

TEST(exactly_the_edges_that_close_a_cycle_are_refused) {
    for (uint64_t seed = 0; seed < 30; seed++) {
        Random random = random_from_seed(seed);
        DirectedEdge *expected = random_edges(&random, 3 * seed);
        Acyclic *graph = acyclic_new(VERTICES, expected);
        struct {
            uint64_t reach[VERTICES];
        } closure, trial;
        for (int v = 0; v < VERTICES; v++)
            closure.reach[v] = (uint64_t)1 << v;
        for (int step = 0; step < 100; step++) {
            DirectedEdge *edges = random_edges(&random, 1 + random_below(&random, 3));
            bool feasible = true;
            trial = closure;
            foreach (edge, edges)
                feasible = feasible && extend_closure(trial.reach, *edge);
            assert_int_equal(acyclic_add(graph, edges), feasible);
            closure = feasible ? trial : closure;
            arrfree(edges);
        }
        acyclic_free(graph);
        arrfree(expected);
    }
}

static int by_distance(const void *left, const void *right) {
    const Neighbour *a = left, *b = right;
    return a->distance != b->distance ? COMPARE(a->distance, b->distance) : COMPARE(a->id, b->id);
}

static Point random_point(Random *random) {
    int32_t x = (int32_t)random_below(random, 40) - 20;
    return (Point){x, (int32_t)random_below(random, 40) - 20};
}

TEST(the_tree_finds_what_sorting_finds) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        Random random = random_from_seed(seed);
        PointQuery query = {random_point(&random), 1 + seed % 3 * 10, 1 + seed % 2 * 7, 3};
        Site *sites = NULL;
        Neighbour *all = NULL, found[20];
        for (int32_t id = 0; id < (int32_t)(seed * seed); id++) {
            Point at = random_point(&random);
            arrput(sites, ((Site){at, id, id % 5}));
            int64_t distance =
                query.x_weight * abs(at.x - query.at.x) + query.y_weight * abs(at.y - query.at.y);
            if (id % 5 != query.without_group)
                arrput(all, ((Neighbour){distance, id}));
        }
        SORT(all, by_distance);
        PointTree tree = point_tree_weighted(sites, (Point){1 + seed % 5 * 9, 1 + seed % 4 * 5});
        int32_t count = point_tree_nearest(&tree, query, found, COUNT_OF(found));
        assert_int_equal(count, MIN(arrlenu(all), COUNT_OF(found)));
        for (int32_t i = 0; i < count; i++)
            assert_int_equal(found[i].id, all[i].id);
        point_tree_free(&tree);
        arrfree(all);
    }
}

TEST(the_logarithm_of_features_is_that_of_the_c_library) {
    for (int64_t length = 0; length < (int64_t)1 << 41; length += 1 + length / 7) {
        double expected = log1p((double)length / 280);
        assert_true(fabs(log_scaled((float)length, 280) - expected) <= 2e-7 * (1 + expected));
        assert_true(log_scaled((float)-length, 280) == -log_scaled((float)length, 280));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_flow_costs_what_glpk_finds),
        cmocka_unit_test(exactly_the_edges_that_close_a_cycle_are_refused),
        cmocka_unit_test(the_tree_finds_what_sorting_finds),
        cmocka_unit_test(the_logarithm_of_features_is_that_of_the_c_library),
    };
    return cmocka_run_group_tests(tests, scratch_folder_enter, scratch_folder_leave);
}
