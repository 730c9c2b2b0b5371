#include "base/threads.h"
#include "gradient.h"
#include "nn/convolution.h"
#include "nn/dropout.h"
#include "nn/pooling.h"
#include "unit.h"

enum { COUNT = 5, HEIGHT = 13, WIDTH = 11, PIXELS = COUNT * HEIGHT * WIDTH, CHANNELS = 9 };

static Images images_of(Tensor *pixels) {
    return (Images){pixels, COUNT, HEIGHT, WIDTH};
}

static double padded(Tape *tape, Tensor *input) {
    Convolution layer = {10, LEAKY_RELU, {3, 3, 1}};
    return probe_loss(nn_convolve(tape, "a", images_of(input), layer).pixels);
}

static double unpadded(Tape *tape, Tensor *input) {
    Convolution layer = {4, LINEAR, {5, 1, 0}};
    return probe_loss(nn_convolve(tape, "a", images_of(input), layer).pixels);
}

static double pooled(Tape *tape, Tensor *input) {
    return probe_loss(nn_flatten(tape, nn_max_pool(tape, images_of(input), 3)));
}

static double dropped(Tape *tape, Tensor *input) {
    return probe_loss(nn_dropout(tape, input, 0.25F));
}

TEST(gradients_match_differences) {
    check_gradients(padded, PIXELS, CHANNELS);
    check_gradients(unpadded, PIXELS, CHANNELS);
    check_gradients(pooled, PIXELS, CHANNELS);
    check_gradients(dropped, PIXELS, CHANNELS);
}

static Tensor *counting(Tape *tape, int32_t rows, int32_t columns) {
    Tensor *tensor = tape_tensor(tape, rows, columns);
    for (size_t i = 0; i < tensor_size(tensor); i++)
        tensor->value[i] = (float)(1 + i % 97);
    return tensor;
}

TEST(a_small_image_gives_the_sums_and_maxima_worked_by_hand) {
    Model *model = model_new("test", 1);
    Tape tape = tape_open(model, TAPE_SCORING);
    Images input = {counting(&tape, 12, 1), 1, 3, 4};
    Tensor *weights = model_weights(model, "a", 9, 1, 0);
    weights->value[0] = 100; // up and to the left
    weights->value[5] = 1;   // to the right
    Images sums = nn_convolve(&tape, "a", input, (Convolution){1, LINEAR, {3, 2, 1}});
    assert_int_equal(sums.height * sums.width, 4);
    assert_memory_equal(sums.pixels->value, ((float[]){2, 4, 10, 612}), 4 * sizeof(float));
    Images maxima = nn_max_pool(&tape, input, 2);
    assert_int_equal(maxima.height * maxima.width, 2);
    assert_memory_equal(maxima.pixels->value, ((float[]){6, 8}), 2 * sizeof(float));
    tape_close(&tape);
    model_free(model);
}

TEST(dropout_drops_its_share_in_training_only) {
    Tape tape = tape_open(NULL, TAPE_TRAINING);
    Tensor *input = counting(&tape, 1000, 10), *output = nn_dropout(&tape, input, 0.75F);
    int kept = 0;
    for (size_t i = 0; i < tensor_size(input); i++)
        kept += output->value[i] == 4 * input->value[i];
    assert_in_range(kept, 2350, 2650);
    tape.mode = TAPE_EXPLAINING;
    assert_ptr_equal(nn_dropout(&tape, input, 0.75F), input);
    tape_close(&tape);
}

static Model *after_one_pass(int threads) {
    threads_set_count(threads);
    Model *model = model_new("test", 1);
    Tape tape = tape_open(model, TAPE_TRAINING);
    Images images = {counting(&tape, 12 * 30 * 30, 3), 12, 30, 30};
    images = nn_convolve(&tape, "a", images, (Convolution){16, RELU, {3, 1, 1}});
    images.pixels = nn_dropout(&tape, images.pixels, 0.5F);
    images = nn_convolve(&tape, "b", images, (Convolution){8, RELU, {3, 1, 0}});
    probe_loss(nn_max_pool(&tape, images, 2).pixels);
    tape_backward(&tape);
    tape_close(&tape);
    return model;
}

TEST(gradients_are_the_same_bytes_at_any_thread_count) {
    Model *one = after_one_pass(1), *three = after_one_pass(3);
    for (int32_t w = 0; w < LENGTH(one->weights); w++) {
        const Tensor *a = &one->weights[w]->tensor, *b = &three->weights[w]->tensor;
        assert_memory_equal(a->gradient, b->gradient, tensor_size(a) * sizeof(float));
    }
    model_free(one);
    model_free(three);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_match_differences),
        cmocka_unit_test(a_small_image_gives_the_sums_and_maxima_worked_by_hand),
        cmocka_unit_test(dropout_drops_its_share_in_training_only),
        cmocka_unit_test(gradients_are_the_same_bytes_at_any_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
