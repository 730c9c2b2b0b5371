#include "split/model/calibration.h"

#include <math.h>

// Each probability is raised to a power, and "none of these" is weighted; both as logarithms, so
// that zeros change next to nothing.
typedef struct {
    float log_power, log_none;
} Correction;

static const float LEAST_NONE = 0.002F; // the paper's networks always pick some candidate
enum { FEWEST_EXAMPLES = 100, MOST_EXAMPLES = 20000, STEPS = 5, MANY_GUESSES = 1 << 14 };

static float *stored(Model *model) {
    Tensor *weights = model_weights(model, "calibration", 1, 2, 0);
    weights->wants_gradient = false;
    return weights->value;
}

static void correct(Correction correction, const Connection *candidates, int32_t count,
                    float *result) {
    float power = expf(correction.log_power), left = 1, total = 0;
    for (int32_t i = 0; i < count; i++) {
        left -= candidates[i].probability;
        total += result[i] = powf(candidates[i].probability, power);
    }
    float none = expf(correction.log_none) * powf(fmaxf(left, LEAST_NONE), power);
    for (int32_t i = 0; i < count; i++)
        result[i] /= total + none;
}

// Brier's score: unlike the logarithm, it is not ruled by the many hopeless candidates.
static double brier_score(Correction correction, const CalibrationSample *examples, int32_t count) {
    float *result = NULL;
    double sum = 0;
    for (int32_t i = 0; i < count; i += 1 + count / MOST_EXAMPLES) {
        const CalibrationSample *example = &examples[i];
        arrsetlen(result, (size_t)example->count);
        correct(correction, example->candidates, example->count, result);
        for (int32_t k = 0; k < example->count; k++)
            sum +=
                pow(result[k] - (float)(example->candidates[k].source == example->true_source), 2);
    }
    arrfree(result);
    return sum;
}

// A pattern search: move while that helps, then halve the step.
void calibration_fit(Model *model, const CalibrationSample *examples, int32_t count) {
    Correction best = {stored(model)[0], stored(model)[1]};
    double least = brier_score(best, examples, count);
    for (int halvings = 0; count >= FEWEST_EXAMPLES && halvings < STEPS;) {
        float step = ldexpf(0.25F, -halvings);
        const Correction moves[] = {{step, 0}, {-step, 0}, {0, 4 * step}, {0, -4 * step}};
        bool moved = false;
        for (size_t m = 0; m < COUNT_OF(moves); m++) {
            Correction next = {best.log_power + moves[m].log_power,
                               best.log_none + moves[m].log_none};
            if (fabsf(next.log_power) > 1 || fabsf(next.log_none) > 6)
                continue;
            double error = brier_score(next, examples, count);
            if (error < least) {
                least = error;
                best = next;
                moved = true;
            }
        }
        halvings += !moved;
    }
    stored(model)[0] = best.log_power;
    stored(model)[1] = best.log_none;
}

void calibration_apply(Model *model, Connection *candidates) {
    Correction correction = {stored(model)[0], stored(model)[1]};
    int32_t count = LENGTH(candidates);
    float *result = NEW(float, count);
#pragma omp parallel if (count > MANY_GUESSES)
    {
#pragma omp for
        for (int32_t first = 0; first < count; first++) {
            if (first > 0 && candidates[first - 1].sink == candidates[first].sink)
                continue;
            int32_t end = first;
            while (end < count && candidates[end].sink == candidates[first].sink)
                end++;
            correct(correction, candidates + first, end - first, result + first);
        }
#pragma omp for
        for (int32_t i = 0; i < count; i++)
            candidates[i].probability = result[i];
    }
    free(result);
}
