#include <string.h>

#include "base/array.h"
#include "cli/options.h"
#include "record/reader.h"
#include "record/shards.h"

static const Tool TOOL = {"recjoin", "Make one stream of shards, with their library only once.",
                          .reads = "streams, one after the other", .writes = "one stream",
                          .options = (const Option[]){{0}}};

// The records from a library to its first image. Only their bytes are kept.
typedef struct {
    Record *own, *others; // its own are the library, its cells and its sources
    Arena arena;
} Head;

static bool ends_head(const Record *record) {
    return record_is(record, "library") || record_is(record, "image") ||
           record_is(record, "design") || record_is(record, "end");
}

static Head head_read(Reader *reader, const Record *record, ShardLedger *shards) {
    Head head = {0};
    do {
        Record copy = {.bytes = arena_text(&head.arena, record->bytes, record->size),
                       .size = record->size};
        if (!head.own || record_is(record, "cell") || record_is(record, "source"))
            arrput(head.own, copy);
        else if (!shards_read(shards, record))
            arrput(head.others, copy);
        record = reader_next_any(reader);
    } while (!ends_head(record));
    reader_unread(reader);
    return head;
}

static bool heads_equal(const Head *a, const Head *b) {
    bool equal = LENGTH(a->own) == LENGTH(b->own);
    for (int32_t i = 0; equal && i < LENGTH(a->own); i++)
        equal = a->own[i].size == b->own[i].size &&
                memcmp(a->own[i].bytes, b->own[i].bytes, a->own[i].size) == 0;
    return equal;
}

static void head_write(Writer *writer, const Head *head, const Head *last) {
    if (!heads_equal(head, last))
        foreach (record, head->own)
            writer_copy(writer, record);
    foreach (record, head->others)
        writer_copy(writer, record);
}

static void head_free(Head *head) {
    arrfree(head->own);
    arrfree(head->others);
    arena_free(&head->arena);
}

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    Reader *reader = reader_open("-");
    Writer *writer = writer_open("-");
    Head last = {0};
    ShardLedger shards = {0};
    for (const Record *record = NULL; (record = reader_next_any(reader));)
        if (record_is(record, "library")) {
            Head head = head_read(reader, record, &shards);
            head_write(writer, &head, &last);
            head_free(&last);
            last = head;
        } else if (!shards_read(&shards, record) && !record_is(record, "header") &&
                   !record_is(record, "end")) {
            writer_copy(writer, record);
        }
    head_free(&last);
    shards_require_whole(&shards);
    writer_close(writer);
    reader_close(reader);
    return 0;
}
