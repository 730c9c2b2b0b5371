#include "captive/recognise/templates.h"

#include <string.h>

#include "base/array.h"
#include "base/threads.h"

enum { MOST_STEPS = 32 };

// Pixel p of the stencil lies on pixel p + shift of the picture.
typedef struct {
    const Stencil *stencil;
    Point shift;
    int64_t overlap;
} Fit;

// The 64 pixels from x on.
static inline uint64_t word_at(const uint64_t *row, int32_t words, int32_t x) {
    int32_t word = x >> 6, shift = x & 63;
    uint64_t low = word >= 0 && word < words ? row[word] : 0;
    uint64_t high = word + 1 >= 0 && word + 1 < words ? row[word + 1] : 0;
    return low >> shift | high << 1 << (63 - shift);
}

// Counts in whole words of the picture, so it may reach left and right of `within`.
VECTORISED static int64_t overlap(const Bitmap *planes, int32_t plane_count, Fit fit, Rect within) {
    Rect bounds = rect_moved(fit.stencil->bounds, fit.shift);
    int32_t bottom = MAX(bounds.y0, within.y0), top = MIN(bounds.y1, within.y1);
    int32_t first = MAX(bounds.x0, within.x0) / 64, end = (MIN(bounds.x1, within.x1) + 63) / 64;
    int64_t count = 0;
    for (int32_t plane = 0; plane < plane_count; plane++) {
        const Bitmap *stencil = &fit.stencil->planes[plane];
        for (int32_t word = first; word < end; word++)
            for (int32_t y = bottom; y < top; y++)
                count += __builtin_popcountll(bitmap_row(&planes[plane], y)[word] &
                                              word_at(bitmap_row(stencil, y - fit.shift.y),
                                                      stencil->stride, 64 * word - fit.shift.x));
    }
    return count;
}

