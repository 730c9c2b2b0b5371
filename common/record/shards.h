// What a shard says of itself, and the check that shards add up to the stream they were cut from.
// A unit is a design, or a cell with its images.
#ifndef FABVEIL_RECORD_SHARDS_H
#define FABVEIL_RECORD_SHARDS_H

#include "record/writer.h"

enum { UNIT_NOT_CHOSEN, UNIT_ELSEWHERE, UNIT_HERE };

typedef struct {
    uint32_t source; // a checksum of the stream that was cut
    int part, parts; // both 0 for a choice by name alone, which is whole in itself
    bool of_images;
    uint8_t *units;     // stb_ds array: where each unit of the source went
    uint32_t treatment; // a checksum of the programs that it has been through; 0 if unknown
} Shard;

void shard_write(Writer *writer, const Shard *shard);

// Starts all zero.
typedef struct {
    Shard *shards;          // stb_ds array
    int32_t earlier_shards; // those of the streams that have ended
    uint32_t treatment;     // of the present stream, so far
} ShardLedger;

// Takes note of any record, end records included. Returns whether it is a `shard` record.
bool shards_read(ShardLedger *ledger, const Record *record);

// Fails if a part is missing, is there twice, or stems from another run. Frees the ledger.
void shards_require_whole(ShardLedger *ledger);

#endif
