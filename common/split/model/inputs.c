#include "split/model/inputs.h"

#include <math.h>
#include <string.h>

#include "base/prefetch.h"
#include "base/threads.h"
#include "nn/lanes.h"
#include "split/features/pin_features.h"

// A feature that hardly varies in training must not blow up where it does.
static const double LEAST_DEVIATION = 0.25;
enum { SAMPLES_A_GRAPH = 2000, BLOCK_LINKS = 1024, ROWS_AHEAD = 16 };

static void find_columns(const Model *model, const char *property, const char **offered,
                         int32_t **columns) {
    const char **names = model_values(model, property);
    if (LENGTH(names) > MOST_FEATURES)
        fail("%s: the model names too many %s; train it again", model->source, property);
    free(*columns);
    *columns = NEW(int32_t, LENGTH(names) + 1);
    for (int32_t i = 0; i < LENGTH(names); i++)
        if (((*columns)[i] = feature_column(offered, names[i])) == NONE)
            fail("the model reads the feature '%s', which the stream lacks; make the stream as "
                 "the model's training data was made",
                 names[i]);
}

void inputs_bind(const Model *model, Graph *graph) {
    GraphInputs *inputs = graph->inputs;
    if (!model_values(model, PAIR_FEATURES_PROPERTY))
        fail("%s: the model names no features of pairs; train it again", model->source);
    find_columns(model, PAIR_FEATURES_PROPERTY, inputs->features.pair_names, &inputs->pair_columns);
    find_columns(model, PIN_FEATURES_PROPERTY, inputs->features.pin_names, &inputs->pin_columns);
}

// Row 0 holds each feature's mean, and row 1 the reciprocal of its deviation.
static Tensor *scaling_of(Model *model, const char *property) {
    Tensor *scaling = model_weights(model, property, 2, LENGTH(model_values(model, property)), 0);
    if (scaling->wants_gradient) // only at its creation: later, threads share it
        scaling->wants_gradient = false;
    return scaling;
}

void inputs_add_feature(Model *model, const char *property, const char *name) {
    Tensor *scaling = scaling_of(model, property);
    size_t width = (size_t)scaling->columns;
    float *values = values_new(2 * (width + 1));
    for (int32_t row = 0; row < 2; row++)
        memcpy(values + row * (width + 1), tensor_row(scaling, row), width * sizeof(float));
    values[width] = NAN; // a mean for inputs_fit() to find
    tensor_clear(scaling);
    scaling->value = values;
    scaling->columns++;
    model_add_value(model, property, name);
}

static float pin_value(const Graph *graph, int32_t node, int32_t feature) {
    const GraphInputs *inputs = graph->inputs;
    size_t row = (size_t)graph->nodes[node].original * arrlenu(inputs->features.pin_names);
    return inputs->features.pin_values[row + (size_t)inputs->pin_columns[feature]];
}

static const uint8_t *pair_row(const GraphInputs *inputs, int32_t pair) {
    return inputs->features.pair_codes + (size_t)pair * arrlenu(inputs->features.pair_names);
}

static float link_value(const Graph *graph, int32_t link, int32_t feature) {
    const GraphInputs *inputs = graph->inputs;
    return feature_value(pair_row(inputs, graph->links.pair[link])[inputs->pair_columns[feature]]);
}

static void fit_scaling(Model *model, const Graph *graphs, int32_t count, bool of_links) {
    Tensor *scaling = scaling_of(model, of_links ? PAIR_FEATURES_PROPERTY : PIN_FEATURES_PROPERTY);
    for (int32_t feature = 0; feature < scaling->columns; feature++) {
        if (model->source && !isnan(tensor_row(scaling, 0)[feature]))
            continue;
        double samples = 0, sum = 0, squares = 0;
        for (const Graph *graph = graphs; graph < graphs + count; graph++) {
            int32_t rows = of_links ? graph->links.count : LENGTH(graph->nodes);
            for (int32_t row = 0; row < rows; row += 1 + rows / SAMPLES_A_GRAPH) {
                double value = (of_links ? link_value : pin_value)(graph, row, feature);
                if (isnan(value))
                    continue;
                samples++;
                sum += value;
                squares += value * value;
            }
        }
        double mean = sum / fmax(samples, 1), variance = squares / fmax(samples, 1) - mean * mean;
        tensor_row(scaling, 0)[feature] = (float)mean;
        // A feature that training never saw is ignored, for its weights are still random.
        tensor_row(scaling, 1)[feature] =
            samples > 0 ? (float)(1 / fmax(sqrt(variance), LEAST_DEVIATION)) : 0;
    }
}

