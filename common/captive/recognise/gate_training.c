#include "captive/recognise/gate_training.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/progress.h"
#include "captive/image/fabrication.h"
#include "captive/recognise/dataset.h"
#include "captive/recognise/recogniser.h"
#include "nn/adam.h"
#include "nn/loss.h"

enum { BATCH = 12, LEAST_EPOCHS = 6, LEAST_STEPS = 288, MIRRORED_EFFORT = 4, MARGIN_SAMPLES = 31 };
static const double DEFAULT_RATE = 5e-4, DEFAULT_HELD_OUT = 0.2;

static const double ERROR_MEMORY = 0.8, LEAST_PRIORITY = 0.005;

typedef struct {
    Recogniser *recogniser;
    const Example **examples; // stb_ds array of those not held out
    float smoothing;
    bool upright;
    double *errors; // stb_ds array: for each cell, a running mean of the error
    Adam adam;
    Random random;
} Trainer;

static Point small_offset(Random *random) {
    Point offset = {(int32_t)lround(random_normal(random))};
    offset.y = (int32_t)lround(random_normal(random));
    return offset;
}

// Whether it is one of morph's copies of a library cell, which its edits describe in full.
static bool can_be_fabricated_anew(const Image *image) {
    return image->cell && image->copy > 0 && !image->instance && !image_has_free_changes(image);
}

// Half of the time it is first cut as from a chip.
static void fabricate_anew(Image *image, Random *random) {
    image_draw(image);
    if (random_below(random, 2))
        image_cut_at_outline(image, (Point){0});
    Fabrication usual = fabrication_default(image);
    fabricate(image, &usual, random_from_seed(random_bits(random)));
}

// Half of the time a cell is first cut as from a chip, a little off its place.
static void shift(Image *image, Random *random) {
    if (image->cell && random_below(random, 2))
        image_cut_at_outline(image, small_offset(random));
    Point offset = small_offset(random);
    foreach (plane, image->planes, ((Span){0, image->plane_count}))
        bitmap_shift(plane, offset);
}

// Data augmentation: a few copies show too little of fabrication to tell a NAND2 from a NOR2.
static Image augmented(Trainer *trainer, const Example *example, Mirroring mirroring) {
    Image image = image_copy(&example->image);
    if (trainer->upright)
        return image;
    if (can_be_fabricated_anew(&image) && random_below(&trainer->random, 2))
        fabricate_anew(&image, &trainer->random);
    else
        shift(&image, &trainer->random);
    image_mirror(&image, mirroring);
    return image;
}

static void note_error(Trainer *trainer, const Example *example, float *logits) {
    int32_t classes = trainer->recogniser->shape.classes;
    softmax(logits, (Groups){1, (const int32_t[]){0, classes}}, logits);
    float right = logits[recogniser_class(trainer->recogniser, example->image.class_name)];
    double *error = &trainer->errors[example->cell];
    *error += (1 - ERROR_MEMORY) * (MAX(0, 1 - right / (1 - trainer->smoothing)) - *error);
}

static void take_step(Trainer *trainer, const int32_t *chosen, int32_t count, double rate) {
    const Recogniser *recogniser = trainer->recogniser;
    int32_t classes = recogniser->shape.classes, first[BATCH + 1] = {0};
    Image images[BATCH];
    const Bitmap *pictures[BATCH];
    float *target = NEW(float, count *classes);
    for (int32_t i = 0; i < count; i++) {
        images[i] = augmented(trainer, trainer->examples[chosen[i]],
                              (trainer->adam.steps + i) % MIRRORINGS);
        const Image *image = &images[i];
        pictures[i] = image->planes;
        for (int32_t k = 0; k < classes; k++)
            target[first[i] + k] = trainer->smoothing / (float)classes;
        target[first[i] + recogniser_class(recogniser, image->class_name)] +=
            1 - trainer->smoothing;
        first[i + 1] = first[i] + classes;
    }
    Tape tape = tape_open(recogniser->model, TAPE_TRAINING);
    tape.random = random_fork(trainer->random, trainer->adam.steps);
    Tensor *logits = convnet_forward(&tape, &recogniser->net, pictures, count);
    double loss = softmax_loss(logits, (Groups){count, first}, target, NULL, 1.0F / BATCH);
    if (!__builtin_isfinite(loss))
        fail("training diverged at step %d; give a lower --rate", trainer->adam.steps);
    tape_backward(&tape);
    for (int32_t i = 0; i < count; i++) {
        note_error(trainer, trainer->examples[chosen[i]], tensor_row(logits, i));
        image_free(&images[i]);
    }
    tape_close(&tape);
    adam_step(&trainer->adam, recogniser->model, rate);
    convnet_cap_biases(&recogniser->net);
    free(target);
}

static double priority_of(const Trainer *trainer, int32_t example) {
    double error = trainer->errors[trainer->examples[example]->cell];
    return error * error + LEAST_PRIORITY;
}

