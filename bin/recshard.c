#include <fnmatch.h>
#include <string.h>
#include <sys/param.h>

#include "cli/options.h"
#include "record/reader.h"
#include "record/writer.h"

static int part, parts;
static const char *pattern;

static const Option OPTIONS[] = {
    {"part", "K", "keep the Kth of every N", .integer = &part, .least = 1, .most = 1e9},
    {"of", "N", "how many parts there are", .integer = &parts, .least = 1, .most = 1e9},
    {"name", "PATTERN", "only those whose names match, as in 'NAND*'", .text = &pattern},
    {0},
};

static const Tool TOOL = {"recshard", "Keep some of a stream's designs, or of its cells' images.",
                          .reads = "designs or images", .writes = "a part of them", OPTIONS};

typedef struct {
    const char *name; // of the present design or cell
    long matched;
    bool is_kept;
    Arena arena;
} Sharding;

// A cell's images follow each other, and stay together.
static void follow(Sharding *sharding, const Record *record) {
    const char *name = get_text(record, "name", &sharding->arena);
    if (record_is(record, "image") && sharding->name && strcmp(name, sharding->name) == 0)
        return;
    sharding->name = name;
    bool matches = !pattern || strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0;
    sharding->is_kept = matches && (!parts || sharding->matched % parts == part - 1);
    sharding->matched += matches;
}

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    if (!part != !parts || part > parts || (!parts && !pattern))
        fail_usage("give --name, or --part K --of N with K at most N");
    Reader *reader = reader_open("-");
    Writer *writer = writer_open("-");
    Sharding sharding = {0};
    for (const Record *record = NULL; (record = reader_next(reader));) {
        if (record_is(record, "design") || record_is(record, "image"))
            follow(&sharding, record);
        else if (record_is(record, "library"))
            sharding.name = NULL;
        if (!sharding.name || sharding.is_kept || record_is(record, "history"))
            writer_copy(writer, record);
    }
    if (sharding.matched < MAX(part, 1))
        fail("%ld designs or cells with images %s, so this part would be empty; %s",
             sharding.matched, pattern ? "match" : "are in the stream",
             sharding.matched ? "ask for fewer parts" : "check --name and the input");
    writer_close(writer);
    reader_close(reader);
    arena_free(&sharding.arena);
    return 0;
}