void inputs_fit(Model *model, const Graph *graphs, int32_t count) {
    fit_scaling(model, graphs, count, true);
    fit_scaling(model, graphs, count, false);
}

Tensor *inputs_of_nodes(Tape *tape, const Graph *graph) {
    const Tensor *scaling = scaling_of(tape->model, PIN_FEATURES_PROPERTY);
    const char **names = model_values(tape->model, PIN_FEATURES_PROPERTY);
    const float *mean = tensor_row(scaling, 0), *gain = tensor_row(scaling, 1);
    int32_t width = scaling->columns;
    bool hidden[MOST_FEATURES];
    for (int32_t i = 0; i < width; i++)
        hidden[i] = gain[i] == 0 || (graph->hides_liberty && is_liberty_feature(names[i]));
    Tensor *inputs = tape_tensor(tape, LENGTH(graph->nodes), width + 1);
#pragma omp parallel for if (inputs->rows > BLOCK_LINKS)
    for (int32_t n = 0; n < inputs->rows; n++) {
        float *row = tensor_row(inputs, n);
        row[width] = 0;
        for (int32_t i = 0; i < width; i++) {
            float value = hidden[i] ? NAN : pin_value(graph, n, i);
            row[i] = isnan(value) ? 0 : (value - mean[i]) * gain[i];
            row[width] = isnan(value) ? 1 : row[width];
        }
    }
    return inputs;
}

// The model's features usually lie side by side in the stream, and then convert as one vector.
static int32_t leading_run(const int32_t *columns, int32_t count) {
    int32_t length = 1;
    while (length < count && columns[length] == columns[0] + length)
        length++;
    return length;
}

VECTORISED static void decode_rows(const GraphInputs *inputs, const Tensor *scaling,
                                   const int32_t *pairs, int32_t count, float *restrict rows) {
    const float *mean = tensor_row(scaling, 0), *gain = tensor_row(scaling, 1);
    const int32_t *columns = inputs->pair_columns;
    int32_t width = scaling->columns, run = leading_run(columns, width), first = columns[0];
    run = run < WIDE_LANES ? 0 : run;
    for (int32_t r = 0; r < count; r++, rows += width) {
        prefetch_bytes(pair_row(inputs, pairs[MIN(r + ROWS_AHEAD, count - 1)]) + first,
                       (size_t)width);
        const uint8_t *codes = pair_row(inputs, pairs[r]);
        for (int32_t next = 0; next < run; next += WIDE_LANES) {
            int32_t start = MIN(next, run - WIDE_LANES); // the last vector may overlap
#pragma omp simd
            for (int32_t i = start; i < start + WIDE_LANES; i++)
                rows[i] = (feature_value(codes[first + i]) - mean[i]) * gain[i];
        }
        for (int32_t i = run; i < width; i++)
            rows[i] = (feature_value(codes[columns[i]]) - mean[i]) * gain[i];
    }
}

Tensor *inputs_of_links(Tape *tape, const Graph *graph, const Links *links, Span span) {
    const Tensor *scaling = scaling_of(tape->model, PAIR_FEATURES_PROPERTY);
    Tensor *inputs = tape_tensor(tape, span.count, scaling->columns);
#pragma omp parallel for if (span.count > 8 * BLOCK_LINKS)
    for (int32_t row = 0; row < span.count; row += BLOCK_LINKS)
        decode_rows(graph->inputs, scaling, links->pair + span.first + row,
                    MIN(BLOCK_LINKS, span.count - row), tensor_row(inputs, row));
    return inputs;
}
