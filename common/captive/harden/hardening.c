#include "captive/harden/hardening.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/progress.h"
#include "captive/drc/check.h"
#include "captive/harden/redraw.h"
#include "captive/harden/search_report.h"
#include "captive/harden/search_state.h"
#include "captive/image/editable.h"
#include "captive/image/image_stream.h"
#include "captive/library/placed_design.h"

enum { BATCH = 256 };
static const double MOST_EFFORT = 4;

typedef struct {
    const Hardening *hardening;
    const char *against;
    TwinSearch twins;     // in the present library
    const Cell **twinned; // stb_ds array: those of the twins whose images have come
    Judges judges;        // of the present library's images, if the method draws decoys
    SearchReport report;
    int64_t replaced; // images whose edits a control has replaced
    Sources sources;
    PlacedDesign design; // all zero without one
    ImageStream stream;
    Arena arena;
} Job;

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

static bool is_control(const Hardening *hardening, const Image *image) {
    return hardening->matches_search && image->searched;
}

// New edits are made on top of the earlier ones.
static void check_earlier_edits(const Image *image) {
    if (image_has_free_changes(image))
        fail("the image of %s has changed pixels and no edits for them, which legal edits would "
             "replace; put drcfilter, without --paper, before this advgen",
             image->name);
    ViolationKind fault = image->edits
                              ? check_edits(&image->library->rules, image->cell, image->edits).rule
                              : NO_VIOLATION;
    if (fault)
        fail("the edits that %s has are illegal: %s; put drcfilter before this advgen", image->name,
             violation_text(fault));
}

static void check_image(const Hardening *hardening, const Image *image) {
    const SearchSettings *settings = &hardening->search;
    int32_t planes[IMAGE_PLANE_LIMIT];
    foreach (model, settings->models)
        recogniser_find_planes(*model, image, planes);
    if (image->instance)
        fail("the images are of placed instances, but edits are made to cells; give --def to "
             "advgen instead of rasterize");
    if (settings->unconstrained)
        return;
    if (!image->cell)
        fail("%s is a picture without a cell, so no edit can be checked; give --unconstrained",
             image->name);
    if (image->copy)
        fail("the image of %s has been through morph, but fabrication comes after the edit; "
             "put morph after drcfilter",
             image->name);
    image_require_editable(image);
    if (!is_control(hardening, image))
        check_earlier_edits(image);
}

// Another shard may hold the partner, so this is no error.
static void tell_lone_twins(const Job *job) {
    foreach (partner, job->twins.twins) {
        bool has_come = false;
        foreach (cell, job->twinned)
            has_come |= *cell == partner->cell;
        foreach (cell, job->twinned)
            if (!has_come && twin_of(&job->twins, *cell)->group == partner->group)
                note("%s hides nothing until its twin %s, which has no image here, is edited too",
                     (*cell)->name, partner->cell->name);
    }
}

static void end_drawing(Job *job) {
    tell_lone_twins(job);
    twin_search_free(&job->twins);
    arrfree(job->twinned);
    judges_free(&job->judges);
    job->twins = (TwinSearch){0};
    job->judges = (Judges){0};
}

static bool may_draw_decoys(const SearchSettings *settings) {
    return settings->method == METHOD_REDRAW ||
           (settings->method == METHOD_GROW && !settings->only_adds);
}

// The images are of one library. Twins are chosen among all its cells, so that shards agree.
static void prepare_drawing(Job *job, const Image *images, int32_t count) {
    const SearchSettings *settings = &job->hardening->search;
    if (job->twins.library != images->library) {
        end_drawing(job);
        job->twins = (TwinSearch){images->library, .counts = job->design.counts};
        if (may_draw_decoys(settings))
            job->judges = judges_new(settings->models, images, settings->method == METHOD_REDRAW);
    }
    if (settings->method != METHOD_TWIN && settings->method != METHOD_REDRAW)
        return;
    if (!job->twins.outlines)
        job->twins.layer = layer_to_hide(settings->method, images);
    job->twins.judges = job->judges.all ? &job->judges : NULL;
    const Cell **cells = NULL;
    foreach (image, images, ((Span){0, count})) {
        if (layer_to_hide(settings->method, image) != job->twins.layer)
            fail("the images of one library show different layers; give one layer at a time");
        arrput(cells, image->cell);
    }
    twins_find(&job->twins, cells);
    arrfree(cells);
}

