#include <fnmatch.h>
#include <string.h>
#include <sys/param.h>
#include <zlib.h>

#include "base/array.h"
#include "cli/options.h"
#include "record/reader.h"
#include "record/shards.h"

static int part, parts;
static const char **patterns;

static const Option OPTIONS[] = {
    {"part", "K", "keep the Kth of every N", .integer = &part, .least = 1, .most = 1e9},
    {"of", "N", "how many parts there are", .integer = &parts, .least = 1, .most = 1e9},
    {"name", "PATTERN", "only those whose names match, as in 'NAND*'", .texts = &patterns},
    {0},
};

static const Tool TOOL = {"recshard", "Keep some of a stream's designs, or of its cells' images.",
                          .reads = "designs or images", .writes = "a part of them", OPTIONS};

typedef struct {
    Shard shard;
    const char *name; // of the present design or cell; NULL outside one
    long matched, edited_left_out;
    Arena arena;
} Sharding;

static bool is_chosen(const char *name) {
    bool chosen = !patterns;
    foreach (pattern, patterns)
        chosen |= strcmp(*pattern, name) == 0 || fnmatch(*pattern, name, 0) == 0;
    return chosen;
}

static void start_unit(Sharding *sharding, const char *name) {
    uint8_t place = UNIT_NOT_CHOSEN;
    if (is_chosen(name)) {
        place = !parts || sharding->matched % parts == part - 1 ? UNIT_HERE : UNIT_ELSEWHERE;
        sharding->matched++;
    }
    arrput(sharding->shard.units, place);
    sharding->name = name;
}

// A cell's images follow each other, and stay together.
static void follow_image(Sharding *sharding, const Record *record) {
    const char *name = get_text(record, "name", &sharding->arena);
    if (!sharding->name || strcmp(name, sharding->name) != 0)
        start_unit(sharding, name);
    sharding->shard.of_images = true;
    sharding->edited_left_out += arrlast(sharding->shard.units) == UNIT_NOT_CHOSEN &&
                                 get_column(record, "edit_metal", COLUMN_I32).count > 0;
}

// Follows the stream by one record, and returns whether the shard gets it.
static bool follow(Sharding *sharding, const Record *record) {
    Shard *shard = &sharding->shard;
    shard->source = (uint32_t)crc32_z(shard->source, (const Bytef *)record->bytes, record->size);
    if (record_is(record, "header") || record_is(record, "end")) {
        sharding->name = NULL;
        return false;
    }
    // When a part is cut again, the first of its pieces answers for it.
    if (record_is(record, "shard"))
        return part <= 1 && get_integer(record, "of", 0, INT32_MAX) > 0;
    if (record_is(record, "design"))
        start_unit(sharding, get_text(record, "name", &sharding->arena));
    else if (record_is(record, "image"))
        follow_image(sharding, record);
    else if (record_is(record, "library"))
        sharding->name = NULL;
    return !sharding->name || arrlast(shard->units) == UNIT_HERE || record_is(record, "history");
}

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    if (!part != !parts || part > parts || (!parts && !patterns))
        fail_usage("give --name, or --part K --of N with K at most N");
    Reader *reader = reader_open("-");
    Writer *writer = writer_open("-");
    Sharding sharding = {{.part = part, .parts = parts}};
    for (const Record *record = NULL; (record = reader_next_any(reader));)
        if (follow(&sharding, record))
            writer_copy(writer, record);
    if (sharding.matched < MAX(part, 1))
        fail("%ld designs or cells with images %s, so this part would be empty; %s",
             sharding.matched, patterns ? "match" : "are in the stream",
             sharding.matched ? "ask for fewer parts" : "check --name and the input");
    if (sharding.edited_left_out)
        note("--name leaves out %ld images with their edits", sharding.edited_left_out);
    shard_write(writer, &sharding.shard);
    writer_close(writer);
    reader_close(reader);
    arrfree(sharding.shard.units);
    arena_free(&sharding.arena);
    return 0;
}
