#include <math.h>

#include "base/threads.h"
#include "gradient.h"
#include "nn/batches.h"
#include "nn/dropout.h"
#include "nn/image/convolution.h"
#include "nn/image/pooling.h"
#include "nn/thin_product.h"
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

static double tiled(Tape *tape, Tensor *input) {
    Images images = {input, COUNT, HEIGHT, WIDTH};
    return probe_loss(nn_convolve(tape, "a", images, (Convolution){32, LINEAR, {3, 1, 1}}).pixels);
}

static double pooled(Tape *tape, Tensor *input) {
    return probe_loss(nn_flatten(tape, max_pool(tape, images_of(input), 3)));
}

static double dropped(Tape *tape, Tensor *input) {
    return probe_loss(nn_dropout(tape, input, 0.25F));
}

TEST(gradients_match_differences) {
    check_gradients(padded, PIXELS, CHANNELS);
    check_gradients(unpadded, PIXELS, CHANNELS);
    check_gradients(tiled, PIXELS, 16);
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
    Images maxima = max_pool(&tape, input, 2);
    assert_int_equal(maxima.height * maxima.width, 2);
    assert_memory_equal(maxima.pixels->value, ((float[]){6, 8}), 2 * sizeof(float));
    tape_close(&tape);
    model_free(model);
}

// One filter more keeps a layer from Winograd's path. Its loss leaves that filter out.
static Tensor *convolve_with_spare(Tape *tape, Images images, int32_t filters, int32_t spare) {
    Random random = random_from_seed(1);
    Tensor *tensors[] = {
        images.pixels,
        model_weights(tape->model, "a", 9 * images.pixels->columns, filters + spare, 0),
        model_weights(tape->model, "a.bias", 1, filters + spare, 0)};
    for (int t = 0; t < 3; t++)
        for (int32_t row = 0; row < tensors[t]->rows; row++)
            for (int32_t column = 0; column < tensors[t]->columns - (t ? spare : 0); column++)
                tensor_row(tensors[t], row)[column] =
                    (float)random_below(&random, 9) - (t == 2 ? 4.5F : 4);
    images.pixels->wants_gradient = true;
    Tensor *output =
        nn_convolve(tape, "a", images, (Convolution){filters + spare, LEAKY_RELU, {3, 1, 1}})
            .pixels;
    for (int32_t row = 0; row < output->rows; row++)
        for (int32_t column = 0; column < filters; column++)
            tensor_gradient(output)[row * output->columns + column] =
                (float)random_uniform(&random);
    tape_backward(tape);
    return output;
}

TEST(winograd_gives_the_values_and_gradients_of_plain_windows) {
    static const int32_t SHAPES[][5] = {{1, 1, 1, 16, 16},   {3, 4, 4, 64, 64},
                                        {9, 11, 11, 16, 48}, {2, 33, 6, 32, 16},
                                        {1, 2, 19, 16, 32},  {7, 18, 17, 16, 16}};
    for (size_t s = 0; s < COUNT_OF(SHAPES); s++) {
        const int32_t *shape = SHAPES[s], filters = shape[4];
        Tape tapes[2];
        Tensor *inputs[2], *outputs[2];
        for (int spare = 0; spare < 2; spare++) {
            tapes[spare] = tape_open(model_new("test", 1), TAPE_TRAINING);
            inputs[spare] = tape_tensor(&tapes[spare], shape[0] * shape[1] * shape[2], shape[3]);
            outputs[spare] = convolve_with_spare(
                &tapes[spare], (Images){inputs[spare], shape[0], shape[1], shape[2]}, filters,
                spare);
        }
        for (int32_t row = 0; row < outputs[0]->rows; row++)
            assert_close(tensor_row(outputs[0], row), tensor_row(outputs[1], row), filters);
        assert_close(inputs[0]->gradient, inputs[1]->gradient, tensor_size(inputs[0]));
        for (int w = 0; w < 2; w++) {
            const Tensor *fast = &tapes[0].model->weights[w]->tensor;
            const float *plain = tapes[1].model->weights[w]->tensor.gradient;
            for (int32_t row = 0; row < fast->rows; row++)
                if (shape[1] > 1 || w == 1) // one pixel meets only the middle tap
                    assert_close(fast->gradient + row * filters, plain + row * (filters + 1),
                                 filters);
        }
        for (int spare = 0; spare < 2; spare++) {
            tape_close(&tapes[spare]);
            model_free(tapes[spare].model);
        }
    }
}

