#include "captive/hardening.h"

#include <string.h>

#include "base/array.h"
#include "base/progress.h"
#include "captive/image_stream.h"
#include "captive/search_report.h"
#include "captive/twin.h"

enum { BATCH = 256 };

typedef struct {
    const Hardening *hardening;
    const char *against;
    const Library *twinned; // the library that `twins` are of
    Twin *twins;
    SearchReport report;
    Arena arena;
} Job;

// drcfilter calls every image legal, edited or not.
static bool is_edited(const Image *image) {
    return image->edits || image->stage == IMAGE_PERTURBED || image->stage == IMAGE_PAPER_RULE;
}

static const char *check_models(Recogniser *const *models, Arena *arena) {
    const char *ids = "";
    foreach (model, models) {
        const Recogniser *one = *model;
        bool same = one->shape.classes == models[0]->shape.classes;
        for (int32_t k = 0; same && k < one->shape.classes; k++)
            same = strcmp(one->classes[k], models[0]->classes[k]) == 0;
        if (!same)
            fail("%s: the model's classes are not those of %s; "
                 "train all the models on one library",
                 one->model->source, models[0]->model->source);
        ids = arena_format(arena, "%s%s%s", ids, *ids ? "," : "", one->id);
    }
    return ids;
}

static void check_image(const SearchSettings *settings, const Image *image) {
    int32_t planes[IMAGE_PLANE_LIMIT];
    foreach (model, settings->models)
        recogniser_find_planes(*model, image, planes);
    if (settings->unconstrained)
        return;
    if (!image->cell)
        fail("%s is a picture without a cell, so no edit can be checked; give --unconstrained",
             image->name);
    if (image->copy)
        fail("the image of %s has been through morph, but fabrication comes after the edit; "
             "put morph after drcfilter",
             image->name);
    if (settings->method != METHOD_TWIN)
        draft_check_rules(image);
}

static const Twin *twin_of(const Job *job, const Image *image) {
    foreach (twin, job->twins)
        if (twin->cell == image->cell)
            return twin;
    return NULL;
}

static Finding untouched(const Image *image, Stop why) {
    return (Finding){image_copy(image), .stop = why};
}

static Finding twinned(const Twin *twin, const Image *image) {
    if (!twin)
        return untouched(image, STOP_NO_TWIN);
    Finding finding = {image_copy(image), LENGTH(twin->edits), .stop = STOP_TWINNED};
    finding.image.edits = edits_copy(twin->edits);
    finding.image.stage = IMAGE_PROPOSED;
    image_draw(&finding.image);
    return finding;
}

// The image before any edit, if that can be known.
static Image as_designed(const Image *image) {
    Image original = image_copy(image);
    if (image->cell && is_edited(image)) {
        arrfree(original.edits);
        original.stage = IMAGE_ORIGINAL;
        original.against = NULL;
        image_draw(&original);
    }
    return original;
}

static Finding control(const Job *job, const Image *image, const Image *original, Random random) {
    int64_t pixels = pixels_changed(original, image);
    if (pixels == 0 && !(image->against && *image->against)) {
        Rect bounds = picture_bounds(image->planes, image->plane_count);
        pixels = (int64_t)(job->hardening->random_share * (bounds.x1 - bounds.x0) *
                           (bounds.y1 - bounds.y0));
    }
    return search_at_random(&job->hardening->search, original, pixels, random);
}

static Finding find(const Job *job, const Image *image, const Image *original) {
    const SearchSettings *settings = &job->hardening->search;
    Random random = random_fork_named(random_from_seed(job->hardening->seed), image->name);
    random = random_fork(random_fork(random, image->variant), image->copy);
    if (settings->method != METHOD_RANDOM && is_edited(image))
        return untouched(image, STOP_EDITED_BEFORE);
    if (settings->method == METHOD_TWIN)
        return twinned(twin_of(job, image), image);
    if (!*image->class_name || (method_asks_models(settings->method) &&
                                recogniser_class(settings->models[0], image->class_name) < 0))
        return untouched(image, STOP_NO_CLASS);
    if (settings->method == METHOD_RANDOM)
        return control(job, image, original, random);
    Finding finding = search_image(settings, image, random);
    finding.image.against = job->against;
    return finding;
}

// One search: of an image, or toward one of its variants.
typedef struct {
    const Image *image;
    int32_t variant; // 0 for the image itself
    Outcome outcome;
} Task;

static void run_task(const Job *job, Task *task) {
    Image image = *task->image;
    image.variant = task->variant ? task->variant : image.variant;
    Image original = as_designed(&image);
    Outcome *outcome = &task->outcome;
    *outcome = (Outcome){find(job, &image, &original), .twin = twin_of(job, &image)};
    outcome->pixels = pixels_changed(&original, &outcome->finding.image);
    if (outcome->finding.moves == 0)
        outcome->finding.image.variant = task->image->variant;
    image_free(&original);
}

static void treat_batch(Job *job, Writer *writer, const Image *images, int32_t count) {
    Task *tasks = NULL;
    foreach (image, images, ((Span){0, count})) {
        int32_t variants = is_edited(image) ? 0 : job->hardening->variants;
        for (int32_t variant = MIN(1, variants); variant <= variants; variant++)
            arrput(tasks, ((Task){image, variant}));
    }
    int32_t done = 0;
#pragma omp parallel for schedule(dynamic)
    for (int32_t i = 0; i < LENGTH(tasks); i++) {
        run_task(job, &tasks[i]);
#pragma omp critical
        progress("searching", ++done, LENGTH(tasks));
    }
    foreach (task, tasks) {
        // A variant without edits is the cell again, which is written once.
        if (task->variant <= 1 || task->outcome.finding.moves) {
            image_write(writer, &task->outcome.finding.image);
            search_report_add(&job->report, writer, &task->outcome);
        }
        image_free(&task->outcome.finding.image);
    }
    arrfree(tasks);
}

void harden_stream(Reader *reader, Writer *writer, const Hardening *hardening) {
    const SearchSettings *settings = &hardening->search;
    Job job = {hardening, .report = search_report_new(settings->method, hardening->report)};
    job.against = check_models(settings->models, &job.arena);
    ImageStream stream = {reader, writer};
    Image *images = NEW(Image, BATCH);
    for (int32_t count = 0; (count = images_read(&stream, images, BATCH));) {
        for (int32_t i = 0; i < count; i++)
            check_image(settings, &images[i]);
        if (settings->method == METHOD_TWIN && job.twinned != images->library) {
            twins_free(job.twins);
            job.twins = twins_find(job.twinned = images->library);
        }
        treat_batch(&job, writer, images, count);
        while (count--)
            image_free(&images[count]);
    }
    search_report_finish(&job.report);
    twins_free(job.twins);
    free(images);
    image_stream_free(&stream);
    arena_free(&job.arena);
}