// Hard example mining. With four orientations to learn, the few small cells that look alike need
// most of the steps, so an epoch draws examples by their cells' errors, at even intervals.
static void draw_epoch(Trainer *trainer, int32_t *order, int32_t count) {
    random_permutation(&trainer->random, order, count);
    if (trainer->upright)
        return;
    double total = 0, reached = 0, start = random_uniform(&trainer->random);
    for (int32_t i = 0; i < count; i++)
        total += priority_of(trainer, i);
    int32_t *drawn = NEW(int32_t, count);
    for (int32_t i = 0, next = 0; i < count; i++) {
        while (next < count && reached <= (start + i) * total / count)
            reached += priority_of(trainer, next++);
        drawn[order[i]] = next - 1;
    }
    memcpy(order, drawn, count * sizeof *order);
    free(drawn);
}

static void train_network(Trainer *trainer, Training training) {
    int32_t count = LENGTH(trainer->examples), batches = MAX(1, (count + BATCH - 1) / BATCH);
    int64_t usual =
        MAX(LEAST_EPOCHS, LEAST_STEPS / batches) * (trainer->upright ? 1 : MIRRORED_EFFORT);
    int64_t epochs = training.epochs ? training.epochs : usual;
    int64_t steps = epochs * batches;
    int32_t *order = NEW(int32_t, count);
    for (int64_t step = 0; step < steps; step++) {
        int32_t first = (int32_t)(step % batches) * BATCH;
        if (first == 0)
            draw_epoch(trainer, order, count);
        take_step(trainer, order + first, MIN(BATCH, count - first),
                  one_cycle_rate(training.rate > 0 ? training.rate : DEFAULT_RATE,
                                 (double)step / (double)steps));
        progress("training", step + 1, steps);
    }
    free(order);
    adam_free(&trainer->adam);
}

static bool same_design(const Example *a, const Example *b) {
    return a->cell == b->cell && a->image.library == b->image.library &&
           a->image.variant == b->image.variant && a->image.stage == b->image.stage &&
           strcmp(a->image.class_name, b->image.class_name) == 0;
}

// The copies of a design follow one another, as morph writes them.
static void learn_templates(const Trainer *trainer) {
    Recogniser *recogniser = trainer->recogniser;
    const Bitmap **copies = NULL;
    for (int32_t i = 0; i < LENGTH(trainer->examples); i++) {
        const Example *example = trainer->examples[i];
        arrput(copies, example->image.planes);
        if (i + 1 < LENGTH(trainer->examples) && same_design(example, trainer->examples[i + 1]))
            continue;
        templates_learn(&recogniser->templates,
                        recogniser_class(recogniser, example->image.class_name), copies,
                        LENGTH(copies));
        CLEAR(copies);
    }
    arrfree(copies);
    templates_store(&recogniser->templates, recogniser->model);
}

// An image may equal one that was trained on, and a model that is trained further has seen others.
// A photograph's name says nothing of its cell.
static bool is_unseen(const TrainingRecord *trained_on, const Image *image, Split split) {
    Split seen = training_record_split(trained_on, image);
    return image->cell ? seen == split : seen != SPLIT_TRAINING;
}

// Tells it for the images of cells, or for the photographs. Returns how many were held out.
static int32_t tell_accuracy(const Recogniser *recogniser, const Dataset *dataset, Split split,
                             bool photographs) {
    int32_t tested = 0, right = 0;
    Mirroring orientations = recogniser->upright ? 1 : MIRRORINGS;
    TrainingRecord trained_on = training_record_of(recogniser->model);
#pragma omp parallel for schedule(dynamic) reduction(+ : tested, right)
    for (int32_t i = 0; i < LENGTH(dataset->examples); i++) {
        const Image *image = &dataset->examples[i].image;
        if (!dataset->examples[i].held_out || !image->cell != photographs ||
            !is_unseen(&trained_on, image, split))
            continue;
        tested++;
        int32_t truth = recogniser_class(recogniser, image->class_name);
        for (Mirroring mirroring = 0; mirroring < orientations; mirroring++)
            right += recogniser_guess(recogniser, image, mirroring) == truth;
    }
    training_record_free(&trained_on);
    if (!tested)
        return 0;
    Model *model = recogniser->model;
    const char *unit = photographs ? "photograph" : SPLIT_NAMES[split];
    const char *accuracy =
        arena_format(&model->arena, "%.1f", 100.0 * right / orientations / tested);
    model_add_value(model, "held_out_split", unit);
    model_add_value(model, "held_out_accuracy", accuracy);
    note("%s%% right on %d held-out images, split by %s", accuracy, tested, unit);
    return tested;
}