// Shifts the stencil a pixel at a time for as long as the overlap grows.
static Fit climb(const Stencil *picture, int32_t plane_count, Fit fit) {
    static const Point STEPS[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    fit.overlap = overlap(picture->planes, plane_count, fit, picture->bounds);
    for (int way = 0, failures = 0, steps = 0; failures < 4 && steps < MOST_STEPS;) {
        Fit next = {fit.stencil, {fit.shift.x + STEPS[way].x, fit.shift.y + STEPS[way].y}};
        next.overlap = overlap(picture->planes, plane_count, next, picture->bounds);
        if (next.overlap > fit.overlap) {
            fit = next;
            failures = 0;
            steps++;
        } else {
            failures++;
            way = (way + 1) % 4;
        }
    }
    return fit;
}

// Starts from the middle of the frame, and from the middle of the shapes if that is elsewhere.
static Fit best_fit(const Stencil *picture, int32_t plane_count, const Template *template) {
    Fit best = {.overlap = -1};
    foreach (stencil, template->stencils, ((Span){0, MIRRORINGS})) {
        Point to = rect_centre(picture->bounds), from = rect_centre(stencil->bounds);
        Point starts[] = {{0, 0}, {to.x - from.x, to.y - from.y}};
        for (int i = 0; i < (abs(starts[1].x) + abs(starts[1].y) > 3 ? 2 : 1); i++) {
            Fit fit = climb(picture, plane_count, (Fit){stencil, starts[i]});
            best = fit.overlap > best.overlap ? fit : best;
        }
    }
    return best;
}

static int64_t area_within(const Bitmap *planes, int32_t plane_count, Rect pixels) {
    int64_t area = 0;
    for (int32_t plane = 0; plane < plane_count; plane++)
        area += bitmap_count(&planes[plane], pixels);
    return area;
}

// NULL stands for blank planes.
static Stencil stencil_new(ConvnetShape shape, const Bitmap *planes, int mirroring) {
    Stencil stencil = {NEW(Bitmap, shape.planes)};
    for (int32_t i = 0; i < shape.planes; i++) {
        stencil.planes[i] =
            planes ? bitmap_copy(&planes[i]) : bitmap_new(shape.width, shape.height);
        bitmap_mirror(&stencil.planes[i], mirroring & 1, mirroring & 2);
    }
    stencil.bounds = picture_bounds(stencil.planes, shape.planes);
    return stencil;
}

static void stencil_free(Stencil *stencil, int32_t plane_count) {
    for (int32_t i = 0; i < plane_count; i++)
        bitmap_free(&stencil->planes[i]);
    free(stencil->planes);
}

static Template template_new(ConvnetShape shape, int32_t class_index, const Bitmap *planes) {
    Template template = {class_index, area_within(planes, shape.planes, bitmap_extent(planes))};
    for (int mirroring = 0; mirroring < MIRRORINGS; mirroring++)
        template.stencils[mirroring] = stencil_new(shape, planes, mirroring);
    return template;
}

static void template_free(Template *template, int32_t plane_count) {
    foreach (stencil, template->stencils, ((Span){0, MIRRORINGS}))
        stencil_free(stencil, plane_count);
}

void templates_free(Templates *templates) {
    foreach (template, templates->all)
        template_free(template, templates->shape.planes);
    arrfree(templates->all);
}

// Sets in `common` each pixel that gets its `needed`th vote.
static void vote(Bitmap *common, int32_t *votes, int32_t needed, const Bitmap *voter, Point shift) {
    Rect bounds =
        pixels_clipped(rect_moved(bitmap_bounds(voter), shift), voter->width, voter->height);
    for (int32_t y = bounds.y0; y < bounds.y1; y++)
        for (int32_t x = bounds.x0; x < bounds.x1; x++)
            if (bitmap_get(voter, x - shift.x, y - shift.y) &&
                ++votes[y * voter->width + x] == needed)
                bitmap_flip(common, x, y);
}

void templates_learn(Templates *templates, int32_t class_index, const Bitmap *const *pictures,
                     int32_t count) {
    ConvnetShape shape = templates->shape;
    size_t plane_size = (size_t)shape.width * shape.height;
    Stencil first = stencil_new(shape, pictures[0], 0), common = stencil_new(shape, NULL, 0);
    int32_t *votes = NEW(int32_t, shape.planes * plane_size);
    for (int32_t i = 0; i < count; i++) {
        Template copy = template_new(shape, 0, pictures[i]);
        Fit fit = best_fit(&first, shape.planes, &copy);
        for (int32_t plane = 0; plane < shape.planes; plane++)
            vote(&common.planes[plane], votes + plane * plane_size, (count + 1) / 2,
                 &fit.stencil->planes[plane], fit.shift);
        template_free(&copy, shape.planes);
    }
    arrput(templates->all, template_new(shape, class_index, common.planes));
    free(votes);
    stencil_free(&first, shape.planes);
    stencil_free(&common, shape.planes);
}

// In a model a template is a row with its class and then a row for each run of set pixels.
enum { RUN_PLANE, RUN_Y, RUN_LEFT, RUN_RIGHT, RUN_COLUMNS };
static const float CLASS_ROW = -1; // in place of the plane; the class is in place of y

static void add_run(float **runs, float plane, int32_t y, int32_t left, int32_t right) {
    float run[RUN_COLUMNS] = {plane, (float)y, (float)left, (float)right};
    memcpy(arraddnptr(*runs, RUN_COLUMNS), run, sizeof run);
}

static void add_runs(float **runs, const Stencil *stencil, int32_t plane) {
    for (int32_t y = stencil->bounds.y0; y < stencil->bounds.y1; y++)
        for (int32_t x = stencil->bounds.x0; x < stencil->bounds.x1; x++) {
            int32_t left = x;
            while (x < stencil->bounds.x1 && bitmap_get(&stencil->planes[plane], x, y))
                x++;
            if (left < x)
                add_run(runs, (float)plane, y, left, x);
        }
}

void templates_store(const Templates *templates, Model *model) {
    float *runs = NULL;
    foreach (template, templates->all) {
        add_run(&runs, CLASS_ROW, template->class_index, 0, 0);
        for (int32_t plane = 0; plane < templates->shape.planes; plane++)
            add_runs(&runs, &template->stencils[0], plane);
    }
    Tensor *tensor = model_weights(model, "templates", LENGTH(runs) / RUN_COLUMNS, RUN_COLUMNS, 0);
    tensor->wants_gradient = false;
    for (int32_t i = 0; i < LENGTH(runs); i++)
        tensor->value[i] = runs[i];
    arrfree(runs);
}

static int32_t stored_number(const Model *model, float value, int32_t end) {
    if (!(value >= 0 && value < (float)end))
        fail("%s: a template is damaged; train the model again", model->source);
    return (int32_t)value;
}

void templates_load(Templates *templates, Model *model) {
    ConvnetShape shape = templates->shape;
    int32_t rows = LENGTH(model->weights) ? model->weights[0]->tensor.rows : 1;
    const Tensor *runs = model_weights(model, "templates", rows, RUN_COLUMNS, 0);
    for (int32_t row = 0; row < rows;) {
        int32_t class_index = stored_number(model, tensor_row(runs, row)[RUN_Y], shape.classes);
        Stencil drawn = stencil_new(shape, NULL, 0);
        while (++row < rows && tensor_row(runs, row)[RUN_PLANE] != CLASS_ROW) {
            const float *run = tensor_row(runs, row);
            int32_t y = stored_number(model, run[RUN_Y], shape.height);
            Rect pixels = {stored_number(model, run[RUN_LEFT], shape.width), y,
                           stored_number(model, run[RUN_RIGHT], shape.width + 1), y + 1};
            bitmap_fill(&drawn.planes[stored_number(model, run[RUN_PLANE], shape.planes)], pixels,
                        true);
        }
        arrput(templates->all, template_new(shape, class_index, drawn.planes));
        stencil_free(&drawn, shape.planes);
    }
}

struct Matching {
    const Templates *templates;
    const Bitmap *planes;
    Stencil kept;
    Fit *fits;
    int64_t area, tried_area, *tried_overlaps;
    Rect changed;
    float *logits;
};

Matching *matching_new(const Templates *templates, const Bitmap *planes) {
    ConvnetShape shape = templates->shape;
    int32_t count = LENGTH(templates->all);
    Matching *matching = NEW(Matching, 1);
    *matching = (Matching){templates,
                           planes,
                           stencil_new(shape, planes, 0),
                           NEW(Fit, count),
                           .tried_overlaps = NEW(int64_t, count),
                           .logits = NEW(float, shape.classes)};
    matching->area = area_within(planes, shape.planes, matching->kept.bounds);
    for (int32_t i = 0; i < count; i++)
        matching->fits[i] = best_fit(&matching->kept, shape.planes, &templates->all[i]);
    return matching;
}

const float *matching_try(Matching *matching, Rect changed) {
    const Templates *templates = matching->templates;
    const Bitmap *after = matching->planes, *before = matching->kept.planes;
    int32_t planes = templates->shape.planes;
    matching->changed = changed;
    matching->tried_area =
        matching->area + area_within(after, planes, changed) - area_within(before, planes, changed);
    memset(matching->logits, 0, templates->shape.classes * sizeof(float));
    for (int32_t i = 0; i < LENGTH(templates->all); i++) {
        Fit fit = matching->fits[i];
        fit.overlap += overlap(after, planes, fit, changed) - overlap(before, planes, fit, changed);
        matching->tried_overlaps[i] = fit.overlap;
        float *logit = &matching->logits[templates->all[i].class_index];
        float both = (float)(matching->tried_area + templates->all[i].area);
        *logit = MAX(*logit, both > 0 ? 200 * (float)fit.overlap / both : 100);
    }
    return matching->logits;
}

void matching_keep(Matching *matching) {
    matching->area = matching->tried_area;
    for (int32_t i = 0; i < LENGTH(matching->templates->all); i++)
        matching->fits[i].overlap = matching->tried_overlaps[i];
    for (int32_t i = 0; i < matching->templates->shape.planes; i++)
        for (int32_t y = matching->changed.y0; y < matching->changed.y1; y++)
            memcpy(bitmap_row(&matching->kept.planes[i], y), bitmap_row(&matching->planes[i], y),
                   matching->planes[i].stride * sizeof(uint64_t));
}

void matching_free(Matching *matching) {
    stencil_free(&matching->kept, matching->templates->shape.planes);
    free(matching->fits);
    free(matching->tried_overlaps);
    free(matching->logits);
    free(matching);
}
