#include "captive/recognise/gate_tally.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>

#include "base/array.h"

static const char *const SPLIT_MEANINGS[SPLITS] = {
    "new pictures of cells that the model was trained on",
    "cells, or photographs, that the model never saw",
    "the very pictures that the model was trained on, or copies of those photographs",
};

static double percent(Hits hits) {
    return 100.0 * (double)hits.right / (double)hits.images;
}

static void print_confusion(FILE *file, const GateTally *tally) {
    int width = (int)strlen("class"), digits = snprintf(NULL, 0, "%" PRId64, tally->all.images);
    foreach (row, tally->classes, ((Span){0, shlen(tally->classes)}))
        width = MAX(width, (int)strlen(row->key));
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
                fprintf(file, " %*" PRId64, room, row->guesses[i]);
            else
                fprintf(file, " %*s", room, ".");
        }
    }
    fputc('\n', file);
}

void gate_tally_print(FILE *file, const GateTally *tally) {
    fprintf(file, "model     %s on %s (%s)\n", tally->architecture, tally->layers, tally->model);
    fprintf(file, "accuracy  %.1f%% of %" PRId64 " images; chance is %.1f%%\n", percent(tally->all),
            tally->all.images, 100.0 / tally->model_classes);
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

static json_t *classes_json(const GateTally *tally) {
    json_t *classes = json_object();
    foreach (row, tally->classes, ((Span){0, shlen(tally->classes)})) {
        if (row->hits.images == 0)
            continue;
        json_t *entry = hits_json(row->hits), *guesses = json_object();
        for (int32_t i = 0; i < tally->model_classes; i++)
            if (row->guesses[i])
                json_object_set_new(guesses, tally->classes[i].key, json_integer(row->guesses[i]));
        json_object_set_new(entry, "taken_for", guesses);
        json_object_set_new(classes, row->key, entry);
    }
    return classes;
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
    json_t *rest =
        json_pack("{ss ss ss ss sb sb sI so so}", "split", only_split, "model", tally->model,
                  "architecture", tally->architecture, "layers", tally->layers,
                  "edited_against_model", tally->edited_against_model > 0, "edited_since_training",
                  tally->edited_since_training > 0, "unlabelled", (json_int_t)tally->unlabelled,
                  "splits", splits, "classes", classes_json(tally));
    if (json_object_update_new(object, rest) != 0)
        fail("the model's name or layers are not UTF-8; leave out --json");
    json_dumpf(object, file, JSON_COMPACT | JSON_REAL_PRECISION(5));
    fputc('\n', file);
    json_decref(object);
}
