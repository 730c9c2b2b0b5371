#include "captive/recognise/recogniser.h"

#include <string.h>

#include "nn/sparse/incremental.h"

_Static_assert((int)IMAGE_PLANE_LIMIT <= (int)CONVNET_PLANE_LIMIT, "a network reads any image");

static const struct {
    const char *name, *text;
} NETWORKS[] = {
    {DEFAULT_RECOGNISER, "conv32,conv64,pool3,drop0.5,conv32,conv64,pool3,drop0.5,fc250"},
    {"narrow", "conv8,conv16,pool3,conv8,conv16,pool3,fc64"},
    {"shallow", "conv16x5,pool4,conv32x5,pool4,fc64"},
    {"deep", "conv16,conv16,pool3,conv32,pool2,conv32,pool2,conv64,pool2,fc128,fc64"},
};

static const char *network_text(const char *architecture) {
    for (size_t i = 0; i < COUNT_OF(NETWORKS); i++)
        if (strcmp(NETWORKS[i].name, architecture) == 0)
            return NETWORKS[i].text;
    return architecture;
}

static void add_number(Model *model, const char *property, int32_t value) {
    model_add_value(model, property, arena_format(&model->arena, "%d", value));
}

Model *recogniser_model_new(const char *architecture, const Image *example,
                            const char *const *classes, int32_t class_count, uint64_t seed) {
    Model *model = model_new(architecture, seed);
    model_add_value(model, "network", network_text(architecture));
    model_add_value(model, "layers", example->layers);
    add_number(model, "width", example->planes[0].width);
    add_number(model, "height", example->planes[0].height);
    add_number(model, "pixel", example->pixel);
    add_number(model, "planes", example->plane_count);
    for (int32_t i = 0; i < class_count; i++)
        model_add_value(model, "classes", classes[i]);
    return model;
}

static const char **required(const Model *model, const char *property) {
    const char **values = model_values(model, property);
    if (!values)
        fail("%s: this %s model records no %s, so it is not one for cell images; "
             "give one that nntrain made from images",
             model->source, model->architecture, property);
    return values;
}

static int32_t required_number(const Model *model, const char *property, long least, long most) {
    const char *text = required(model, property)[0];
    char *end = NULL;
    long value = strtol(text, &end, 10);
    if (*end || value < least || value > most)
        fail("%s: the model's %s is '%s'; train it again", model->source, property, text);
    return (int32_t)value;
}

Recogniser *recogniser_new(Model *model) {
    if (model->next)
        fail("%s: this file holds several models; for images, give one model a file",
             model->source);
    Recogniser *recogniser = NEW(Recogniser, 1);
    recogniser->model = model;
    recogniser->layers = required(model, "layers")[0];
    recogniser->classes = required(model, "classes");
    recogniser->pixel = required_number(model, "pixel", 0, INT32_MAX);
    recogniser->shape = recogniser->templates.shape = (ConvnetShape){
        required_number(model, "width", 1, BITMAP_SIDE_LIMIT),
        required_number(model, "height", 1, BITMAP_SIDE_LIMIT),
        required_number(model, "planes", 1, IMAGE_PLANE_LIMIT), LENGTH(recogniser->classes)};
    recogniser->upright = !model_values(model, "orientations");
    const char *text = required(model, "network")[0];
    recogniser->matches_templates = strcmp(text, TEMPLATE_RECOGNISER) == 0;
    if (recogniser->shape.classes < 2)
        fail("%s: the model has one class; train it again", model->source);
    if (!recogniser->matches_templates) {
        recogniser->net = convnet_parse(text, recogniser->shape);
        convnet_attach(&recogniser->net, model);
    } else if (model->source) {
        templates_load(&recogniser->templates, model);
    }
    if (model->source) {
        const char **ids = required(model, "id"), **margins = required(model, "lead");
        recogniser->id = arrlast(ids); // each further training adds one
        recogniser->logit_margin = strtof(arrlast(margins), NULL);
        if (!(recogniser->logit_margin > 0))
            fail("%s: the model's lead is '%s'; train it again", model->source, arrlast(margins));
    }
    return recogniser;
}

void recogniser_free(Recogniser *recogniser) {
    templates_free(&recogniser->templates);
    free(recogniser);
}

int32_t recogniser_class(const Recogniser *recogniser, const char *class_name) {
    for (int32_t i = 0; i < recogniser->shape.classes; i++)
        if (strcmp(recogniser->classes[i], class_name) == 0)
            return i;
    return -1;
}

