#include "captive/harden/search.h"

#include "base/array.h"
#include "captive/harden/search_round.h"

const char *const METHOD_NAMES[METHODS + 1] = {"grow",     "jsma",   "deepfool", "square",
                                               "combined", "random", "twin"};

const char *const STOP_TEXTS[STOPS] = {
    "fooled",       "misread before", "out of queries", "no move helps", "no more room",  "no room",
    "area reached", "twinned",        "no twin",        "no class",      "edited before",
};

enum { FRESH_AFTER = 10, IDLE_ROUNDS = 3, GROW_ATTEMPTS = 3 };
static const double EXPOSURE_WORTH_RETRYING = 0.2;

static Round *round_of(Method method, int32_t number) {
    static Round *const ROUNDS[] = {grow_round, jsma_round, deepfool_round, square_round};
    return ROUNDS[method == METHOD_COMBINED ? METHOD_JSMA + number % 3 : (int32_t)method];
}

static void renew_panel(Search *search) {
    const SearchSettings *settings = search->settings;
    search->queries += search->panel.queries;
    panel_free(&search->panel);
    search->panel =
        panel_new(&search->draft, settings->models, settings->samples, !settings->upright,
                  random_fork(search->random, random_bits(&search->random)));
}

static int64_t query_limit(const SearchSettings *settings) {
    return (int64_t)settings->queries * LENGTH(settings->models);
}

// Only fresh samples can show that the models are fooled, and fresh ones keep the moves from
// fitting the variation of a few.
static Stop run_rounds(Search *search) {
    int32_t idle = 0, moves_at_renewal = 0;
    for (int32_t number = 0; !search_has_fooled(search); number++) {
        if (idle == IDLE_ROUNDS ||
            search->queries + search->panel.queries >= query_limit(search->settings))
            return idle == IDLE_ROUNDS ? STOP_NO_GAIN : STOP_QUERIES;
        Move *moves = draft_moves(&search->draft);
        if (!moves)
            return search->draft.moves_made ? STOP_NO_MORE_ROOM : STOP_NO_ROOM;
        int32_t before = search->draft.moves_made;
        round_of(search->settings->method, number)(search, moves);
        arrfree(moves);
        idle = search->draft.moves_made > before ? 0 : idle + 1;
        if (search->draft.moves_made >= moves_at_renewal + FRESH_AFTER ||
            search_has_fooled(search)) {
            renew_panel(search);
            moves_at_renewal = search->draft.moves_made;
        }
    }
    return STOP_FOOLED;
}

static bool misreads_drawing(const Recogniser *model, const Image *image, int32_t truth) {
    int32_t places[IMAGE_PLANE_LIMIT];
    Bitmap planes[IMAGE_PLANE_LIMIT];
    recogniser_find_planes(model, image, places);
    for (int32_t i = 0; i < model->shape.planes; i++)
        planes[i] = image->planes[places[i]];
    float *logits = NEW(float, model->shape.classes);
    recognise(model, planes, logits);
    bool wrong = highest_logit(logits, model->shape.classes) != truth;
    free(logits);
    return wrong;
}

// Whether each model is wrong already: on most upright samples, or on the cell as it is drawn.
static bool is_misread(const Search *search) {
    const Panel *panel = &search->panel;
    Recogniser **models = search->settings->models;
    for (int32_t model = 0; model < LENGTH(models); model++) {
        int32_t wrong_less_right = 0;
        for (int32_t i = model; i < LENGTH(panel->views); i += LENGTH(models))
            if (!panel->views[i].sample->mirroring)
                wrong_less_right +=
                    highest_logit(panel->views[i].logits, panel->classes) == search->truth ? -1 : 1;
        if (wrong_less_right <= 0 &&
            !misreads_drawing(models[model], &search->draft.image, search->truth))
            return false;
    }
    return true;
}

typedef struct {
    Finding finding; // its queries include those of the attempts before
    double exposure;
} Attempt;

// `rank` is that of the target class; below 0 for any class.
static Attempt attempt(const SearchSettings *settings, const Image *image, int32_t rank,
                       int64_t queries, Random random) {
    Search search = {settings,
                     draft_new(image, settings->unconstrained ? NULL : &settings->budget),
                     .truth = recogniser_class(settings->models[0], image->class_name),
                     .target = ANY_CLASS,
                     .queries = queries,
                     .random = random};
    renew_panel(&search);
    bool misread = is_misread(&search);
    if (rank >= 0)
        search.target = search_promising_class(&search, rank);
    Stop stop = run_rounds(&search);
    stop = stop == STOP_FOOLED && misread ? STOP_MISREAD : stop;
    Attempt result = {{draft_finish(&search.draft), search.draft.moves_made,
                       search.queries + search.panel.queries, stop},
                      search_exposure(&search)};
    panel_free(&search.panel);
    return result;
}

// All attempts draw alike at first, so that they agree on the order of the target classes.
Finding search_image(const SearchSettings *settings, const Image *image, Random random) {
    bool grows = settings->method == METHOD_GROW;
    int32_t rank = MAX(image->variant - 1, grows ? 0 : -1);
    Attempt best = attempt(settings, image, rank, 0, random);
    for (int32_t i = 1;
         grows && i < GROW_ATTEMPTS && best.exposure > EXPOSURE_WORTH_RETRYING &&
         best.finding.stop != STOP_NO_ROOM && best.finding.queries < query_limit(settings);
         i++) {
        Attempt other = attempt(settings, image, rank + i, best.finding.queries, random);
        best.finding.queries = other.finding.queries;
        image_free(other.exposure < best.exposure ? &best.finding.image : &other.finding.image);
        best = other.exposure < best.exposure ? other : best;
    }
    return best.finding;
}

Finding search_at_random(const SearchSettings *settings, const Image *image, int64_t pixels,
                         Random random) {
    enum { DRAWS = 16 }; // from one list of moves
    Draft draft = draft_new(image, settings->unconstrained ? NULL : &settings->budget);
    int64_t changed = 0;
    for (int32_t before = -1; changed < pixels && draft.moves_made > before;) {
        before = draft.moves_made;
        Move *moves = draft_moves(&draft);
        for (int i = 0; moves && i < DRAWS && changed < pixels; i++) {
            const Move *move = &moves[random_below(&random, LENGTH(moves))];
            if (draft_allows(&draft, move))
                draft_make(&draft, move);
            changed = pixels_changed(image, &draft.image);
        }
        arrfree(moves);
    }
    Stop short_of_room = draft.moves_made ? STOP_NO_MORE_ROOM : STOP_NO_ROOM;
    return (Finding){draft_finish(&draft), draft.moves_made, 0,
                     changed < pixels ? short_of_room : STOP_AREA};
}
