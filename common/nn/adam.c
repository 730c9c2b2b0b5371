#include "nn/adam.h"

#include <math.h>
#include <sys/param.h>

#include "base/threads.h"
#include "nn/lanes.h"
#include "nn/muon.h"

static const float MEAN_MEMORY = 0.9F, SQUARE_MEMORY = 0.999F, EPSILON = 1e-8F;
enum { BLOCK_SIZE = 1 << 16 };

typedef struct {
    float gradient_scale, keep, step, square_scale;
} Update;

VECTORISED static double sum_of_squares(const float *values, size_t count) {
    double sums[LANES] = {0}, sum = 0;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += (double)values[i + lane] * values[i + lane];
    for (; i < count; i++)
        sum += (double)values[i] * values[i];
    for (size_t lane = 0; lane < LANES; lane++)
        sum += sums[lane];
    return sum;
}

static float gradient_scale(const Adam *adam, const Model *model) {
    if (adam->longest_gradient == 0)
        return 1;
    double sum = 0;
    for (int32_t w = 0; w < LENGTH(model->weights); w++) {
        const Tensor *tensor = &model->weights[w]->tensor;
        sum += tensor->gradient ? sum_of_squares(tensor->gradient, tensor_size(tensor)) : 0;
    }
    return (float)MIN(1, adam->longest_gradient / sqrt(sum));
}

VECTORISED static void update_block(Update update, float *restrict value, float *restrict gradient,
                                    float *restrict mean, float *restrict square, size_t count) {
    for (size_t i = 0; i < count; i++) {
        // The tiny terms keep idle moments from decaying into slow subnormal numbers.
        float g = update.gradient_scale * gradient[i];
        mean[i] = MEAN_MEMORY * mean[i] + (1 - MEAN_MEMORY) * g + 1e-30F;
        square[i] = SQUARE_MEMORY * square[i] + (1 - SQUARE_MEMORY) * g * g + 1e-30F;
        value[i] = update.keep * value[i] -
                   update.step * mean[i] / (sqrtf(update.square_scale * square[i]) + EPSILON);
        gradient[i] = 0;
    }
}

static void update_tensor(Update update, Tensor *tensor, float *moments) {
    size_t size = tensor_size(tensor);
#pragma omp parallel for if (size > BLOCK_SIZE)
    for (size_t first = 0; first < size; first += BLOCK_SIZE)
        update_block(update, tensor->value + first, tensor->gradient + first, moments + first,
                     moments + size + first, MIN(BLOCK_SIZE, size - first));
}

static void update_touched_rows(Update update, Tensor *tensor, float *moments) {
    size_t width = (size_t)tensor->columns;
#pragma omp parallel for schedule(dynamic, 4096)
    for (int32_t row = 0; row < tensor->rows; row++)
        if (tensor->touched[row]) {
            float *mean = moments + 2 * width * row;
            update_block(update, tensor_row(tensor, row), tensor->gradient + row * width, mean,
                         mean + width, width);
            tensor->touched[row] = false;
        }
}

static void update_by_muon(Update update, float rate, Tensor *tensor, float *moments) {
    size_t size = tensor_size(tensor);
    float *direction = moments + size;
    muon_direction(tensor, update.gradient_scale, moments, direction);
    for (size_t i = 0; i < size; i++)
        tensor->value[i] = update.keep * tensor->value[i] - rate * direction[i];
}

void adam_step(Adam *adam, Model *model, double rate) {
    adam->steps++;
    Update update = {
        .gradient_scale = gradient_scale(adam, model),
        .keep = (float)(1 - rate * adam->decay),
        .step = (float)(rate / (1 - pow(MEAN_MEMORY, adam->steps))),
        .square_scale = (float)(1 / (1 - pow(SQUARE_MEMORY, adam->steps))),
    };
    for (int32_t w = 0; w < LENGTH(model->weights); w++) {
        Tensor *tensor = &model->weights[w]->tensor;
        if (w == LENGTH(adam->moments))
            arrput(adam->moments, values_new(2 * tensor_size(tensor)));
        if (tensor->touched)
            update_touched_rows(update, tensor, adam->moments[w]);
        else if (tensor->gradient && adam->uses_muon && muon_suits(tensor))
            update_by_muon(update, (float)rate, tensor, adam->moments[w]);
        else if (tensor->gradient)
            update_tensor(update, tensor, adam->moments[w]);
    }
}

void adam_free(Adam *adam) {
    for (int32_t w = 0; w < LENGTH(adam->moments); w++)
        values_free(adam->moments[w]);
    arrfree(adam->moments);
}

double one_cycle_rate(double peak, double progress) {
    const double climb = 0.1, floor = 0.02;
    double height = progress < climb ? progress / climb : (1 - progress) / (1 - climb);
    return peak * (floor + (1 - floor) * height);
}
