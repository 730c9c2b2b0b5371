#include "nn/sparse/sparse_dense.h"

#include <math.h>

#include "base/threads.h"
#include "nn/lanes.h"
#include "nn/sparse/terms.h"

enum { BAND_PLACES = 128 }; // the weights of a band stay in the cache while every image uses them

typedef struct {
    SparseImages input;
    Activation activation;
    Tensor *weights, *bias, *output;
    bool learns;
} Pass;

VECTORISED static void forward_image(const Pass *pass, int32_t image) {
    const SparseImages *input = &pass->input;
    int32_t channels = input->pixels->columns, width = pass->output->columns;
    float *sums = tensor_row(pass->output, image);
    Term *terms = NEW(Term, channels);
    copy_values(sums, pass->bias->value, width);
    for (int32_t row = input->first[image]; row < input->first[image + 1]; row++) {
        int32_t count = find_terms(tensor_row(input->pixels, row), channels, terms);
        add_terms(sums, terms, count, tensor_row(pass->weights, input->place[row] * channels),
                  width);
    }
    activate(pass->activation, sums, width);
    free(terms);
}

VECTORISED static void backward_pixel(const Pass *pass, int32_t image, int32_t row, Term *terms) {
    Tensor *pixels = pass->input.pixels, *weights = pass->weights;
    size_t channels = (size_t)pixels->columns, width = (size_t)weights->columns;
    const float *gradient = pass->output->gradient + image * width;
    int32_t count = find_terms(tensor_row(pixels, row), channels, terms);
    for (const Term *term = terms; term < terms + count; term++) {
        size_t index = pass->input.place[row] * channels + term->index;
        if (pixels->wants_gradient)
            pixels->gradient[row * channels + term->index] +=
                dot_product(weights->value + index * width, gradient, width);
        if (!pass->learns)
            continue;
        add_scaled(weights->gradient + index * width, gradient, term->value, width);
        weights->touched[index] = true;
    }
}

static void backward_band(const Pass *pass, int32_t band) {
    const SparseImages *input = &pass->input;
    Term *terms = NEW(Term, input->pixels->columns);
    for (int32_t image = 0; image < input->image_count; image++)
        for (int32_t row = input->first[image]; row < input->first[image + 1]; row++)
            if (input->place[row] / BAND_PLACES == band)
                backward_pixel(pass, image, row, terms);
    free(terms);
}

static void start_learning(const Pass *pass) {
    const Tensor *output = pass->output;
    for (size_t first = 0; first < tensor_size(output); first += output->columns)
        add_values(tensor_gradient(pass->bias), output->gradient + first, output->columns);
    tensor_gradient(pass->weights);
    if (!pass->weights->touched)
        pass->weights->touched = NEW(bool, pass->weights->rows);
}

static void backward(void *context) {
    const Pass *pass = context;
    Tensor *output = pass->output;
    activate_backward(pass->activation, output->value, output->gradient, tensor_size(output));
    tensor_gradient(pass->input.pixels);
    if (pass->learns)
        start_learning(pass);
#pragma omp parallel for schedule(dynamic)
    for (int32_t band = 0; band <= pass->input.places / BAND_PLACES; band++)
        backward_band(pass, band);
}

Tensor *nn_sparse_dense(Tape *tape, const char *name, SparseImages input, int32_t width,
                        Activation activation) {
    int32_t depth = input.places * input.pixels->columns;
    Pass pass = {input, activation, .learns = tape->mode == TAPE_TRAINING};
    pass.weights = model_weights(tape->model, arena_format(&tape->arena, "%s.0", name), depth,
                                 width, sqrtf(2.0F / (float)depth));
    pass.bias =
        model_weights(tape->model, arena_format(&tape->arena, "%s.bias", name), 1, width, 0);
    pass.output = tape_tensor(tape, input.image_count, width);
#pragma omp parallel for schedule(dynamic)
    for (int32_t image = 0; image < input.image_count; image++)
        forward_image(&pass, image);
    if (pass.learns || input.pixels->wants_gradient)
        tape_remember(tape, pass.output, backward, &pass, sizeof pass);
    return pass.output;
}
