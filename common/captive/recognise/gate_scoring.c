#include "captive/recognise/gate_scoring.h"

#include <string.h>

#include "base/array.h"
#include "captive/image/image_stream.h"
#include "captive/recognise/recogniser.h"
#include "captive/recognise/training_record.h"
#include "nn/loss.h"

enum { BATCH = 64 };

typedef struct {
    const char *model;
    bool last_was_its; // a gradient belongs to the score before it
} EarlierScores;

static bool is_earlier_score(const Record *record, void *context) {
    EarlierScores *earlier = context;
    if (annotation_kind(record) != ANNOTATION_SCORE)
        return false;
    Arena arena = {0};
    if (!record_is(record, "gate_gradient"))
        earlier->last_was_its = strcmp(get_text(record, "model", &arena), earlier->model) == 0;
    arena_free(&arena);
    return earlier->last_was_its;
}

static void write_recogniser(Writer *writer, const Recogniser *recogniser) {
    record_begin(writer, "recogniser");
    put_text(writer, "model", recogniser->id);
    put_text(writer, "architecture", recogniser->model->architecture);
    put_text(writer, "layers", recogniser->layers);
    put_texts(writer, "classes", recogniser->classes, arrlenu(recogniser->classes));
    record_end(writer);
}

static void write_score(Writer *writer, const Recogniser *recogniser, const Image *image,
                        const TrainingRecord *trained_on, float *logits) {
    int32_t classes = recogniser->shape.classes;
    record_begin(writer, "gate_score");
    put_text(writer, "model", recogniser->id);
    put_text(writer, "name", image->name);
    put_integer(writer, "variant", image->variant);
    put_integer(writer, "copy", image->copy);
    put_text(writer, "class", image->class_name);
    put_text(writer, "guess", recogniser->classes[highest_logit(logits, classes)]);
    put_text(writer, "split", SPLIT_NAMES[training_record_split(trained_on, image)]);
    put_flag(writer, "edited_since_training", training_record_is_outdated(trained_on, image));
    put_flag(writer, "edited_against_model",
             image->against && strstr(image->against, recogniser->id));
    softmax(logits, (Groups){1, (const int32_t[]){0, classes}}, logits);
    put_items(writer, "probabilities", COLUMN_F32, logits, classes);
    record_end(writer);
}

static void write_gradient(Writer *writer, PixelGradient gradient) {
    record_begin(writer, "gate_gradient");
    put_items(writer, "box", COLUMN_I32, &gradient.box, 4);
    put_items(writer, "values", COLUMN_F32, gradient.values, gradient.count);
    record_end(writer);
    values_free(gradient.values);
}

void gate_score(Reader *reader, Writer *writer, Model *model, bool with_gradients) {
    Recogniser *recogniser = recogniser_new(model);
    if (with_gradients &&
        (recogniser->matches_templates || recogniser->net.layers[1].kind != NET_CONVOLUTION))
        fail(
            "%s: only a network that starts with a convolution has gradients; leave out --gradient",
            model->source);
    PixelGradient gradients[BATCH];
    TrainingRecord trained_on = training_record_of(model);
    ImageStream stream = {.reader = reader,
                          .writer = writer,
                          .visit = is_earlier_score,
                          .context = &(EarlierScores){recogniser->id}};
    size_t classes = (size_t)recogniser->shape.classes;
    Image *images = NEW(Image, BATCH);
    float *logits = NEW(float, BATCH *classes);
    int64_t total = 0;
    for (int32_t count = 0; (count = images_read(&stream, images, BATCH)); total += count) {
        foreach (image, images, ((Span){0, count}))
            recogniser_check(recogniser, image);
#pragma omp parallel for schedule(dynamic)
        for (int32_t i = 0; i < count; i++) {
            recognise(recogniser, images[i].planes, logits + i * classes);
            if (with_gradients)
                gradients[i] =
                    convnet_gradient(model, &recogniser->net, images[i].planes,
                                     highest_logit(logits + i * classes, (int32_t)classes));
        }
        if (total == 0)
            write_recogniser(writer, recogniser);
        for (int32_t i = 0; i < count; i++) {
            image_write(writer, &images[i]);
            image_stream_annotate(&stream, i, 0);
            write_score(writer, recogniser, &images[i], &trained_on, logits + i * classes);
            if (with_gradients)
                write_gradient(writer, gradients[i]);
            image_free(&images[i]);
        }
    }
    free(images);
    free(logits);
    image_stream_free(&stream);
    training_record_free(&trained_on);
    recogniser_free(recogniser);
}
