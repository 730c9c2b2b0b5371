#include <math.h>

#include "nn/adam.h"
#include "nn/muon.h"
#include "unit.h"

enum { ROWS = 12, COLUMNS = 6 };

// The columns are orthogonal, and their lengths are the singular values: 1, 1/2 and so on to 1/32.
static float uneven(int row, int column) {
    return row % COLUMNS == column ? ldexpf(1, -column) * (row < COLUMNS ? 0.6F : -0.8F) : 0;
}

TEST(the_direction_keeps_the_singular_vectors_and_evens_out_their_values) {
    Model *model = model_new("test", 1);
    Tensor *weights = model_weights(model, "w", ROWS, COLUMNS, 0);
    for (int i = 0; i < ROWS * COLUMNS; i++)
        tensor_gradient(weights)[i] = uneven(i / COLUMNS, i % COLUMNS);
    float momentum[ROWS * COLUMNS] = {0}, direction[ROWS * COLUMNS];
    muon_direction(weights, 1, momentum, direction);
    for (int column = 0; column < COLUMNS; column++) {
        float upper = direction[column * COLUMNS + column];
        assert_float_equal(direction[(COLUMNS + column) * COLUMNS + column] / upper, -4 / 3.0,
                           1e-3);
        assert_in_range((int)(100 * upper / direction[0]), 55, 180);
    }
    for (int i = 0; i < ROWS * COLUMNS; i++)
        assert_true(weights->gradient[i] == 0);
    model_free(model);
}

TEST(it_finds_the_minimum_of_a_badly_scaled_bowl) {
    enum { STEPS = 300 };
    Model *model = model_new("test", 1);
    Tensor *weights = model_weights(model, "w", ROWS, COLUMNS, 1);
    Adam adam = {.uses_muon = true};
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < ROWS * COLUMNS; i++)
            tensor_gradient(weights)[i] = ldexpf(weights->value[i] - (float)(i % 5), -i % COLUMNS);
        adam_step(&adam, model, one_cycle_rate(0.5, (double)step / STEPS));
    }
    for (int i = 0; i < ROWS * COLUMNS; i++)
        assert_float_equal(weights->value[i], (float)(i % 5), 0.05);
    adam_free(&adam);
    model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_direction_keeps_the_singular_vectors_and_evens_out_their_values),
        cmocka_unit_test(it_finds_the_minimum_of_a_badly_scaled_bowl),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
