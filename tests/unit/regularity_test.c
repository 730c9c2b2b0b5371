#include "split/model/regularity.h"
#include "unit.h"

// Sources 0 and 1 each feed four sinks that are alike. The last sink is like those of source 0, and
// has a link to each source: the last two.
enum { SOURCES = 2, SURE_SINKS = 8, FRAGMENTS = SOURCES + SURE_SINKS + 1, LINKS = SURE_SINKS + 2 };
static const float TOLERANCE = 0.15F; // a sampled walk may give up

static Graph two_nets(void) {
    Graph graph = {.is_window = true, .pitch = 1, .cell_count = FRAGMENTS};
    for (int32_t f = 0; f < FRAGMENTS; f++) {
        bool is_source = f < SOURCES;
        uint8_t kind = (uint8_t)(is_source ? f : SOURCES + f % 2);
        arrput(graph.nodes, ((Node){f, {0}, f, f, kind, kind, kind, kind, kind, !is_source}));
        arrput(graph.fragments, ((GraphFragment){f, {f, 1}, !is_source, is_source}));
    }
    graph.links = links_new(&graph, LINKS);
    for (int32_t l = 0; l < LINKS; l++)
        links_add(&graph.links, &graph, MIN(SOURCES + l, FRAGMENTS - 1), l % 2, l);
    links_finish(&graph.links, &graph);
    return graph;
}

// Describes the last sink's two links, after a round that has put it on `believed`.
static void describe_last(int32_t believed, LinkRegularity rows[SOURCES]) {
    Graph graph = two_nets();
    float probabilities[LINKS];
    for (int32_t l = 0; l < LINKS; l++)
        probabilities[l] = (float)(l < SURE_SINKS || l == SURE_SINKS + believed);
    Belief belief = {graph.links, probabilities};
    SampledStatistics statistics = sampled_statistics_new(&graph);
    sampled_statistics_update(&statistics, &graph, &belief, random_from_seed(1));
    Regularity *regularity = regularity_new(&graph);
    regularity_update(regularity, &belief, &statistics);
    regularity_describe(regularity, (Span){SURE_SINKS, SOURCES}, rows);
    regularity_free(regularity);
    sampled_statistics_free(&statistics);
    graph_free(&graph);
}

TEST(a_sink_fits_the_net_of_its_like_whichever_it_was_put_on) {
    for (int32_t believed = 0; believed < SOURCES; believed++) {
        LinkRegularity rows[SOURCES];
        describe_last(believed, rows);
        assert_true(rows[0].type_driver_type > 0 && rows[1].type_driver_type < 0);
        assert_true(rows[0].role_affinity > 0 && rows[1].role_affinity < 0);
        assert_true(rows[0].role_lift > 0 && rows[1].role_lift < 0);
    }
}

TEST(a_sink_does_not_vouch_for_itself) {
    LinkRegularity rightly[SOURCES], wrongly[SOURCES];
    describe_last(0, rightly);
    describe_last(1, wrongly);
    for (int32_t source = 0; source < SOURCES; source++) {
        assert_float_equal(rightly[source].same_root, (float)(source == 0), 0);
        assert_float_equal(rightly[source].type_share, wrongly[source].type_share, TOLERANCE);
        assert_float_equal(rightly[source].net_members, wrongly[source].net_members, TOLERANCE);
    }
    assert_float_equal(wrongly[1].type_share, 0, TOLERANCE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sink_fits_the_net_of_its_like_whichever_it_was_put_on),
        cmocka_unit_test(a_sink_does_not_vouch_for_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
