#include <math.h>

#include "base/array.h"
#include "gradient.h"
#include "split/model/calibration.h"
#include "split/model/loss.h"
#include "unit.h"

// Sources 0 and 1; sinks 2 and 3 may feed each other, and 4 can only hang on 3. All but 1 are on
// one net.
enum { FRAGMENTS = 5, LINKS = 5 };
static const Pair PAIRS[LINKS] = {{2, 0}, {2, 3}, {3, 1}, {3, 2}, {4, 3}};
static float probabilities[LINKS] = {0.5F, 0.5F, 0.2F, 0.6F, 0.9F};

static Graph small_graph(void) {
    Graph graph = {.is_window = true};
    for (int32_t f = 0; f < FRAGMENTS; f++) {
        arrput(graph.nodes, ((Node){f, .fragment = f}));
        arrput(graph.fragments, ((GraphFragment){f, {f, 1}, f > 1, f <= 1, .net = f == 1}));
    }
    graph.links = links_new(&graph, LINKS);
    for (int32_t l = 0; l < LINKS; l++)
        links_add(&graph.links, &graph, PAIRS[l].from, PAIRS[l].to, l);
    links_finish(&graph.links, &graph);
    return graph;
}

// The chances of absorption, solved by hand: with a = P(2 ends at 0), a = 0.5 + 0.5 * 0.6 a.
static const float ABSORBED[FRAGMENTS][2] = {
    {1, 0}, {0, 1}, {5 / 7.0F, 1 / 7.0F}, {3 / 7.0F, 2 / 7.0F}, {2.7F / 7, 1.8F / 7}};

TEST(sampled_roots_follow_the_chances_of_absorption) {
    enum { SAMPLES = 20000 };
    Graph graph = small_graph();
    int32_t *roots =
        forest_roots(&graph, &(Belief){graph.links, probabilities}, SAMPLES, random_from_seed(1));
    for (int32_t f = 0; f < FRAGMENTS; f++)
        for (int32_t source = 0; source < 2; source++) {
            int32_t hits = 0;
            for (int32_t s = 0; s < SAMPLES; s++)
                hits += roots[f * SAMPLES + s] == source;
            assert_float_equal((float)hits / SAMPLES, ABSORBED[f][source], 0.015);
        }
    free(roots);
    graph_free(&graph);
}

TEST(candidates_reach_sources_through_other_sinks) {
    Graph graph = small_graph();
    Connection *candidates = forest_candidates(&graph, &(Belief){graph.links, probabilities});
    assert_int_equal(LENGTH(candidates), 6);
    for (int32_t i = 0; i < LENGTH(candidates); i++) {
        assert_int_equal(candidates[i].sink, 2 + i / 2);
        assert_int_equal(candidates[i].source, i % 2);
        assert_float_equal(candidates[i].probability, ABSORBED[2 + i / 2][i % 2], 0.08);
    }
    arrfree(candidates);
    graph_free(&graph);
}

static double chain_objective(Tape *tape __attribute__((unused)), Tensor *logits) {
    Graph graph = small_graph();
    Belief belief = {graph.links, probabilities};
    double loss =
        chain_loss(&graph, &belief, logits, 2) + same_net_loss(&graph, &graph.links, logits, 1);
    graph_free(&graph);
    return loss;
}

TEST(the_graph_losses_have_the_right_gradients) {
    check_gradients(chain_objective, LINKS, 1);
}

TEST(the_chain_loss_pulls_towards_links_that_arrive) {
    Graph graph = small_graph();
    float values[LINKS] = {0};
    Tensor logits = {LINKS, 1, values, .wants_gradient = true};
    chain_loss(&graph, &(Belief){graph.links, probabilities}, &logits, 1);
    const bool raised[LINKS] = {true, false, false, true, true};
    for (int32_t l = 0; l < LINKS; l++)
        assert_int_equal(logits.gradient[l] < 0, raised[l]);
    values_free(logits.gradient);
    graph_free(&graph);
}

TEST(calibration_humbles_an_overconfident_model) {
    Connection *candidates = NULL;
    arrput(candidates, ((Connection){0, 1, 0.9F}));
    arrput(candidates, ((Connection){0, 2, 0.1F}));
    CalibrationSample examples[200];
    for (int i = 0; i < 200; i++)
        examples[i] = (CalibrationSample){candidates, 2, i < 140 ? 1 : 2};
    Model *model = model_new("test", 1);
    calibration_fit(model, examples, 200);
    calibration_apply(model, candidates);
    assert_float_equal(candidates[0].probability, 0.7, 0.02);
    assert_float_equal(candidates[1].probability, 0.3, 0.02);
    model_free(model);
    arrfree(candidates);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sampled_roots_follow_the_chances_of_absorption),
        cmocka_unit_test(candidates_reach_sources_through_other_sinks),
        cmocka_unit_test(the_graph_losses_have_the_right_gradients),
        cmocka_unit_test(the_chain_loss_pulls_towards_links_that_arrive),
        cmocka_unit_test(calibration_humbles_an_overconfident_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
