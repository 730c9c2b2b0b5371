#include "captive/recognise/gate_tally.h"

#include <string.h>

#include "base/array.h"
#include "record/shards.h"

// What the stream has held so far. The lists are stb_ds arrays.
typedef struct {
    GateTally *models; // without counts
    GateTally *tallies;
    GateNetlist *netlists; // one for each library
    Arena *arena;
} Scores;

static bool texts_equal(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static GateTally *find_tally(GateTally *tallies, const char *model, const char *design) {
    foreach (tally, tallies)
        if (texts_equal(tally->model, model) && texts_equal(tally->design, design))
            return tally;
    return NULL;
}

static ClassTally *class_tally(GateTally *tally, const char *name, Arena *arena) {
    if (shgeti(tally->classes, name) < 0) {
        ClassTally added = {arena_copy(arena, name),
                            ARENA_NEW(arena, double, tally->model_classes)};
        shputs(tally->classes, added);
    }
    return shgetp(tally->classes, name);
}

static void read_recogniser(GateTally **tallies, const Record *record, Arena *arena) {
    GateTally tally = {get_text(record, "model", arena), get_text(record, "architecture", arena),
                       get_text(record, "layers", arena)};
    if (find_tally(*tallies, tally.model, NULL))
        return;
    size_t count = 0;
    const char **classes = get_texts(record, "classes", arena, &count);
    tally.model_classes = (int32_t)count;
    foreach (name, classes, ((Span){0, count}))
        class_tally(&tally, *name, arena);
    if (shlenu(tally.classes) != count)
        record_fail(record, "a class is listed twice; run nnscore again");
    arrput(*tallies, tally);
}

static int32_t class_guessed(GateTally *tally, const Record *record, const char *name) {
    ptrdiff_t guess = shgeti(tally->classes, name);
    if (guess < 0 || guess >= tally->model_classes)
        record_fail(record, "the guess '%s' is not a class of the model; run nnscore again", name);
    return (int32_t)guess;
}

static void count_hits(Hits *hits, double right) {
    hits->images++;
    hits->right += right;
}

// Returns the share of the record's guesses that are right.
static double count_guesses(GateTally *tally, ClassTally *truth, const Record *record,
                            Arena *scratch) {
    const char *guess = get_text(record, "guess", scratch), **guesses = &guess;
    size_t count = 1;
    Mirroring first = UPRIGHT;
    if (record_has(record, "instance"))
        first = get_choice(record, "orientation", MIRRORING_NAMES, MIRRORINGS, scratch);
    else if (record_has(record, "guesses"))
        guesses = get_texts(record, "guesses", scratch, &count);
    if (count != 1 && count != MIRRORINGS)
        record_fail(record, "this score has %zu guesses instead of four; run nnscore again", count);
    double right = 0, share = 1 / (double)count;
    for (size_t i = 0; i < count; i++) {
        int32_t guessed = class_guessed(tally, record, guesses[i]);
        bool is_right = truth == &tally->classes[guessed];
        truth->guesses[guessed] += share;
        count_hits(&tally->by_orientation[first + i], is_right);
        right += is_right * share;
    }
    return right;
}

static void count_score(GateTally *tally, const Record *record, Arena *arena, Arena *scratch) {
    const char *class_name = get_text(record, "class", scratch);
    int32_t guessed = class_guessed(tally, record, get_text(record, "guess", scratch));
    if (!*class_name) {
        tally->unlabelled++;
        return;
    }
    ClassTally *truth = class_tally(tally, class_name, arena);
    double right = count_guesses(tally, truth, record, scratch);
    count_hits(&tally->all, right);
    count_hits(&truth->hits, right);
    count_hits(&tally->by_split[get_choice(record, "split", SPLIT_NAMES, SPLITS, scratch)], right);
    if (tally->design &&
        shgeti(tally->instance_guesses, get_text(record, "instance", scratch)) < 0) {
        InstanceGuess guess = {get_text(record, "instance", arena), tally->classes[guessed].key};
        shputs(tally->instance_guesses, guess);
    }
    tally->edited_against_model += get_flag(record, "edited_against_model");
    tally->edited_since_training +=
        record_has(record, "edited_since_training") && get_flag(record, "edited_since_training");
}

static GateTally *tally_for(Scores *scores, const Record *record, Arena *scratch) {
    const char *id = get_text(record, "model", scratch);
    const char *design = record_has(record, "design") ? get_text(record, "design", scratch) : NULL;
    GateTally *found = find_tally(scores->tallies, id, design);
    if (found)
        return found;
    const GateTally *model = find_tally(scores->models, id, NULL);
    if (!model)
        record_fail(record, "no recogniser record names this score's model; run nnscore again");
    GateTally tally = *model;
    tally.design = design ? get_text(record, "design", scores->arena) : NULL;
    tally.classes = NULL;
    foreach (row, model->classes, ((Span){0, model->model_classes}))
        class_tally(&tally, row->key, scores->arena);
    arrput(scores->tallies, tally);
    return &arrlast(scores->tallies);
}

static void read_record(Scores *scores, const Record *record) {
    Arena scratch = {0};
    if (record_is(record, "recogniser"))
        read_recogniser(&scores->models, record, scores->arena);
    else if (record_is(record, "gate_score"))
        count_score(tally_for(scores, record, &scratch), record, scores->arena, &scratch);
    else if (record_is(record, "library"))
        arrput(scores->netlists, (GateNetlist){0});
    else if (scores->netlists)
        gate_netlist_read(&arrlast(scores->netlists), record, scores->arena);
    arena_free(&scratch);
}

static void simulate_designs(const Scores *scores, int32_t patterns, Random random) {
    foreach (tally, scores->tallies)
        foreach (netlist, scores->netlists)
            if (tally->instance_guesses && !tally->errors.patterns && netlist->cells &&
                texts_equal(netlist->design, tally->design))
                tally->errors =
                    simulate_misnamed(netlist, tally->instance_guesses, patterns, random);
}

GateTally *gate_tallies_read(Reader *reader, int32_t patterns, Random random, Arena *arena) {
    Scores scores = {.arena = arena};
    ShardLedger shards = {0};
    for (const Record *record = NULL; (record = reader_next_any(reader));) {
        read_record(&scores, record);
        shards_read(&shards, record);
    }
    shards_require_whole(&shards);
    simulate_designs(&scores, patterns, random);
    foreach (netlist, scores.netlists)
        gate_netlist_free(netlist);
    arrfree(scores.netlists);
    gate_tallies_free(scores.models);
    GateTally *tallies = scores.tallies;
    if (!tallies)
        fail("the stream holds no scored images; put nnscore before evalgate");
    foreach (tally, tallies)
        if (tally->all.images == 0)
            fail("no scored image has a class, so there is no accuracy; "
                 "rec2json shows the guesses in the gate_score records");
    return tallies;
}

void gate_tallies_free(GateTally *tallies) {
    foreach (tally, tallies) {
        shfree(tally->classes);
        shfree(tally->instance_guesses);
    }
    arrfree(tallies);
}
