#include "captive/recognise/gate_tally.h"

#include <string.h>

#include "base/array.h"
#include "record/shards.h"

static GateTally *find_tally(GateTally *tallies, const char *model) {
    foreach (tally, tallies)
        if (strcmp(tally->model, model) == 0)
            return tally;
    return NULL;
}

static ClassTally *class_tally(GateTally *tally, const char *name, Arena *arena) {
    if (shgeti(tally->classes, name) < 0) {
        ClassTally added = {arena_text(arena, name, strlen(name)),
                            ARENA_NEW(arena, int64_t, tally->model_classes)};
        shputs(tally->classes, added);
    }
    return shgetp(tally->classes, name);
}

static void read_recogniser(GateTally **tallies, const Record *record, Arena *arena) {
    GateTally tally = {get_text(record, "model", arena), get_text(record, "architecture", arena),
                       get_text(record, "layers", arena)};
    if (find_tally(*tallies, tally.model))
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

static void count_score(GateTally *tally, const Record *record, Arena *arena, Arena *scratch) {
    const char *class_name = get_text(record, "class", scratch);
    const char *guess_name = get_text(record, "guess", scratch);
    ptrdiff_t guess = shgeti(tally->classes, guess_name);
    if (guess < 0 || guess >= tally->model_classes)
        record_fail(record, "the guess '%s' is not a class of the model; run nnscore again",
                    guess_name);
    if (!*class_name) {
        tally->unlabelled++;
        return;
    }
    ClassTally *truth = class_tally(tally, class_name, arena);
    truth->guesses[guess]++;
    Split split = get_choice(record, "split", SPLIT_NAMES, SPLITS, scratch);
    Hits *counters[] = {&tally->all, &tally->by_split[split], &truth->hits};
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        counters[i]->images++;
        counters[i]->right += truth == &tally->classes[guess];
    }
    tally->edited_against_model += get_flag(record, "edited_against_model");
    tally->edited_since_training +=
        record_has(record, "edited_since_training") && get_flag(record, "edited_since_training");
}

static void read_score(GateTally *tallies, const Record *record, Arena *arena) {
    Arena scratch = {0};
    GateTally *tally = find_tally(tallies, get_text(record, "model", &scratch));
    if (!tally)
        record_fail(record, "no recogniser record names this score's model; run nnscore again");
    count_score(tally, record, arena, &scratch);
    arena_free(&scratch);
}

GateTally *gate_tallies_read(Reader *reader, Arena *arena) {
    GateTally *tallies = NULL;
    ShardLedger shards = {0};
    for (const Record *record = NULL; (record = reader_next_any(reader));)
        if (record_is(record, "recogniser"))
            read_recogniser(&tallies, record, arena);
        else if (record_is(record, "gate_score"))
            read_score(tallies, record, arena);
        else
            shards_read(&shards, record);
    shards_require_whole(&shards);
    if (!tallies)
        fail("the stream holds no scored images; put nnscore before evalgate");
    foreach (tally, tallies)
        if (tally->all.images == 0)
            fail("no scored image has a class, so there is no accuracy; "
                 "rec2json shows the guesses in the gate_score records");
    return tallies;
}

void gate_tallies_free(GateTally *tallies) {
    foreach (tally, tallies)
        shfree(tally->classes);
    arrfree(tallies);
}
