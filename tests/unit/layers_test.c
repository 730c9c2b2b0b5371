#include <math.h>

#include "gradient.h"
#include "nn/adam.h"
#include "nn/dense.h"
#include "nn/loss.h"
#include "nn/rows.h"
#include "unit.h"

enum { ROWS = 6, COLUMNS = 4, MANY_ROWS = 5000 };
static const int32_t INDEX[ROWS] = {2, 0, 2, 5, 1, 2};
static const float SHARE[ROWS] = {0.5F, 1, -2, 0, 3, 0.25F};
static const int32_t FIRST[] = {0, 1, 1, 4, ROWS};

static double linear(Tape *tape, Tensor *input) {
    return probe_loss(nn_dense(tape, "a", (Dense){3, LINEAR, {input}}));
}

static double every_part(Tape *tape, Tensor *input) {
    Tensor *hidden = nn_dense(tape, "a", (Dense){5, RELU, {input}});
    Tensor *table = nn_dense(tape, "b", (Dense){COLUMNS, LINEAR, {hidden}});
    Dense layer = {COLUMNS, LEAKY_RELU, {input, hidden}, {{table, INDEX}, {input, INDEX}}, input};
    return probe_loss(nn_dense(tape, "c", layer));
}

TEST(dense_gradients_match_differences) {
    check_gradients(linear, ROWS, COLUMNS);
    check_gradients(linear, MANY_ROWS, COLUMNS);
    check_gradients(every_part, ROWS, COLUMNS);
}

static double gather(Tape *tape, Tensor *input) {
    return probe_loss(nn_gather(tape, input, INDEX, ROWS - 1));
}

static double pool(Tape *tape, Tensor *input) {
    return probe_loss(nn_pool(tape, input, INDEX, SHARE, ROWS + 1));
}

TEST(gather_and_pool_gradients_match_differences) {
    check_gradients(gather, ROWS, COLUMNS);
    check_gradients(pool, ROWS, COLUMNS);
}

static double added_and_reshaped(Tape *tape, Tensor *input) {
    Tensor *other = nn_dense(tape, "a", (Dense){COLUMNS, LINEAR, {input}});
    return probe_loss(nn_reshape(tape, nn_add(tape, input, other, 0.3F), 2 * COLUMNS));
}

TEST(add_and_reshape_gradients_match_differences) {
    check_gradients(added_and_reshaped, ROWS, COLUMNS);
}

static const float TARGET[ROWS] = {1, 0, 0.5F, 2, 0, 1}, NONE_TARGET[] = {0.5F, 1, 0, 2};

static double closed_softmax(Tape *tape __attribute__((unused)), Tensor *input) {
    return softmax_loss(input, (Groups){4, FIRST}, TARGET, NULL, 2);
}

static double open_softmax(Tape *tape __attribute__((unused)), Tensor *input) {
    return softmax_loss(input, (Groups){4, FIRST, true}, TARGET, NONE_TARGET, 2);
}

static double two_class(Tape *tape __attribute__((unused)), Tensor *input) {
    return two_class_loss(input, (const bool[ROWS]){true, false, true}, TARGET, 2);
}

TEST(loss_gradients_match_differences) {
    check_gradients(closed_softmax, ROWS, 1);
    check_gradients(open_softmax, ROWS, 1);
    check_gradients(two_class, ROWS, 1);
}

TEST(softmax_survives_huge_logits_and_leaves_room_for_none) {
    const int32_t first[] = {0, 2, 5};
    float probabilities[5];
    softmax((const float[]){900, 900, 0, 0, 0}, (Groups){2, first, true}, probabilities);
    assert_float_equal(probabilities[0], 0.5, 1e-6);
    assert_float_equal(probabilities[4], 0.25, 1e-6);
}

TEST(adam_first_moves_each_weight_by_the_rate_and_then_finds_a_minimum) {
    Model *model = model_new("test", 1);
    Tensor *weights = model_weights(model, "w", 1, 2, 0);
    const float goal[] = {3, -0.5F};
    Adam adam = {0};
    for (int step = 0; step < 500; step++) {
        for (int i = 0; i < 2; i++)
            tensor_gradient(weights)[i] += weights->value[i] - goal[i];
        adam_step(&adam, model, 0.1);
        for (int i = 0; step == 0 && i < 2; i++)
            assert_float_equal(weights->value[i], copysignf(0.1F, goal[i]), 1e-5);
    }
    for (int i = 0; i < 2; i++)
        assert_float_equal(weights->value[i], goal[i], 1e-3);
    adam_free(&adam);
    model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dense_gradients_match_differences),
        cmocka_unit_test(gather_and_pool_gradients_match_differences),
        cmocka_unit_test(add_and_reshape_gradients_match_differences),
        cmocka_unit_test(loss_gradients_match_differences),
        cmocka_unit_test(softmax_survives_huge_logits_and_leaves_room_for_none),
        cmocka_unit_test(adam_first_moves_each_weight_by_the_rate_and_then_finds_a_minimum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
