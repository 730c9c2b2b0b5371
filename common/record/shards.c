#include "record/shards.h"

#include <string.h>
#include <zlib.h>

#include "base/array.h"

void shard_write(Writer *writer, const Shard *shard) {
    record_begin(writer, "shard");
    put_integer(writer, "source", shard->source);
    put_integer(writer, "part", shard->part);
    put_integer(writer, "of", shard->parts);
    put_flag(writer, "of_images", shard->of_images);
    put_items(writer, "units", COLUMN_U8, shard->units, arrlenu(shard->units));
    record_end(writer);
}

static Shard shard_from_record(const Record *record) {
    Shard shard = {(uint32_t)get_integer(record, "source", 0, UINT32_MAX),
                   (int)get_integer(record, "part", 0, INT32_MAX),
                   (int)get_integer(record, "of", 0, INT32_MAX), get_flag(record, "of_images")};
    Column units = get_column(record, "units", COLUMN_U8);
    APPEND(shard.units, units.bytes, units.count);
    return shard;
}

// recshard's own options differ from shard to shard.
static void read_history(ShardLedger *ledger, const Record *record) {
    Arena arena = {0};
    if (strcmp(get_text(record, "tool", &arena), "recshard") != 0)
        ledger->treatment =
            (uint32_t)crc32_z(ledger->treatment, (const Bytef *)record->bytes, record->size);
    arena_free(&arena);
}

// Where one stream holds several shards, its history does not tell what each has been through.
static void end_stream(ShardLedger *ledger) {
    if (LENGTH(ledger->shards) == ledger->earlier_shards + 1)
        arrlast(ledger->shards).treatment = ledger->treatment;
    ledger->earlier_shards = LENGTH(ledger->shards);
    ledger->treatment = 0;
}

bool shards_read(ShardLedger *ledger, const Record *record) {
    if (record_is(record, "history"))
        read_history(ledger, record);
    else if (record_is(record, "end"))
        end_stream(ledger);
    else if (record_is(record, "shard"))
        arrput(ledger->shards, shard_from_record(record));
    return record_is(record, "shard");
}

static const char *title_of(const Shard *shard, Arena *arena) {
    return shard->parts ? arena_format(arena, "part %d of %d", shard->part, shard->parts)
                        : "a shard chosen by name";
}

// One choice by name may well be treated in two ways, as when two models score it.
static void check_overlap(const Shard *first, const Shard *second) {
    Arena arena = {0};
    bool alike = first->treatment && first->treatment == second->treatment;
    if (!first->parts && !second->parts && !alike)
        return;
    if (first->part == second->part && first->parts == second->parts)
        fail("%s is given twice; give each shard once", title_of(first, &arena));
    fail("%s overlaps %s; cut all the shards with the same --of and --name",
         title_of(first, &arena), title_of(second, &arena));
}

static void check_treatments(const Shard *shards, Span cut) {
    const Shard *first = NULL;
    foreach (shard, shards, cut) {
        if (!shard->parts || !shard->of_images || !shard->treatment)
            continue;
        first = first ? first : shard;
        if (shard->treatment != first->treatment)
            fail("parts %d and %d are of different runs: their programs, options or models "
                 "differ; treat all the parts alike",
                 first->part, shard->part);
    }
}

// recshard deals the chosen units out in turn, so a unit's place tells its part.
static void check_covered(const Shard *shard, const Shard *const *holders, bool other_sources) {
    int32_t chosen = 0;
    for (int32_t unit = 0; shard->parts && unit < LENGTH(shard->units); unit++) {
        if (shard->units[unit] == UNIT_ELSEWHERE && !holders[unit])
            fail("part %d of %d is missing%s; give all the parts of one run to recjoin",
                 chosen % shard->parts + 1, shard->parts,
                 other_sources ? ", or was cut from another stream" : "");
        chosen += shard->units[unit] != UNIT_NOT_CHOSEN;
    }
}

// `cut` spans the shards of one source.
static void check_cut(const Shard *shards, Span cut) {
    int32_t units = LENGTH(shards[cut.first].units);
    const Shard **holders = NEW(const Shard *, units);
    foreach (shard, shards, cut)
        for (int32_t unit = 0; unit < units; unit++) {
            if (shard->units[unit] != UNIT_HERE)
                continue;
            if (holders[unit])
                check_overlap(holders[unit], shard);
            holders[unit] = shard;
        }
    foreach (shard, shards, cut)
        check_covered(shard, holders, cut.count < LENGTH(shards));
    check_treatments(shards, cut);
    free(holders);
}

static int compare_sources(const Shard *a, const Shard *b) {
    return a->source != b->source ? COMPARE(a->source, b->source)
                                  : COMPARE(LENGTH(a->units), LENGTH(b->units));
}

static int compare_shards(const void *a, const void *b) {
    const Shard *first = a, *second = b;
    int order = compare_sources(first, second);
    order = order ? order : COMPARE(first->part, second->part);
    return order ? order : COMPARE(first->treatment, second->treatment);
}

void shards_require_whole(ShardLedger *ledger) {
    Shard *shards = ledger->shards;
    SORT(shards, compare_shards);
    for (int32_t first = 0, next = 1; next <= LENGTH(shards); next++)
        if (next == LENGTH(shards) || compare_sources(&shards[first], &shards[next]) != 0) {
            check_cut(shards, (Span){first, next - first});
            first = next;
        }
    foreach (shard, shards)
        arrfree(shard->units);
    arrfree(ledger->shards);
}
