#include "captive/recognise/gate_tally.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "base/array.h"

static const char *const SPLIT_MEANINGS[SPLITS] = {
    "new pictures of cells that the model was trained on",
    "cells, or photographs, that the model never saw",
    "the very pictures that the model was trained on, or copies of those photographs",
};

static double percent(Hits hits) {
    return 100.0 * hits.right / (double)hits.images;
}

static void print_confusion(FILE *file, const GateTally *tally) {
    int width = (int)strlen("class"), digits = snprintf(NULL, 0, "%" PRId64, tally->all.images);
    foreach (row, tally->classes, ((Span){0, shlen(tally->classes)})) {
        width = MAX(width, (int)strlen(row->key));
        foreach (count, row->guesses, ((Span){0, tally->model_classes}))
            digits = MAX(digits, snprintf(NULL, 0, "%.10g", *count));
    }
    fprintf(file, "\n%-*s  images  accuracy  taken for:", width, "class");
    foreach (column, tally->classes, ((Span){0, tally->model_classes}))
        fprintf(file, " %*s", digits, column->key);
    foreach (row, tally->classes, ((Span){0, shlen(tally->classes)})) {
        if (row->hits.images == 0)
            continue;
        fprintf(file, "\n%-*s  %6" PRId64 "  %7.1f%%%12s", width, row->key, row->hits.images,
                percent(row->hits), "");
        for (int32_t i = 0; i < tally->model_classes; i++) {
            int room = MAX(digits, (int)strlen(tally->classes[i].key));
            if (row->guesses[i])
                fprintf(file, " %*.10g", room, row->guesses[i]);
            else
                fprintf(file, " %*s", room, ".");
        }
    }
    fputc('\n', file);
}

static void print_orientations(FILE *file, const GateTally *tally) {
    const char *separator = "oriented  ";
    for (Mirroring mirroring = 0; mirroring < MIRRORINGS; mirroring++)
        if (tally->by_orientation[mirroring].images) {
            fprintf(file, "%s%s %.1f%%", separator, MIRRORING_NAMES[mirroring],
                    percent(tally->by_orientation[mirroring]));
            separator = ", ";
        }
    fputc('\n', file);
}

static void print_design(FILE *file, const GateTally *tally) {
    fprintf(file, "design    %s: %.1f%% of its %td gates are misnamed\n", tally->design,
            100 - percent(tally->all), shlen(tally->instance_guesses));
    const MiterErrors *errors = &tally->errors;
    if (!errors->patterns)
        fputs("function  not simulated; give lib2cell the Liberty file with --lib\n", file);
    else if (!errors->outputs)
        fputs("function  the design has no output to compare\n", file);
    else
        fprintf(file,
                "function  Hamming distance %.1f%% and output error rate %.1f%%, on %d outputs and "
                "%d patterns\n",
                errors->hamming_distance, errors->output_error_rate, errors->outputs,
                errors->patterns);
}

void gate_tally_print(FILE *file, const GateTally *tally) {
    fprintf(file, "model     %s on %s (%s)\n", tally->architecture, tally->layers, tally->model);
    fprintf(file, "accuracy  %.1f%% of %" PRId64 " images; chance is %.1f%%\n", percent(tally->all),
            tally->all.images, 100.0 / tally->model_classes);
    print_orientations(file, tally);
    if (tally->design)
        print_design(file, tally);
    for (Split split = 0; split < SPLITS; split++)
        if (tally->by_split[split].images)
            fprintf(file, "split     %s: %.1f%% of %" PRId64 " %s\n", SPLIT_NAMES[split],
                    percent(tally->by_split[split]), tally->by_split[split].images,
                    SPLIT_MEANINGS[split]);
    if (tally->unlabelled)
        fprintf(file, "left out  %" PRId64 " images without a class\n", tally->unlabelled);
    if (tally->edited_against_model)
        fprintf(file,
                "caution   %" PRId64 " images were edited against this very model; "
                "other recognisers may still read them\n",
                tally->edited_against_model);
    else if (tally->edited_since_training)
        fprintf(file,
                "caution   %" PRId64 " images show cells that were edited after this model was "
                "trained, perhaps against it; other recognisers may still read them\n",
                tally->edited_since_training);
    print_confusion(file, tally);
}

static json_t *hits_json(Hits hits) {
    return json_pack("{sIsf}", "images", (json_int_t)hits.images, "accuracy", percent(hits));
}

static json_t *count_json(double count) {
    return count == floor(count) ? json_integer((json_int_t)count) : json_real(count);
}

static json_t *orientations_json(const GateTally *tally) {
    json_t *orientations = json_object();
    for (Mirroring mirroring = 0; mirroring < MIRRORINGS; mirroring++)
        if (tally->by_orientation[mirroring].images)
            json_object_set_new(orientations, MIRRORING_NAMES[mirroring],
                                hits_json(tally->by_orientation[mirroring]));
    return orientations;
}

static json_t *classes_json(const GateTally *tally) {
    json_t *classes = json_object();
    foreach (row, tally->classes, ((Span){0, shlen(tally->classes)})) {
        if (row->hits.images == 0)
            continue;
        json_t *entry = hits_json(row->hits), *guesses = json_object();
        for (int32_t i = 0; i < tally->model_classes; i++)
            if (row->guesses[i])
                json_object_set_new(guesses, tally->classes[i].key, count_json(row->guesses[i]));
        json_object_set_new(entry, "taken_for", guesses);
        json_object_set_new(classes, row->key, entry);
    }
    return classes;
}

static json_t *design_json(const GateTally *tally) {
    json_t *object = json_pack("{ss sI sf}", "design", tally->design, "gates",
                               (json_int_t)shlen(tally->instance_guesses), "misnamed",
                               100 - percent(tally->all));
    const MiterErrors *errors = &tally->errors;
    if (errors->outputs)
        json_object_update_new(object,
                               json_pack("{si si sf sf si}", "outputs", errors->outputs, "patterns",
                                         errors->patterns, "hamming_distance",
                                         errors->hamming_distance, "output_error_rate",
                                         errors->output_error_rate, "loops", errors->loops));
    return object;
}

void gate_tally_print_json(FILE *file, const GateTally *tally) {
    json_t *splits = json_object();
    const char *only_split = "mixed";
    for (Split split = 0; split < SPLITS; split++) {
        if (tally->by_split[split].images)
            json_object_set_new(splits, SPLIT_NAMES[split], hits_json(tally->by_split[split]));
        if (tally->by_split[split].images == tally->all.images)
            only_split = SPLIT_NAMES[split];
    }
    json_t *object = hits_json(tally->all);
    json_t *rest = json_pack(
        "{ss ss ss ss sb sb sI so so so}", "split", only_split, "model", tally->model,
        "architecture", tally->architecture, "layers", tally->layers, "edited_against_model",
        tally->edited_against_model > 0, "edited_since_training", tally->edited_since_training > 0,
        "unlabelled", (json_int_t)tally->unlabelled, "splits", splits, "orientations",
        orientations_json(tally), "classes", classes_json(tally));
    if (json_object_update_new(object, rest) != 0 ||
        (tally->design && json_object_update_new(object, design_json(tally)) != 0))
        fail("the name of the model, its layers or the design is not UTF-8; leave out --json");
    json_dumpf(object, file, JSON_COMPACT | JSON_REAL_PRECISION(5));
    fputc('\n', file);
    json_decref(object);
}
