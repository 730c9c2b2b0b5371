#include "captive/harden/search.h"

#include <limits.h>

#include "base/array.h"
#include "captive/harden/search_round.h"

const char *const METHOD_NAMES[METHODS + 1] = {"grow",     "jsma",   "deepfool", "square",
                                               "combined", "random", "twin",     "redraw"};

const char *const STOP_TEXTS[STOPS] = {
    "fooled",        "misread before",    "out of queries",   "no move helps", "no more room",
    "no room",       "area reached",      "twinned",          "no twin",       "no class",
    "edited before", "not in the design", "cannot be edited",
};

enum { FRESH_AFTER = 10, IDLE_ROUNDS = 3, GROW_ATTEMPTS = 3 };
static const double ACCURACY_WORTH_RETRYING = 0.2;

static SearchRound *round_of(Method method, int32_t number) {
    static SearchRound *const ROUNDS[] = {grow_round, jsma_round, deepfool_round, square_round};
    return ROUNDS[method == METHOD_COMBINED ? METHOD_JSMA + number % 3 : (int32_t)method];
}

static void renew_ensemble(Search *search) {
    const SearchSettings *settings = search->settings;
    search->queries += search->ensemble.queries;
    ensemble_free(&search->ensemble);
    search->ensemble =
        ensemble_new(&search->state, settings->models, settings->samples, !settings->upright,
                     random_fork(search->random, random_bits(&search->random)));
}

static int64_t query_limit(const SearchSettings *settings) {
    return (int64_t)settings->queries * LENGTH(settings->models);
}

// Only fresh samples can show that the models are fooled, and fresh ones keep the moves from
// fitting the variation of a few.
static StopReason run_rounds(Search *search) {
    int32_t idle = 0, moves_at_renewal = 0;
    for (int32_t number = 0; !search_has_fooled(search); number++) {
        if (idle == IDLE_ROUNDS ||
            search->queries + search->ensemble.queries >= query_limit(search->settings))
            return idle == IDLE_ROUNDS ? STOP_NO_GAIN : STOP_QUERIES;
        Move *moves = search_state_moves(&search->state);
        if (!moves)
            return search->state.moves_made ? STOP_NO_MORE_ROOM : STOP_NO_ROOM;
        int32_t before = search->state.moves_made;
        round_of(search->settings->method, number)(search, moves);
        arrfree(moves);
        idle = search->state.moves_made > before ? 0 : idle + 1;
        if (search->state.moves_made >= moves_at_renewal + FRESH_AFTER ||
            search_has_fooled(search)) {
            renew_ensemble(search);
            moves_at_renewal = search->state.moves_made;
        }
    }
    return STOP_FOOLED;
}

static bool misreads_drawing(const Search *search, const Recogniser *model) {
    for (Mirroring mirroring = 0; mirroring < search->ensemble.orientations; mirroring++)
        if (recogniser_guess(model, &search->state.image, mirroring) == search->truth)
            return false;
    return true;
}

static bool misreads_most_samples(const Search *search, int32_t model) {
    const Ensemble *ensemble = &search->ensemble;
    int32_t wrong_less_right = 0;
    for (int32_t i = model; i < LENGTH(ensemble->views); i += LENGTH(search->settings->models))
        wrong_less_right +=
            highest_logit(ensemble->views[i].logits, ensemble->classes) == search->truth ? -1 : 1;
    return wrong_less_right > 0;
}

// Whether each model is wrong on most samples or, if that counts, on the cell as it is drawn.
static bool is_misread(const Search *search, bool drawing_counts) {
    Recogniser **models = search->settings->models;
    for (int32_t model = 0; model < LENGTH(models); model++)
        if (!misreads_most_samples(search, model) &&
            !(drawing_counts && misreads_drawing(search, models[model])))
            return false;
    return true;
}

typedef struct {
    SearchResult result; // its queries include those of the attempts before
    double accuracy;
} Attempt;

// `rank` is that of the target class; below 0 for any class.
static Attempt attempt(const SearchSettings *settings, const Image *image, int32_t rank,
                       int64_t queries, Random random) {
    Search search = {
        .settings = settings,
        .state = search_state_new(image, settings->unconstrained ? NULL : &settings->budget),
        .truth = recogniser_class(settings->models[0], image->class_name),
        .target = ANY_CLASS,
        .queries = queries,
        .random = random};
    renew_ensemble(&search);
    bool misread = is_misread(&search, true);
    if (rank >= 0)
        search.target = search_promising_class(&search, rank);
    StopReason stop = run_rounds(&search);
    stop = stop == STOP_FOOLED && misread ? STOP_MISREAD : stop;
    if (stop != STOP_FOOLED && stop != STOP_MISREAD)
        renew_ensemble(&search); // the last moves were chosen for the old samples
    Attempt result = {{.missed = !is_misread(&search, false),
                       .moves = search.state.moves_made,
                       .queries = search.queries + search.ensemble.queries,
                       .stop = stop},
                      search_expected_accuracy(&search)};
    result.result.image = search_state_finish(&search.state);
    ensemble_free(&search.ensemble);
    return result;
}

// All attempts draw alike at first, so that they agree on the order of the target classes.
SearchResult search_image(const SearchSettings *settings, const Image *image, double effort,
                          Random random) {
    SearchSettings scaled = *settings;
    scaled.queries = (int)MIN(INT_MAX, settings->queries * effort);
    settings = &scaled;
    bool grows = settings->method == METHOD_GROW;
    int32_t rank = MAX(image->variant - 1, grows ? 0 : -1);
    Attempt best = attempt(settings, image, rank, 0, random);
    for (int32_t i = 1;
         grows && i < GROW_ATTEMPTS * effort && best.accuracy > ACCURACY_WORTH_RETRYING &&
         best.result.stop != STOP_NO_ROOM && best.result.queries < query_limit(settings);
         i++) {
        Attempt other = attempt(settings, image, rank + i, best.result.queries, random);
        best.result.queries = other.result.queries;
        image_free(other.accuracy < best.accuracy ? &best.result.image : &other.result.image);
        best = other.accuracy < best.accuracy ? other : best;
    }
    return best.result;
}

SearchResult search_at_random(const SearchSettings *settings, const Image *image, int64_t pixels,
                              Random random) {
    enum { DRAWS = 16 }; // from one list of moves
    SearchState state = search_state_new(image, settings->unconstrained ? NULL : &settings->budget);
    int64_t changed = 0;
    for (int32_t before = -1; changed < pixels && state.moves_made > before;) {
        before = state.moves_made;
        Move *moves = search_state_moves(&state);
        for (int i = 0; moves && i < DRAWS && changed < pixels; i++) {
            const Move *move = &moves[random_below(&random, LENGTH(moves))];
            if (search_state_allows(&state, move))
                search_state_make(&state, move);
            changed = pixels_changed(image, &state.image);
        }
        arrfree(moves);
    }
    StopReason short_of_room = state.moves_made ? STOP_NO_MORE_ROOM : STOP_NO_ROOM;
    return (SearchResult){search_state_finish(&state), state.moves_made, 0,
                          changed < pixels ? short_of_room : STOP_AREA, .missed = changed < pixels};
}