static _Noreturn void fail_unlike(const Recogniser *recogniser, const Image *image,
                                  const char *what, const char *found, const char *expected) {
    if (!recogniser->model->source)
        fail(
            "the image of %s has %s %s, but the first image has %s; train on images that are alike",
            image->name, what, found, expected);
    fail("%s: the model is for %s %s, but the image of %s has %s; "
         "make the images as for its training, or train another",
         recogniser->model->source, what, expected, image->name, found);
}

static void check_scale(const Recogniser *recogniser, const Image *image) {
    Arena arena = {0};
    const Bitmap *plane = image->planes;
    ConvnetShape shape = recogniser->shape;
    if (plane->width != shape.width || plane->height != shape.height)
        fail_unlike(recogniser, image, "image size",
                    arena_format(&arena, "%d x %d", plane->height, plane->width),
                    arena_format(&arena, "%d x %d", shape.height, shape.width));
    if (image->pixel != recogniser->pixel)
        fail_unlike(recogniser, image, "pixel size",
                    arena_format(&arena, "%g nm", (double)image->pixel / PM_PER_NM),
                    arena_format(&arena, "%g nm", (double)recogniser->pixel / PM_PER_NM));
}

void recogniser_check(const Recogniser *recogniser, const Image *image) {
    if (strcmp(image->layers, recogniser->layers) != 0 ||
        image->plane_count != recogniser->shape.planes)
        fail_unlike(recogniser, image, "layer", image->layers, recogniser->layers);
    check_scale(recogniser, image);
}

static const char *after_name(const char *names) {
    names += strcspn(names, ",");
    return names + (*names == ',');
}

void recogniser_find_planes(const Recogniser *recogniser, const Image *image, int32_t *planes) {
    const char *wanted = recogniser->layers;
    for (int32_t i = 0; i < recogniser->shape.planes; i++, wanted = after_name(wanted)) {
        size_t length = strcspn(wanted, ",");
        const char *name = image->layers;
        for (planes[i] = 0; strcspn(name, ",") != length || strncmp(name, wanted, length) != 0;
             name = after_name(name))
            if (++planes[i] == image->plane_count)
                fail_unlike(recogniser, image, "layer", image->layers, recogniser->layers);
    }
    check_scale(recogniser, image);
}

void recognise(const Recogniser *recogniser, const Bitmap *planes, float *logits) {
    Inference inference =
        inference_new(recogniser, planes, picture_bounds(planes, recogniser->shape.planes));
    memcpy(logits, inference_try(inference, (Rect){0}), recogniser->shape.classes * sizeof(float));
    inference_free(inference);
}

int32_t recogniser_guess(const Recogniser *recogniser, const Image *image, Mirroring mirroring) {
    int32_t places[IMAGE_PLANE_LIMIT];
    recogniser_find_planes(recogniser, image, places);
    Image turned = image_copy(image);
    image_mirror(&turned, mirroring);
    Bitmap planes[IMAGE_PLANE_LIMIT];
    for (int32_t i = 0; i < recogniser->shape.planes; i++)
        planes[i] = turned.planes[places[i]];
    float *logits = NEW(float, recogniser->shape.classes);
    recognise(recogniser, planes, logits);
    int32_t guess = highest_logit(logits, recogniser->shape.classes);
    free(logits);
    image_free(&turned);
    return guess;
}

int32_t highest_logit(const float *logits, int32_t count) {
    int32_t highest = 0;
    for (int32_t i = 1; i < count; i++)
        highest = logits[i] > logits[highest] ? i : highest;
    return highest;
}

Inference inference_new(const Recogniser *recogniser, const Bitmap *planes, Rect region) {
    if (recogniser->matches_templates)
        return (Inference){.match = template_match_new(&recogniser->templates, planes)};
    return (Inference){.probe = probe_new(&recogniser->net, planes, region)};
}

const float *inference_try(Inference inference, Rect changed) {
    return inference.probe ? probe_try(inference.probe, changed)
                           : template_match_try(inference.match, changed);
}

void inference_keep(Inference inference) {
    inference.probe ? probe_keep(inference.probe) : template_match_keep(inference.match);
}

void inference_free(Inference inference) {
    inference.probe ? probe_free(inference.probe) : template_match_free(inference.match);
}
