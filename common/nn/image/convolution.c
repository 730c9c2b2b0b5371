// Windows are copied into the rows of a matrix, a cache's worth at a time, and multiplied.
#include "nn/image/convolution.h"

#include <string.h>
#include <sys/param.h>

#include "base/threads.h"
#include "nn/image/winograd.h"
#include "nn/lanes.h"
#include "nn/matrix_product.h"

enum { BLOCK_VALUES = 1 << 12, LEAST_BLOCK_ROWS = 96 };

typedef struct {
    Filtering layer;
    Images input, output;
    Slide slide;
    int32_t block_rows;
} Pass;

typedef enum { GATHER, SCATTER } Direction;

// Windows side by side that have the same part within the image.
typedef struct {
    int32_t count, lines;
    size_t run;          // the values of one line
    size_t image, patch; // where the first window's part starts in each
} Stretch;

// The longest from output row `first` that ends by `end`.
ALWAYS_INLINE Stretch stretch_at(const Pass *pass, int32_t first, int32_t end) {
    Slide slide = pass->slide;
    int32_t width = pass->input.width, height = pass->input.height;
    int32_t line = first / pass->output.width, image = line / pass->output.height;
    int32_t x = first % pass->output.width * slide.stride - slide.padding;
    int32_t y = line % pass->output.height * slide.stride - slide.padding;
    int32_t left = MAX(x, 0), right = MIN(x + slide.size, width), top = MAX(y, 0);
    int32_t count = right - left < slide.size ? 1 : 1 + (width - right) / slide.stride;
    size_t channels = (size_t)pass->layer.input->columns;
    return (Stretch){MIN(count, end - first), MIN(y + slide.size, height) - top,
                     MAX(right - left, 0) * channels,
                     (((size_t)image * height + top) * width + left) * channels,
                     ((top - y) * slide.size + left - x) * channels};
}

// Gathering copies the input's values to the patches; scattering adds those to its gradient.
ALWAYS_INLINE void move_windows(const Pass *pass, Direction direction, int32_t first, int32_t count,
                                float *patches) {
    const Tensor *input = pass->layer.input;
    size_t depth = (size_t)pass->layer.weights->rows, step = pass->slide.stride * input->columns;
    for (int32_t end = first + count; first < end;) {
        Stretch stretch = stretch_at(pass, first, end);
        if (direction == GATHER && stretch.lines * stretch.run < depth)
            memset(patches, 0, stretch.count * depth * sizeof(float));
        for (int32_t line = 0; line < stretch.lines; line++) {
            float *pixels = (direction == GATHER ? input->value : input->gradient) + stretch.image +
                            line * pass->input.width * input->columns;
            float *part = patches + stretch.patch + line * pass->slide.size * input->columns;
            for (int32_t i = 0; i < stretch.count; i++, pixels += step, part += depth)
                if (direction == GATHER)
                    copy_values(part, pixels, stretch.run);
                else
                    add_values(pixels, part, stretch.run);
        }
        first += stretch.count;
        patches += stretch.count * depth;
    }
}

VECTORISED static void forward_block(const Pass *pass, int32_t first, float *patches) {
    const Filtering *layer = &pass->layer;
    int32_t count = MIN(pass->block_rows, layer->output->rows - first);
    int32_t depth = layer->weights->rows, filters = layer->weights->columns;
    float *sums = tensor_row(layer->output, first);
    move_windows(pass, GATHER, first, count, patches);
    matrix_product((Product){count, filters, depth, sums, filters, .bias = layer->bias->value},
                   (Operand){patches, depth}, (Operand){layer->weights->value, filters});
    activate(layer->activation, sums, (size_t)count * filters);
}

// `sum` takes the gradient of the bias, then that of the weights.
VECTORISED static void backward_block(const Pass *pass, int32_t first, int32_t count,
                                      float *patches, float *sum) {
    const Filtering *layer = &pass->layer;
    int32_t depth = layer->weights->rows, filters = layer->weights->columns;
    float *gradient = layer->output->gradient + (size_t)first * filters;
    activate_backward(layer->activation, tensor_row(layer->output, first), gradient,
                      (size_t)count * filters);
    if (layer->learns) {
        for (int32_t row = 0; row < count; row++)
            add_values(sum, gradient + row * filters, filters);
        move_windows(pass, GATHER, first, count, patches);
        matrix_product((Product){depth, filters, count, sum + filters, filters, .adds = true},
                       (Operand){patches, depth, true}, (Operand){gradient, filters});
    }
    if (layer->input->wants_gradient) {
        matrix_product((Product){count, depth, filters, patches, depth},
                       (Operand){gradient, filters}, (Operand){layer->filters, depth});
        move_windows(pass, SCATTER, first, count, patches);
    }
}

static float *new_patches(const Pass *pass) {
    return values_unset((size_t)pass->block_rows * pass->layer.weights->rows);
}

// A slice is a run of whole images, so no two slices add to one row of the input's gradient.
static void backward_slice(const void *context, Slice slice) {
    const Pass *pass = context;
    int32_t image_rows = pass->output.height * pass->output.width;
    int32_t end = slice_end(slice, pass->output.count) * image_rows;
    float *patches = new_patches(pass);
    for (int32_t first = slice_start(slice, pass->output.count) * image_rows; first < end;
         first += pass->block_rows)
        backward_block(pass, first, MIN(pass->block_rows, end - first), patches, slice.sum);
    values_free(patches);
}

static void backward(void *context) {
    Pass *pass = context;
    int32_t blocks = 1 + pass->layer.output->rows / pass->block_rows;
    filtering_backward(&pass->layer, backward_slice, pass, MIN(blocks, pass->output.count), false);
}

static void convolve_windows(Tape *tape, Pass pass) {
    int32_t rows = pass.layer.output->rows;
    pass.block_rows = MAX(LEAST_BLOCK_ROWS, BLOCK_VALUES / pass.layer.weights->rows / 24 * 24);
#pragma omp parallel if (rows > 2 * pass.block_rows)
    {
        float *patches = new_patches(&pass);
#pragma omp for schedule(guided)
        for (int32_t first = 0; first < rows; first += pass.block_rows)
            forward_block(&pass, first, patches);
        values_free(patches);
    }
    filtering_remember(tape, &pass.layer, backward, &pass, sizeof pass);
}

Images nn_convolve(Tape *tape, const char *name, Images input, Convolution convolution) {
    Slide slide = convolution.slide;
    Images output = slide_output(slide, input);
    Filtering layer = filtering_new(tape, name, input.pixels, slide.size * slide.size,
                                    output.count * output.height * output.width,
                                    convolution.filters, convolution.activation);
    output.pixels = layer.output;
    if (winograd_suits(&layer, slide))
        winograd_convolve(tape, layer, input);
    else
        convolve_windows(tape, (Pass){layer, input, output, slide});
    return output;
}
