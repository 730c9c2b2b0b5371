#include <string.h>

#include "base/array.h"
#include "cli/options.h"
#include "record/reader.h"
#include "record/writer.h"

static const Tool TOOL = {"recjoin", "Make one stream of shards, with their library only once.",
                          .reads = "streams, one after the other", .writes = "one stream",
                          .options = (const Option[]){{0}}};

// A library's own records. Only their bytes are kept.
typedef struct {
    Record *records;
    Arena arena;
} Head;

static Head head_read(Reader *reader, const Record *record) {
    Head head = {0};
    do {
        const char *bytes = arena_text(&head.arena, record->bytes, record->size);
        arrput(head.records, ((Record){.bytes = bytes, .size = record->size}));
        record = reader_next(reader);
    } while (record && (record_is(record, "cell") || record_is(record, "source")));
    if (record)
        reader_unread(reader);
    return head;
}

static bool heads_equal(const Head *a, const Head *b) {
    bool equal = LENGTH(a->records) == LENGTH(b->records);
    for (int32_t i = 0; equal && i < LENGTH(a->records); i++)
        equal = a->records[i].size == b->records[i].size &&
                memcmp(a->records[i].bytes, b->records[i].bytes, a->records[i].size) == 0;
    return equal;
}

static void head_free(Head *head) {
    arrfree(head->records);
    arena_free(&head->arena);
}

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    Reader *reader = reader_open("-");
    Writer *writer = writer_open("-");
    Head last = {0};
    for (const Record *record = NULL; (record = reader_next(reader));) {
        if (!record_is(record, "library")) {
            writer_copy(writer, record);
            continue;
        }
        Head head = head_read(reader, record);
        if (!heads_equal(&head, &last))
            foreach (own, head.records)
                writer_copy(writer, own);
        head_free(&last);
        last = head;
    }
    head_free(&last);
    writer_close(writer);
    reader_close(reader);
    return 0;
}