static SearchResult untouched(const Image *image, StopReason why) {
    return (SearchResult){image_copy(image), .stop = why};
}

// The image before its last search, if that can be known.
static Image before_search(const Image *image) {
    Image start = image_copy(image);
    if (!image->cell)
        return start;
    while (LENGTH(start.edits) > image->earlier_edits)
        (void)arrpop(start.edits);
    if (LENGTH(start.edits) == 0) {
        arrfree(start.edits);
        start.against = NULL;
    }
    start.stage = start.edits ? IMAGE_PROPOSED : IMAGE_ORIGINAL;
    image_draw(&start);
    return start;
}

static int64_t pixels_to_change(const Hardening *hardening, const Image *image,
                                const Image *start) {
    if (is_control(hardening, image))
        return pixels_changed(start, image);
    Rect bounds = picture_bounds(image->planes, image->plane_count);
    return (int64_t)(hardening->random_share * (bounds.x1 - bounds.x0) * (bounds.y1 - bounds.y0));
}

static void read_design(Job *job, const Library *library) {
    if (LENGTH(job->stream.libraries) > 1)
        fail("the stream holds several libraries, but a design has one; give one at a time");
    if (!job->design.counts)
        job->design = placed_design_read(job->hardening->def_path, library, &job->sources);
}

// How many gates the image stands for: those of its cell in the design, or 1 without a design.
static int32_t instances_of(const Job *job, const Image *image) {
    return job->design.counts ? job->design.counts[image->cell - image->library->cells] : 1;
}

// A cell that is commoner than the design's average gets more queries.
static double effort_for(const Job *job, const Image *image) {
    if (!job->design.counts)
        return 1;
    double kinds = 0, gates = 0;
    foreach (cell, image->library->cells) {
        int32_t count = *cell->class_name ? job->design.counts[cell - image->library->cells] : 0;
        kinds += count > 0;
        gates += count;
    }
    return fmin(fmax(instances_of(job, image) * kinds / gates, 1), MOST_EFFORT);
}

// `start` is the image less the edits that a control replaces.
static SearchResult find(const Job *job, const Image *image, const Image *start) {
    const SearchSettings *settings = &job->hardening->search;
    Random random = random_fork_named(random_from_seed(job->hardening->seed), image->name);
    random = random_fork(random_fork(random, image->variant), image->copy);
    if (image->twinned && (settings->method == METHOD_TWIN || !editable_kinds(image)))
        return untouched(image, STOP_EDITED_BEFORE);
    if (!settings->unconstrained && *image->class_name && *image->cell->frozen)
        return (SearchResult){image_copy(image), .stop = STOP_FROZEN, .missed = true};
    const Twin *twin = twin_of(&job->twins, image->cell);
    if (twin && !image->twinned)
        return search_twin(twin, image, job->twins.layer);
    if (settings->method == METHOD_TWIN)
        return (SearchResult){image_copy(image), .stop = STOP_NO_TWIN,
                              .missed = *image->class_name};
    if (!*image->class_name || (method_asks_models(settings->method) &&
                                recogniser_class(settings->models[0], image->class_name) < 0))
        return untouched(image, STOP_NO_CLASS);
    if (!instances_of(job, image))
        return untouched(image, STOP_NOT_PLACED);
    if (settings->method == METHOD_RANDOM)
        return search_at_random(settings, start, pixels_to_change(job->hardening, image, start),
                                random);
    double effort = effort_for(job, image);
    if (settings->method == METHOD_REDRAW)
        return search_redrawn(settings, &job->judges, image, effort, random);
    if (may_draw_decoys(settings) && !image->variant)
        return search_keeping_pins(settings, &job->judges, image, effort, random);
    return search_image(settings, image, effort, random);
}

