#include "captive/recognise/recogniser.h"
#include "harness.h"

void fuzz_one(const Input *input) {
    Model *model = model_read(reader_from_memory(input->name, input->bytes, input->size));
    Recogniser *recogniser = recogniser_new(model);
    ConvnetShape shape = recogniser->shape;
    if (recogniser->matches_templates && (int64_t)shape.width * shape.height < 1 << 16) {
        Bitmap planes[IMAGE_PLANE_LIMIT];
        float *logits = NEW(float, (size_t)shape.classes);
        planes[0] = bitmap_new(shape.width, shape.height);
        bitmap_fill(planes, (Rect){0, 0, 1, 1}, true);
        for (int32_t i = 1; i < shape.planes; i++)
            planes[i] = planes[0];
        recognise(recogniser, planes, logits);
        bitmap_free(planes);
        free(logits);
    }
    recogniser_free(recogniser);
    model_free(model);
}
