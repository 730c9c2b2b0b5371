#include "nn/image/windows.h"

int32_t slide_positions(Slide slide, int32_t length) {
    int32_t room = length + 2 * slide.padding - slide.size;
    return room < 0 ? 0 : room / slide.stride + 1;
}

Images slide_output(Slide slide, Images input) {
    return (Images){NULL, input.count, slide_positions(slide, input.height),
                    slide_positions(slide, input.width)};
}

static int32_t *list_window(int32_t *rows, Images input, int32_t size, int32_t top, int32_t left) {
    for (int32_t y = top; y < top + size; y++)
        for (int32_t x = left; x < left + size; x++) {
            bool inside = y >= 0 && y < input.height && x >= 0 && x < input.width;
            *rows++ = inside ? y * input.width + x : PADDING;
        }
    return rows;
}

Windows slide_windows(Tape *tape, Images input, Slide slide, Images *output) {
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