TEST(thin_products_match_sums_taken_one_by_one) {
    enum { DEPTH = 7, STRIDE = 40 };
    float a[STRIDE * STRIDE], b[DEPTH * STRIDE];
    for (int i = 0; i < STRIDE * STRIDE; i++)
        a[i] = b[i % (DEPTH * STRIDE)] = (float)(i * i % 17);
    for (int way = 0; way < 16; way++)
        for (int rows = 1; rows < 19; rows++) {
            bool transposed = way & 1, adds = way & 2;
            int columns = way & 4 ? 32 : 16;
            const float *bias = way & 8 ? a + 1 : NULL;
            float product[STRIDE * STRIDE], expected[STRIDE * STRIDE];
            for (int i = 0; i < STRIDE * STRIDE; i++) {
                int row = i / STRIDE, column = i % STRIDE;
                bool inside = row < rows && column < columns;
                product[i] = 5;
                expected[i] = !inside || adds ? 5 : 0;
                expected[i] += inside && !adds && bias ? bias[column] : 0;
                for (int k = 0; inside && k < DEPTH; k++)
                    expected[i] += a[transposed ? k * STRIDE + row : row * STRIDE + k] *
                                   b[k * STRIDE + column];
            }
            thin_products((Series){1}, (Product){rows, columns, DEPTH, product, STRIDE, adds, bias},
                          (Operand){a, STRIDE, transposed}, (Operand){b, STRIDE});
            assert_memory_equal(product, expected, sizeof product);
        }
}

static Tensor *two_layers(Tape *tape, const void *context, Span items) {
    (void)context;
    Images images = {tape_tensor(tape, items.count * 25, 2), items.count, 5, 5};
    for (size_t i = 0; i < tensor_size(images.pixels); i++)
        images.pixels->value[i] = sinf((float)(i + (size_t)items.first * 50));
    images = nn_convolve(tape, "a", images, (Convolution){16, LEAKY_RELU, {3, 1, 1}});
    return nn_convolve(tape, "b", images, (Convolution){16, LEAKY_RELU, {3, 1, 1}}).pixels;
}

TEST(batches_that_learn_apart_give_the_gradients_of_one_pass) {
    Tape tapes[2];
    Tensor *outputs[2];
    for (int apart = 0; apart < 2; apart++) {
        tapes[apart] = tape_open(model_new("test", 1), TAPE_TRAINING);
        outputs[apart] =
            nn_in_batches(&tapes[apart], (Batches){two_layers, NULL, 23, 25, 16, 2, apart});
        probe_loss(outputs[apart]);
        tape_backward(&tapes[apart]);
    }
    assert_close(outputs[1]->value, outputs[0]->value, tensor_size(outputs[0]));
    for (int w = 0; w < 4; w++) {
        const Tensor *plain = &tapes[0].model->weights[w]->tensor;
        assert_close(tapes[1].model->weights[w]->tensor.gradient, plain->gradient,
                     tensor_size(plain));
    }
    for (int apart = 0; apart < 2; apart++) {
        tape_close(&tapes[apart]);
        model_free(tapes[apart].model);
    }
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
    images = nn_convolve(&tape, "tiled", images, (Convolution){16, RELU, {3, 1, 1}});
    images.pixels = nn_dropout(&tape, images.pixels, 0.5F);
    images = nn_convolve(&tape, "b", images, (Convolution){8, RELU, {3, 1, 0}});
    probe_loss(max_pool(&tape, images, 2).pixels);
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
        cmocka_unit_test(winograd_gives_the_values_and_gradients_of_plain_windows),
        cmocka_unit_test(thin_products_match_sums_taken_one_by_one),
        cmocka_unit_test(batches_that_learn_apart_give_the_gradients_of_one_pass),
        cmocka_unit_test(dropout_drops_its_share_in_training_only),
        cmocka_unit_test(gradients_are_the_same_bytes_at_any_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
