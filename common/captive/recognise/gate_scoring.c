#include "captive/recognise/gate_scoring.h"

#include <string.h>

#include "base/array.h"
#include "captive/image/image_stream.h"
#include "captive/recognise/recogniser.h"
#include "captive/recognise/training_record.h"
#include "eda/names.h"
#include "nn/loss.h"

enum { BATCH = 64, REMEMBERED = 4096 };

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

// What the recogniser makes of one image. Identical images share one.
typedef struct {
    const Image *image; // the first of them, while its batch lasts
    float *probabilities;
    int32_t guesses[MIRRORINGS]; // for the image as it is, and in the other orientations
    Split split;
    bool is_outdated;
    PixelGradient gradient;
} Score;

typedef struct {
    Recogniser *recogniser;
    TrainingRecord trained_on;
    bool with_gradients;
    Score *scores; // stb_ds array
    Names known;   // their places, by the images' names and checksums
    Arena arena;
} Scorer;

// A placed instance has an orientation of its own. A library's cell will be placed in all four.
static Mirroring orientations_scored(const Recogniser *recogniser, const Image *image) {
    return image->instance || recogniser->upright ? 1 : MIRRORINGS;
}

static void compute_score(const Scorer *scorer, Score *score) {
    const Recogniser *recogniser = scorer->recogniser;
    const Image *image = score->image;
    int32_t classes = recogniser->shape.classes;
    float *logits = score->probabilities;
    recognise(recogniser, image->planes, logits);
    score->guesses[UPRIGHT] = highest_logit(logits, classes);
    softmax(logits, (Groups){1, (const int32_t[]){0, classes}}, logits);
    for (Mirroring mirroring = 1; mirroring < orientations_scored(recogniser, image); mirroring++)
        score->guesses[mirroring] = recogniser_guess(recogniser, image, mirroring);
    score->split = training_record_split(&scorer->trained_on, image);
    score->is_outdated = training_record_is_outdated(&scorer->trained_on, image);
    if (scorer->with_gradients)
        score->gradient = convnet_gradient(recogniser->model, &recogniser->net, image->planes,
                                           score->guesses[UPRIGHT]);
}

// The place of the image's score, which is added if no identical instance has come before.
static int32_t find_score(Scorer *scorer, const Image *image) {
    int32_t place = LENGTH(scorer->scores);
    if (image->instance && !image->copy) {
        const char *key = arena_format(&scorer->arena, "%s %s", image->name,
                                       image_checksum(image, &scorer->arena));
        int32_t earlier = names_find(&scorer->known, word_of(key));
        if (earlier != NOT_FOUND)
            return earlier;
        names_set(&scorer->known, key, place);
    }
    arrput(scorer->scores,
           ((Score){image, ARENA_NEW(&scorer->arena, float, scorer->recogniser->shape.classes)}));
    return place;
}

static void forget_scores(Scorer *scorer) {
    foreach (score, scorer->scores)
        values_free(score->gradient.values);
    arrfree(scorer->scores);
    names_free(&scorer->known);
    arena_free(&scorer->arena);
    scorer->known = (Names){0};
    scorer->arena = (Arena){0};
}

static void write_score(Writer *writer, const Recogniser *recogniser, const Image *image,
                        const Score *score) {
    const char *guesses[MIRRORINGS];
    for (Mirroring mirroring = 0; mirroring < MIRRORINGS; mirroring++)
        guesses[mirroring] = recogniser->classes[score->guesses[mirroring]];
    record_begin(writer, "gate_score");
    put_text(writer, "model", recogniser->id);
    put_text(writer, "name", image->name);
    put_integer(writer, "variant", image->variant);
    put_integer(writer, "copy", image->copy);
    put_text(writer, "class", image->class_name);
    put_instance(writer, image);
    put_text(writer, "guess", guesses[UPRIGHT]);
    if (orientations_scored(recogniser, image) > 1)
        put_texts(writer, "guesses", guesses, MIRRORINGS);
    put_text(writer, "split", SPLIT_NAMES[score->split]);
    put_flag(writer, "edited_since_training", score->is_outdated);
    put_flag(writer, "edited_against_model",
             image->against && strstr(image->against, recogniser->id));
    put_items(writer, "probabilities", COLUMN_F32, score->probabilities, recogniser->shape.classes);
    record_end(writer);
}

static void write_gradient(Writer *writer, PixelGradient gradient) {
    record_begin(writer, "gate_gradient");
    put_items(writer, "box", COLUMN_I32, &gradient.box, 4);
    put_items(writer, "values", COLUMN_F32, gradient.values, gradient.count);
    record_end(writer);
}

static void score_batch(Scorer *scorer, ImageStream *stream, const Image *images, int32_t count) {
    int32_t places[BATCH], first_new = LENGTH(scorer->scores);
    for (int32_t i = 0; i < count; i++)
        places[i] = find_score(scorer, &images[i]);
#pragma omp parallel for schedule(dynamic)
    for (int32_t i = first_new; i < LENGTH(scorer->scores); i++)
        compute_score(scorer, &scorer->scores[i]);
    for (int32_t i = 0; i < count; i++) {
        const Score *score = &scorer->scores[places[i]];
        image_write(stream->writer, &images[i]);
        image_stream_annotate(stream, i, 0);
        write_score(stream->writer, scorer->recogniser, &images[i], score);
        if (scorer->with_gradients)
            write_gradient(stream->writer, score->gradient);
    }
    // Memory stays bounded, and rasterize writes the instances of one cell together.
    if (!scorer->known.count || LENGTH(scorer->scores) > REMEMBERED)
        forget_scores(scorer);
}

void gate_score(Reader *reader, Writer *writer, Model *model, bool with_gradients) {
    Recogniser *recogniser = recogniser_new(model);
    if (with_gradients &&
        (recogniser->matches_templates || recogniser->net.layers[1].kind != NET_CONVOLUTION))
        fail(
            "%s: only a network that starts with a convolution has gradients; leave out --gradient",
            model->source);
    Scorer scorer = {recogniser, training_record_of(model), with_gradients};
    ImageStream stream = {.reader = reader,
                          .writer = writer,
                          .visit = is_earlier_score,
                          .context = &(EarlierScores){recogniser->id}};
    Image *images = NEW(Image, BATCH);
    for (int32_t count = 0; (count = images_read(&stream, images, BATCH));) {
        foreach (image, images, ((Span){0, count}))
            recogniser_check(recogniser, image);
        if (stream.images_seen == count)
            write_recogniser(writer, recogniser);
        score_batch(&scorer, &stream, images, count);
        while (count--)
            image_free(&images[count]);
    }
    free(images);
    image_stream_free(&stream);
    forget_scores(&scorer);
    training_record_free(&scorer.trained_on);
    recogniser_free(recogniser);
}
