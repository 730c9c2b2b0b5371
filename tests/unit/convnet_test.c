// The fast paths of a Convnet against the plain layers.
#include <math.h>

#include "gradient.h"
#include "nn/adam.h"
#include "nn/dense.h"
#include "nn/image/convolution.h"
#include "nn/image/pooling.h"
#include "nn/sparse/incremental.h"
#include "unit.h"

enum { WIDTH = 101, HEIGHT = 58, PLANES = 2, CLASSES = 5, PICTURES = 3 };

static const char *const NETWORKS[] = {
    "conv32,conv64,pool3,conv32,conv24,pool3,fc50",
    "conv5x4 pool2 conv7x5 pool4 fc9 fc6",
    "conv4x9,conv3x9,pool5", // the stem ends before the pooling
    "pool3,conv8,fc7",
    "fc4",
};

typedef struct {
    Model *model;
    Convnet net;
    Bitmap planes[PICTURES][PLANES];
    const Bitmap *pictures[PICTURES];
    Random random;
} Fixture;

static Rect random_rect(Random *random, Rect within) {
    int32_t x = within.x0 + (int32_t)random_below(random, within.x1 - within.x0);
    int32_t y = within.y0 + (int32_t)random_below(random, within.y1 - within.y0);
    return (Rect){x, y, MIN(within.x1, x + 2 + x % 19), MIN(within.y1, y + 2 + y % 13)};
}

// The first picture is drawn all over, the second in the middle, and the third is blank.
static const Rect REGIONS[PICTURES] = {{0, 0, WIDTH, HEIGHT}, {31, 17, 70, 41}, {0}};

static void set_up(Fixture *fixture, const char *text) {
    fixture->model = model_new(text, 3);
    fixture->net = convnet_parse(text, (ConvnetShape){WIDTH, HEIGHT, PLANES, CLASSES});
    fixture->random = random_from_seed(4);
    convnet_attach(&fixture->net, fixture->model);
    for (const NetLayer *layer = fixture->net.layers; layer->channels; layer++)
        for (int32_t c = 0; layer->bias && c < layer->channels; c++)
            layer->bias->value[c] = 0.1F * (float)random_normal(&fixture->random);
    convnet_cap_biases(&fixture->net);
    for (int i = 0; i < PICTURES; i++) {
        fixture->pictures[i] = fixture->planes[i];
        for (int plane = 0; plane < PLANES; plane++)
            fixture->planes[i][plane] = bitmap_new(WIDTH, HEIGHT);
        for (int k = 0; REGIONS[i].x1 && k < 14; k++)
            bitmap_fill(&fixture->planes[i][k % PLANES], random_rect(&fixture->random, REGIONS[i]),
                        true);
    }
}

static void tear_down(Fixture *fixture) {
    for (int i = 0; i < PICTURES * PLANES; i++)
        bitmap_free(&fixture->planes[i / PLANES][i % PLANES]);
    model_free(fixture->model);
}

static Tensor *plain_forward(Tape *tape, const Fixture *fixture) {
    Images images = {tape_tensor(tape, PICTURES * HEIGHT * WIDTH, PLANES), PICTURES, HEIGHT, WIDTH};
    images.pixels->wants_gradient = tape->mode == TAPE_EXPLAINING;
    for (int32_t row = 0; row < images.pixels->rows; row++)
        for (int plane = 0; plane < PLANES; plane++)
            tensor_row(images.pixels, row)[plane] = bitmap_get(
                &fixture->planes[row / WIDTH / HEIGHT][plane], row % WIDTH, row / WIDTH % HEIGHT);
    const NetLayer *layer = fixture->net.layers + 1;
    for (; layer->kind != NET_DENSE; layer++)
        images = layer->kind == NET_POOL
                     ? max_pool(tape, images, layer->size)
                     : nn_convolve(tape, layer->name, images,
                                   (Convolution){layer->channels, RELU, {layer->size, 1}});
    Tensor *tensor = nn_flatten(tape, images);
    for (; layer->channels; layer++)
        tensor = nn_dense(tape, layer->name,
                          (Dense){layer->channels, layer[1].channels ? RELU : LINEAR, {tensor}});
    return tensor;
}