static void validate(const Recogniser *recogniser, const Dataset *dataset, Split split,
                     double share) {
    model_forget(recogniser->model, "held_out_split");
    model_forget(recogniser->model, "held_out_accuracy");
    int32_t tested = tell_accuracy(recogniser, dataset, split, false);
    tested += tell_accuracy(recogniser, dataset, split, true);
    if (!tested && share > 0)
        note("no unseen image was held out, so there is no accuracy; that takes more copies of "
             "each cell, or more cells or photographs of each class");
}

static int compare_floats(const void *a, const void *b) {
    return COMPARE(*(const float *)a, *(const float *)b);
}

// Notes the median gap between the two highest logits, which gives the searches their scale.
static void measure_logit_margin(const Trainer *trainer) {
    const Recogniser *recogniser = trainer->recogniser;
    int32_t classes = recogniser->shape.classes;
    float margins[MARGIN_SAMPLES];
#pragma omp parallel for schedule(dynamic)
    for (int64_t i = 0; i < MARGIN_SAMPLES; i++) {
        float *logits = NEW(float, classes);
        recognise(recogniser,
                  trainer->examples[i * LENGTH(trainer->examples) / MARGIN_SAMPLES]->image.planes,
                  logits);
        sort_items(logits, classes, sizeof *logits, compare_floats);
        margins[i] = logits[classes - 1] - logits[classes - 2];
        free(logits);
    }
    sort_items(margins, MARGIN_SAMPLES, sizeof *margins, compare_floats);
    Model *model = recogniser->model;
    model_add_value(model, "lead",
                    arena_format(&model->arena, "%.3g", MAX(margins[MARGIN_SAMPLES / 2], 0.01)));
}

static void check_dataset(const Recogniser *recogniser, const Dataset *dataset, bool by_copy) {
    const char *source = recogniser->model->source;
    if (source && recogniser->matches_templates)
        fail("%s: templates cannot be trained further; train new ones on all the images", source);
    foreach (example, dataset->examples) {
        recogniser_check(recogniser, &example->image);
        if (by_copy && !example->image.cell)
            fail_usage("--by copy does not apply to photographs, whose copies tell nothing of a "
                       "new one; leave it out");
        if (recogniser_class(recogniser, example->image.class_name) < 0)
            fail("%s: the model has no class %s, which %s has; train a new model", source,
                 example->image.class_name, example->image.name);
    }
}

bool is_template_matching(const char *architecture) {
    return architecture && strcmp(architecture, TEMPLATE_RECOGNISER) == 0;
}

Model *gate_train(Reader *reader, Training training, GateTraining gates) {
    const char *architecture = gates.architecture;
    Model *start = gates.start;
    Split split = gates.by_cell ? SPLIT_CELL : SPLIT_COPY;
    if (start && architecture && strcmp(architecture, start->architecture) != 0)
        fail("%s: this is a %s model, not %s; leave out --arch", start->source, start->architecture,
             architecture);
    Dataset dataset = dataset_read(reader);
    if (!start && LENGTH(dataset.classes) < 2)
        fail("every image is of class %s; give images of two classes or more", dataset.classes[0]);
    Model *model = start ? start
                         : recogniser_model_new(architecture ? architecture : DEFAULT_RECOGNISER,
                                                &dataset.examples->image, dataset.classes,
                                                LENGTH(dataset.classes), training.seed);
    if (!gates.upright && !model_values(model, "orientations"))
        for (Mirroring mirroring = 0; mirroring < MIRRORINGS; mirroring++)
            model_add_value(model, "orientations", MIRRORING_NAMES[mirroring]);
    Trainer trainer = {.recogniser = recogniser_new(model),
                       .smoothing = (float)gates.smoothing,
                       .upright = gates.upright,
                       .random = random_from_seed(training.seed)};
    for (int32_t cell = 0; cell < dataset.cell_count; cell++)
        arrput(trainer.errors, 1);
    check_dataset(trainer.recogniser, &dataset, gates.by_copy);
    double share = training.validate < 0 ? DEFAULT_HELD_OUT : training.validate;
    dataset_hold_out(&dataset, split, share, random_fork_named(trainer.random, "hold out"));
    foreach (example, dataset.examples)
        if (!example->held_out) {
            arrput(trainer.examples, example);
            training_record_add(model, &example->image);
        }
    note("%s: %zu weights, %d classes, %d images of %s", model->architecture,
         model_weight_count(model), trainer.recogniser->shape.classes, LENGTH(trainer.examples),
         trainer.recogniser->layers);
    if (trainer.recogniser->matches_templates)
        learn_templates(&trainer);
    else
        train_network(&trainer, training);
    validate(trainer.recogniser, &dataset, split, share);
    measure_logit_margin(&trainer);
    training_record_seal(model);
    arrfree(trainer.examples);
    arrfree(trainer.errors);
    recogniser_free(trainer.recogniser);
    dataset_free(&dataset);
    return model;
}
