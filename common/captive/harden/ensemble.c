#include "captive/harden/ensemble.h"

#include <string.h>

#include "base/array.h"
#include "captive/image/fabrication.h"

enum { FRINGE = 2 }; // pixels by which fabrication may have widened a shape that is removed

static Rect on_sample(const Sample *sample, Rect pixels) {
    int32_t width = sample->image.planes->width, height = sample->image.planes->height;
    Rect at = rect_moved(pixels, sample->offset);
    if (sample->mirroring & MIRRORED_X)
        at = (Rect){width - at.x1, at.y0, width - at.x0, at.y1};
    if (sample->mirroring & MIRRORED_Y)
        at = (Rect){at.x0, height - at.y1, at.x1, height - at.y0};
    return pixels_clipped(at, width, height);
}

static Sample sample_new(const SearchState *state, Mirroring mirroring, Random random) {
    Sample sample = {image_copy(&state->image), .mirroring = mirroring};
    Fabrication fabrication = fabrication_default(&sample.image);
    sample.offset = fabricate(&sample.image, &fabrication, random);
    image_mirror(&sample.image, mirroring);
    sample.kept = image_copy(&sample.image);
    return sample;
}

static const float *read_view(View *view, Rect changed, int32_t classes) {
    const float *logits = inference_try(view->inference, changed);
    for (int32_t k = 0; k < classes; k++)
        view->tried[k] = logits[k] / view->unit;
    return view->tried;
}

static void open_view(View *view, Sample *sample, const Recogniser *model, Rect region) {
    int32_t planes[IMAGE_PLANE_LIMIT], classes = model->shape.classes;
    recogniser_find_planes(model, &sample->image, planes);
    *view = (View){.sample = sample,
                   .unit = model->logit_margin,
                   .logits = NEW(float, classes),
                   .tried = NEW(float, classes)};
    for (int32_t i = 0; i < model->shape.planes; i++)
        view->planes[i] = sample->image.planes[planes[i]];
    Rect bounds = picture_bounds(view->planes, model->shape.planes);
    region = on_sample(sample, rect_grown(region, FRINGE));
    view->inference =
        inference_new(model, view->planes, edit_has(bounds) ? rect_hull(region, bounds) : region);
    memcpy(view->logits, read_view(view, (Rect){0}, classes), classes * sizeof(float));
}

Ensemble ensemble_new(const SearchState *state, Recogniser *const *models, int32_t samples,
                      bool mirrored, Random random) {
    Ensemble ensemble = {.classes = models[0]->shape.classes, .queries = samples * LENGTH(models)};
    ensemble.orientations = mirrored ? MIN(samples, MIRRORINGS) : 1;
    for (int32_t i = 0; i < samples; i++)
        arrput(ensemble.samples,
               sample_new(state, i % ensemble.orientations, random_fork(random, i)));
    View *view = arraddnptr(ensemble.views, ensemble.queries);
    foreach (sample, ensemble.samples)
        foreach (model, models)
            open_view(view++, sample, *model, state->region);
    return ensemble;
}

void ensemble_free(Ensemble *ensemble) {
    foreach (view, ensemble->views) {
        inference_free(view->inference);
        free(view->logits);
        free(view->tried);
    }
    foreach (sample, ensemble->samples) {
        image_free(&sample->image);
        image_free(&sample->kept);
    }
    arrfree(ensemble->views);
    arrfree(ensemble->samples);
}

// Leaves out the corners that touch nothing, as fabrication would.
static void fill_rounded(Bitmap *plane, Rect pixels) {
    Rect bare[4];
    int bare_count = 0;
    for (int corner = 0; corner < 4; corner++) {
        int32_t x = corner & 1 ? pixels.x1 - 1 : pixels.x0,
                y = corner & 2 ? pixels.y1 - 1 : pixels.y0;
        Rect pixel = {x, y, x + 1, y + 1};
        if (bitmap_count(plane, rect_grown(pixel, 1)) == 0)
            bare[bare_count++] = pixel;
    }
    bitmap_fill(plane, pixels, true);
    while (bare_count--)
        bitmap_fill(plane, bare[bare_count], false);
}

// Returns the pixels that may have changed.
static Rect draw(Sample *sample, const Move *move) {
    Rect changed = {0};
    foreach (change, move->changes, ((Span){0, move->change_count})) {
        bool removes = !change->value && edit_has(move->edit.removed);
        Rect pixels = on_sample(sample, rect_grown(change->pixels, removes ? FRINGE : 0));
        if (change->value)
            fill_rounded(&sample->image.planes[change->plane], pixels);
        else
            bitmap_fill(&sample->image.planes[change->plane], pixels, false);
        changed = change == move->changes ? pixels : rect_hull(changed, pixels);
    }
    return changed;
}

static void copy_rows(Image *to, const Image *from, Rect pixels) {
    for (int32_t plane = 0; plane < to->plane_count; plane++)
        memcpy(bitmap_row(&to->planes[plane], pixels.y0),
               bitmap_row(&from->planes[plane], pixels.y0),
               (size_t)(pixels.y1 - pixels.y0) * to->planes->stride * sizeof(uint64_t));
}

const float *ensemble_try(Ensemble *ensemble, View *view, const Move *move) {
    Rect changed = draw(view->sample, move);
    read_view(view, changed, ensemble->classes);
    copy_rows(&view->sample->image, &view->sample->kept, changed);
    ensemble->queries++;
    return view->tried;
}

void ensemble_keep(Ensemble *ensemble, const Move *move) {
    foreach (sample, ensemble->samples)
        copy_rows(&sample->kept, &sample->image, draw(sample, move));
    foreach (view, ensemble->views) {
        inference_keep(view->inference);
        memcpy(view->logits, view->tried, ensemble->classes * sizeof(float));
    }
}
