#include "captive/recognise/templates.h"

#include <string.h>

#include "base/array.h"
#include "base/threads.h"

enum { MOST_STEPS = 32 };

// Pixel p of the pattern lies on pixel p + shift of the picture.
typedef struct {
    const Pattern *pattern;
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
    Rect bounds = rect_moved(fit.pattern->bounds, fit.shift);
    int32_t bottom = MAX(bounds.y0, within.y0), top = MIN(bounds.y1, within.y1);
    int32_t first = MAX(bounds.x0, within.x0) / 64, end = (MIN(bounds.x1, within.x1) + 63) / 64;
    int64_t count = 0;
    for (int32_t plane = 0; plane < plane_count; plane++) {
        const Bitmap *pattern = &fit.pattern->planes[plane];
        for (int32_t word = first; word < end; word++)
            for (int32_t y = bottom; y < top; y++)
                count += __builtin_popcountll(bitmap_row(&planes[plane], y)[word] &
                                              word_at(bitmap_row(pattern, y - fit.shift.y),
                                                      pattern->stride, 64 * word - fit.shift.x));
    }
    return count;
}

// Shifts the pattern a pixel at a time for as long as the overlap grows.
static Fit climb(const Pattern *picture, int32_t plane_count, Fit fit) {
    static const Point STEPS[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    fit.overlap = overlap(picture->planes, plane_count, fit, picture->bounds);
    for (int way = 0, failures = 0, steps = 0; failures < 4 && steps < MOST_STEPS;) {
        Fit next = {fit.pattern, {fit.shift.x + STEPS[way].x, fit.shift.y + STEPS[way].y}};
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
static Fit best_fit(const Pattern *picture, int32_t plane_count, const Template *template) {
    Fit best = {.overlap = -1};
    foreach (pattern, template->patterns, ((Span){0, MIRRORINGS})) {
        Point to = rect_centre(picture->bounds), from = rect_centre(pattern->bounds);
        Point starts[] = {{0, 0}, {to.x - from.x, to.y - from.y}};
        for (int i = 0; i < (abs(starts[1].x) + abs(starts[1].y) > 3 ? 2 : 1); i++) {
            Fit fit = climb(picture, plane_count, (Fit){pattern, starts[i]});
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
static Pattern pattern_new(ConvnetShape shape, const Bitmap *planes, Mirroring mirroring) {
    Pattern pattern = {NEW(Bitmap, shape.planes)};
    for (int32_t i = 0; i < shape.planes; i++) {
        pattern.planes[i] =
            planes ? bitmap_copy(&planes[i]) : bitmap_new(shape.width, shape.height);
        bitmap_mirror(&pattern.planes[i], mirroring & MIRRORED_X, mirroring & MIRRORED_Y);
    }
    pattern.bounds = picture_bounds(pattern.planes, shape.planes);
    return pattern;
}

static void pattern_free(Pattern *pattern, int32_t plane_count) {
    for (int32_t i = 0; i < plane_count; i++)
        bitmap_free(&pattern->planes[i]);
    free(pattern->planes);
}

static Template template_new(ConvnetShape shape, int32_t class_index, const Bitmap *planes) {
    Template template = {class_index, area_within(planes, shape.planes, bitmap_extent(planes))};
    for (Mirroring mirroring = 0; mirroring < MIRRORINGS; mirroring++)
        template.patterns[mirroring] = pattern_new(shape, planes, mirroring);
    return template;
}

static void template_free(Template *template, int32_t plane_count) {
    foreach (pattern, template->patterns, ((Span){0, MIRRORINGS}))
        pattern_free(pattern, plane_count);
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
    Pattern first = pattern_new(shape, pictures[0], 0), common = pattern_new(shape, NULL, 0);
    int32_t *votes = NEW(int32_t, shape.planes * plane_size);
    for (int32_t i = 0; i < count; i++) {
        Template copy = template_new(shape, 0, pictures[i]);
        Fit fit = best_fit(&first, shape.planes, &copy);
        for (int32_t plane = 0; plane < shape.planes; plane++)
            vote(&common.planes[plane], votes + plane * plane_size, (count + 1) / 2,
                 &fit.pattern->planes[plane], fit.shift);
        template_free(&copy, shape.planes);
    }
    arrput(templates->all, template_new(shape, class_index, common.planes));
    free(votes);
    pattern_free(&first, shape.planes);
    pattern_free(&common, shape.planes);
}

// In a model a template is a row with its class and then a row for each run of set pixels.
enum { RUN_PLANE, RUN_Y, RUN_LEFT, RUN_RIGHT, RUN_COLUMNS };
static const float CLASS_ROW = -1; // in place of the plane; the class is in place of y

static void add_run(float **runs, float plane, int32_t y, int32_t left, int32_t right) {
    float run[RUN_COLUMNS] = {plane, (float)y, (float)left, (float)right};
    memcpy(arraddnptr(*runs, RUN_COLUMNS), run, sizeof run);
}

static void add_runs(float **runs, const Pattern *pattern, int32_t plane) {
    for (int32_t y = pattern->bounds.y0; y < pattern->bounds.y1; y++)
        for (int32_t x = pattern->bounds.x0; x < pattern->bounds.x1; x++) {
            int32_t left = x;
            while (x < pattern->bounds.x1 && bitmap_get(&pattern->planes[plane], x, y))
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
            add_runs(&runs, &template->patterns[0], plane);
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
        Pattern drawn = pattern_new(shape, NULL, 0);
        while (++row < rows && tensor_row(runs, row)[RUN_PLANE] != CLASS_ROW) {
            const float *run = tensor_row(runs, row);
            int32_t y = stored_number(model, run[RUN_Y], shape.height);
            Rect pixels = {stored_number(model, run[RUN_LEFT], shape.width), y,
                           stored_number(model, run[RUN_RIGHT], shape.width + 1), y + 1};
            bitmap_fill(&drawn.planes[stored_number(model, run[RUN_PLANE], shape.planes)], pixels,
                        true);
        }
        arrput(templates->all, template_new(shape, class_index, drawn.planes));
        pattern_free(&drawn, shape.planes);
    }
}

struct TemplateMatch {
    const Templates *templates;
    const Bitmap *planes;
    Pattern kept;
    Fit *fits;
    int64_t area, tried_area, *tried_overlaps;
    Rect changed;
    float *logits;
};

TemplateMatch *template_match_new(const Templates *templates, const Bitmap *planes) {
    ConvnetShape shape = templates->shape;
    int32_t count = LENGTH(templates->all);
    TemplateMatch *match = NEW(TemplateMatch, 1);
    *match = (TemplateMatch){.templates = templates,
                             .planes = planes,
                             .kept = pattern_new(shape, planes, 0),
                             .fits = NEW(Fit, count),
                             .tried_overlaps = NEW(int64_t, count),
                             .logits = NEW(float, shape.classes)};
    match->area = area_within(planes, shape.planes, match->kept.bounds);
    for (int32_t i = 0; i < count; i++)
        match->fits[i] = best_fit(&match->kept, shape.planes, &templates->all[i]);
    return match;
}

const float *template_match_try(TemplateMatch *match, Rect changed) {
    const Templates *templates = match->templates;
    const Bitmap *after = match->planes, *before = match->kept.planes;
    int32_t planes = templates->shape.planes;
    match->changed = changed;
    match->tried_area =
        match->area + area_within(after, planes, changed) - area_within(before, planes, changed);
    memset(match->logits, 0, templates->shape.classes * sizeof(float));
    for (int32_t i = 0; i < LENGTH(templates->all); i++) {
        Fit fit = match->fits[i];
        fit.overlap += overlap(after, planes, fit, changed) - overlap(before, planes, fit, changed);
        match->tried_overlaps[i] = fit.overlap;
        float *logit = &match->logits[templates->all[i].class_index];
        float both = (float)(match->tried_area + templates->all[i].area);
        *logit = MAX(*logit, both > 0 ? 200 * (float)fit.overlap / both : 100);
    }
    return match->logits;
}

void template_match_keep(TemplateMatch *match) {
    match->area = match->tried_area;
    for (int32_t i = 0; i < LENGTH(match->templates->all); i++)
        match->fits[i].overlap = match->tried_overlaps[i];
    for (int32_t i = 0; i < match->templates->shape.planes; i++)
        for (int32_t y = match->changed.y0; y < match->changed.y1; y++)
            memcpy(bitmap_row(&match->kept.planes[i], y), bitmap_row(&match->planes[i], y),
                   match->planes[i].stride * sizeof(uint64_t));
}

void template_match_free(TemplateMatch *match) {
    pattern_free(&match->kept, match->templates->shape.planes);
    free(match->fits);
    free(match->tried_overlaps);
    free(match->logits);
    free(match);
}
