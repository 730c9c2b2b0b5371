#include "nn/image/windows.h"

int32_t slide_positions(Slide slide, int32_t length) {
    int32_t room = length + 2 * slide.padding - slide.size;
    return room < 0 ? 0 : room / slide.stride + 1;
}

Images slide_output(Slide slide, Images input) {
    return (Images){NULL, input.count, slide_positions(slide, input.height),
                    slide_positions(slide, input.width)};
}
