#include "gradient.h"

#include <math.h>

#include "unit.h"

enum { PROBES_A_TENSOR = 24 };

double probe_loss(Tensor *output) {
    Random random = random_from_seed(7);
    float *gradient = tensor_gradient(output);
    double loss = 0;
    for (size_t i = 0; i < tensor_size(output); i++) {
        float slope = (float)random_normal(&random);
        loss += (double)slope * output->value[i];
        if (gradient)
            gradient[i] += slope;
    }
    return loss;
}

typedef struct {
    Objective *objective;
    Model *model;
    Tensor input;
} Subject;

static double loss_with(Subject *subject, float *value, float change) {
    float original = *value;
    *value += change;
    Tensor input = subject->input;
    input.wants_gradient = false;
    Tape tape = tape_open(subject->model, TAPE_TRAINING);
    double loss = subject->objective(&tape, &input);
    tape_close(&tape);
    *value = original;
    return loss;
}

// A step may cross a kink, where only one side gives the slope; so any of the three may agree.
static bool slope_agrees(Subject *subject, float *value, double expected) {
    const float step = 0x1p-9F;
    double here = loss_with(subject, value, 0);
    double right = (loss_with(subject, value, step) - here) / step;
    double left = (here - loss_with(subject, value, -step)) / step;
    double error = fmin(fabs((left + right) / 2 - expected),
                        fmin(fabs(left - expected), fabs(right - expected)));
    return error <= 0.01 * (1 + fabs(expected));
}

static void check_tensor(Subject *subject, Tensor *tensor, Random *random) {
    assert_non_null(tensor->gradient);
    for (int probe = 0; probe < PROBES_A_TENSOR; probe++) {
        uint32_t i = random_below(random, (uint32_t)tensor_size(tensor));
        assert_true(slope_agrees(subject, &tensor->value[i], tensor->gradient[i]));
    }
}

void check_gradients(Objective *objective, int32_t rows, int32_t columns) {
    Subject subject = {objective, model_new("test", 1), {rows, columns, .wants_gradient = true}};
    Random random = random_from_seed(2);
    subject.input.value = values_new(tensor_size(&subject.input));
    for (size_t i = 0; i < tensor_size(&subject.input); i++)
        subject.input.value[i] = (float)random_normal(&random);

    Tape tape = tape_open(subject.model, TAPE_TRAINING);
    objective(&tape, &subject.input);
    tape_backward(&tape);
    tape_close(&tape);

    check_tensor(&subject, &subject.input, &random);
    for (int32_t w = 0; w < LENGTH(subject.model->weights); w++)
        check_tensor(&subject, &subject.model->weights[w]->tensor, &random);
    tensor_clear(&subject.input);
    model_free(subject.model);
}

void assert_close(const float *found, const float *expected, size_t count) {
    float largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmaxf(largest, fabsf(expected[i]));
    assert_true(largest > 0);
    for (size_t i = 0; i < count; i++)
        assert_true(fabsf(found[i] - expected[i]) <= 1e-4F * largest);
}

static int32_t *list_window(int32_t *rows, Images input, int32_t size, int32_t top, int32_t left) {
    for (int32_t y = top; y < top + size; y++)
        for (int32_t x = left; x < left + size; x++) {
            bool inside = y >= 0 && y < input.height && x >= 0 && x < input.width;
            *rows++ = inside ? y * input.width + x : PADDING;
        }
    return rows;
}

// Every position of the window, in the tape's memory. `output` gets the size of the result.
static Windows slide_windows(Tape *tape, Images input, Slide slide, Images *output) {
    *output = slide_output(slide, input);
    int32_t taps = slide.size * slide.size, positions = output->height * output->width;
    size_t image_size = (size_t)positions * (size_t)taps;
    int32_t *rows = ARENA_NEW(&tape->arena, int32_t, (input.count + 1) * image_size);
    int32_t *first = ARENA_NEW(&tape->arena, int32_t, input.count + 1);

    int32_t *pattern = rows + input.count * image_size, *next = pattern;
    for (int32_t y = 0; y < output->height; y++)
        for (int32_t x = 0; x < output->width; x++)
            next = list_window(next, input, slide.size, y * slide.stride - slide.padding,
                               x * slide.stride - slide.padding);
    for (int32_t image = 0; image < input.count; image++) {
        int32_t offset = image * input.height * input.width;
        for (size_t i = 0; i < image_size; i++)
            rows[image * image_size + i] = pattern[i] == PADDING ? PADDING : pattern[i] + offset;
        first[image + 1] = first[image] + positions;
    }
    return (Windows){taps, rows, input.count, first};
}

Images max_pool(Tape *tape, Images input, int32_t size) {
    Images output;
    Windows windows = slide_windows(tape, input, (Slide){size, size}, &output);
    output.pixels = nn_max_windows(tape, input.pixels, windows);
    return output;
}