// One search: of an image, or toward one of its variants.
typedef struct {
    const Image *image;
    int32_t variant; // 0 for the image itself
    SearchResult result;
} Task;

static void run_task(const Job *job, Task *task) {
    Image image = *task->image;
    image.variant = task->variant ? task->variant : image.variant;
    Image start = is_control(job->hardening, &image) ? before_search(&image) : image_copy(&image);
    SearchResult *result = &task->result;
    *result = find(job, &image, &start);
    result->instances = instances_of(job, &image);
    result->twin = twin_of(&job->twins, image.cell);
    result->pixels = pixels_changed(&start, &result->image);
    result->image.searched =
        method_asks_models(job->hardening->search.method) && result->stop != STOP_NO_CLASS;
    result->image.earlier_edits = LENGTH(start.edits);
    if (result->moves == 0)
        result->image.variant = task->image->variant;
    image_free(&start);
}

static const char *models_joined(const char *earlier, const char *now, Arena *arena) {
    if (!earlier || !*earlier)
        return now;
    return strstr(earlier, now) ? earlier : arena_format(arena, "%s,%s", earlier, now);
}

// A cell that gets variants is written too if it has edits of its own, or if its first variant has
// no new ones.
static void write_task(Job *job, Task *task, int32_t place) {
    SearchResult *result = &task->result;
    Writer *writer = job->stream.writer;
    if (result->twin)
        arrput(job->twinned, result->twin->cell);
    if (task->variant > 1 && !result->moves)
        return;
    if (task->variant == 1 && result->moves &&
        (task->image->edits || image_has_free_changes(task->image)))
        image_write(writer, task->image);
    if (result->moves)
        result->image.against = models_joined(result->image.against, job->against, &job->arena);
    image_write(writer, &result->image);
    search_report_add(&job->report, writer, result);
    image_stream_annotate(&job->stream, place, 0);
}

static void treat_batch(Job *job, const Image *images, int32_t count) {
    Task *tasks = NULL;
    int32_t variants = job->hardening->variants;
    foreach (image, images, ((Span){0, count}))
        for (int32_t variant = MIN(1, variants); variant <= variants; variant++)
            arrput(tasks, ((Task){image, variant}));
    int32_t done = 0;
#pragma omp parallel for schedule(dynamic)
    for (int32_t i = 0; i < LENGTH(tasks); i++) {
        run_task(job, &tasks[i]);
#pragma omp critical
        progress("searching", ++done, LENGTH(tasks));
    }
    foreach (task, tasks) {
        write_task(job, task, (int32_t)(task->image - images));
        image_free(&task->result.image);
    }
    arrfree(tasks);
}

void harden_stream(Reader *reader, Writer *writer, const Hardening *hardening) {
    const SearchSettings *settings = &hardening->search;
    Job job = {hardening, .report = search_report_new(settings->method, hardening->report)};
    job.against = check_models(settings->models, &job.arena);
    job.stream = (ImageStream){reader, writer, .outdates = ALL_ANNOTATIONS};
    if (hardening->def_path) {
        job.stream.visit = sources_note;
        job.stream.context = &job.sources;
    }
    Image *images = NEW(Image, BATCH);
    for (int32_t count = 0; (count = images_read(&job.stream, images, BATCH));) {
        for (int32_t i = 0; i < count; i++) {
            check_image(hardening, &images[i]);
            hardening->check_options(&images[i]);
            job.replaced += is_control(hardening, &images[i]);
        }
        if (hardening->def_path)
            read_design(&job, images->library);
        prepare_drawing(&job, images, count);
        treat_batch(&job, images, count);
        while (count--)
            image_free(&images[count]);
    }
    search_report_finish(&job.report);
    if (job.replaced)
        note("as a control, these edits replace those of the last search in %ld images; --share "
             "adds to them instead",
             (long)job.replaced);
    end_drawing(&job);
    placed_design_free(&job.design);
    sources_free(&job.sources);
    free(images);
    image_stream_free(&job.stream);
    arena_free(&job.arena);
}