TEST(logits_and_gradients_match_the_plain_layers) {
    for (size_t n = 0; n < COUNT_OF(NETWORKS); n++) {
        Fixture fast, plain;
        set_up(&fast, NETWORKS[n]);
        set_up(&plain, NETWORKS[n]);
        Tape tapes[] = {tape_open(fast.model, TAPE_TRAINING),
                        tape_open(plain.model, TAPE_TRAINING)};
        Tensor *logits[] = {convnet_forward(&tapes[0], &fast.net, fast.pictures, PICTURES),
                            plain_forward(&tapes[1], &plain)};
        assert_close(logits[0]->value, logits[1]->value, PICTURES * CLASSES);
        for (int i = 0; i < 2; i++) {
            probe_loss(logits[i]);
            tape_backward(&tapes[i]);
            tape_close(&tapes[i]);
        }
        for (int32_t w = 0; w < LENGTH(plain.model->weights); w++) {
            const Tensor *expected = &plain.model->weights[w]->tensor;
            assert_close(fast.model->weights[w]->tensor.gradient, expected->gradient,
                         tensor_size(expected));
        }
        tear_down(&fast);
        tear_down(&plain);
    }
}

static void spread_gradient(const Fixture *fixture, int picture, float (*lines)[WIDTH * PLANES]) {
    PixelGradient gradient =
        convnet_gradient(fixture->model, &fixture->net, fixture->planes[picture], 2);
    const float *next = gradient.values;
    for (int32_t y = gradient.box.y0; y < gradient.box.y1; y++)
        for (int32_t i = gradient.box.x0 * PLANES; i < gradient.box.x1 * PLANES; i++)
            lines[y][i] = *next++;
    values_free(gradient.values);
}

TEST(the_gradient_by_pixels_matches_the_plain_layers) {
    for (size_t n = 0; n < COUNT_OF(NETWORKS) && *NETWORKS[n] == 'c'; n++) {
        Fixture fixture;
        set_up(&fixture, NETWORKS[n]);
        Tape tape = tape_open(fixture.model, TAPE_EXPLAINING);
        Tensor *logits = plain_forward(&tape, &fixture);
        float found[PICTURES][HEIGHT][WIDTH * PLANES] = {0};
        for (int picture = 0; picture < PICTURES; picture++) {
            tensor_gradient(logits)[picture * CLASSES + 2] = 1;
            spread_gradient(&fixture, picture, found[picture]);
        }
        tape_backward(&tape);
        assert_close((const float *)found, tape.tensors[0]->gradient, tensor_size(tape.tensors[0]));
        tape_close(&tape);
        tear_down(&fixture);
    }
}

static void check_logits(const Fixture *fixture, int picture, const float *logits) {
    Tape tape = tape_open(fixture->model, TAPE_SCORING);
    assert_close(logits, tensor_row(plain_forward(&tape, fixture), picture), CLASSES);
    tape_close(&tape);
}

// Every other change is taken back.
static void follow_changes(Fixture *fixture, int picture) {
    Probe *probe = probe_new(&fixture->net, fixture->planes[picture], REGIONS[picture]);
    for (int step = 0; REGIONS[picture].x1 && step < 4; step++) {
        Bitmap *plane = &fixture->planes[picture][step / 2], before = bitmap_copy(plane);
        Rect changed = random_rect(&fixture->random, REGIONS[picture]);
        bitmap_fill(plane, changed, !bitmap_get(plane, changed.x0, changed.y0));
        check_logits(fixture, picture, probe_try(probe, changed));
        if (step % 2)
            probe_keep(probe);
        bitmap_free(step % 2 ? &before : plane);
        *plane = step % 2 ? *plane : before;
    }
    check_logits(fixture, picture, probe_try(probe, (Rect){0}));
    probe_free(probe);
}

TEST(a_probe_follows_changes_as_the_plain_layers_do) {
    for (size_t n = 0; n < COUNT_OF(NETWORKS); n++) {
        Fixture fixture;
        set_up(&fixture, NETWORKS[n]);
        for (int picture = 0; picture < PICTURES; picture++)
            follow_changes(&fixture, picture);
        tear_down(&fixture);
    }
}

TEST(adam_moves_the_touched_rows_as_it_would_move_all) {
    Model *model = model_new("test", 1);
    Tensor *all = model_weights(model, "all", 3, 2, 0),
           *some = model_weights(model, "some", 3, 2, 0);
    some->touched = NEW(bool, 3);
    Adam adam = {0};
    for (int step = 1; step <= 3; step++) {
        tensor_gradient(all)[3] = tensor_gradient(some)[3] = (float)step;
        some->touched[1] = true;
        adam_step(&adam, model, 0.1);
    }
    assert_close(some->value, all->value, 6);
    assert_false(some->touched[1]);
    adam_free(&adam);
    model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(logits_and_gradients_match_the_plain_layers),
        cmocka_unit_test(the_gradient_by_pixels_matches_the_plain_layers),
        cmocka_unit_test(a_probe_follows_changes_as_the_plain_layers_do),
        cmocka_unit_test(adam_moves_the_touched_rows_as_it_would_move_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
