#include "split/design/attack.h"

typedef struct {
    const AttackStream *stream;
    Attack *attack;
} Reading;

static unsigned part_of(const Record *record) {
    if (is_features_record(record))
        return PART_FEATURES;
    if (record_is(record, PIN_IMAGES_RECORD))
        return PART_IMAGES;
    if (record_is(record, "scoring") || record_is(record, CANDIDATES.record_type))
        return PART_CANDIDATES;
    return record_is(record, CHOICES.record_type) ? PART_CHOICES : 0;
}

static const char *optional_text(const Record *record, const char *key, Arena *arena) {
    return record_has(record, key) ? get_text(record, key, arena) : NULL;
}

static bool optional_flag(const Record *record, const char *key) {
    return record_has(record, key) && get_flag(record, key);
}

static Scoring read_scoring(const Record *record, Arena *arena) {
    return (Scoring){optional_text(record, "model", arena),
                     optional_text(record, "architecture", arena),
                     record_has(record, "seed") ? get_integer(record, "seed", 0, INT64_MAX) : NONE,
                     optional_flag(record, "trained_on_it"),
                     optional_text(record, "method", arena),
                     optional_flag(record, "fell_back")};
}

static void read_part(Reading *reading, Part part, const Record *record) {
    Attack *attack = reading->attack;
    attack->parts |= part;
    if (part == PART_FEATURES)
        features_read(&attack->features, record);
    if (part == PART_FEATURES && reading->stream->take_pairs)
        reading->stream->take_pairs(attack, reading->stream->context);
    if (part == PART_IMAGES) {
        size_t count = get_column(record, "pixels", COLUMN_U8).count;
        get_items(record, "pixels", COLUMN_U8, arraddnptr(attack->images, count), count);
    }
    table_read(record, &CANDIDATES, &attack->candidates, &attack->arena);
    table_read(record, &CHOICES, &attack->choices, &attack->arena);
}

static bool visit(const Record *record, void *context) {
    Reading *reading = context;
    unsigned part = part_of(record), wanted = reading->stream->needs | reading->stream->wants;
    if (record_is(record, "scoring") && wanted & (PART_CANDIDATES | PART_CHOICES))
        reading->attack->scoring = read_scoring(record, &reading->attack->arena);
    if (part & wanted)
        read_part(reading, part, record);
    return (part & reading->stream->drops) != 0;
}

static void attack_free(Attack *attack) {
    design_free(&attack->design);
    answer_key_free(&attack->key);
    features_free(&attack->features);
    arrfree(attack->images);
    arrfree(attack->candidates);
    arrfree(attack->choices);
    arena_free(&attack->arena);
    *attack = (Attack){.scoring.seed = NONE};
}

static void attack_check(const Attack *attack) {
    if (attack->parts & PART_FEATURES) {
        features_check_pins(&attack->features, &attack->design);
        features_check_pairs(&attack->features, &attack->design);
    }
    if (attack->parts & PART_IMAGES &&
        arrlenu(attack->images) != arrlenu(attack->design.virtual_pins) * PIN_IMAGE_BYTES)
        fail("%s: the pin images do not fit the virtual pins; run rasterize again",
             attack->design.name);
    connections_check(&attack->design, attack->candidates, false);
    connections_check(&attack->design, attack->choices, true);
}

bool attack_next(AttackStream *stream, Attack *attack) {
    attack_free(attack);
    if (stream->writer)
        writer_flush(stream->writer);
    Reading reading = {stream, attack};
    DesignStream designs = {.reader = stream->reader,
                            .writer = stream->writer,
                            .visit = visit,
                            .context = &reading,
                            .drops_wiring = stream->drops_wiring,
                            .designs_read = stream->designs_read};
    bool wants_key = (stream->needs | stream->wants) & PART_KEY;
    if (!design_next(&designs, &attack->design, wants_key ? &attack->key : NULL))
        return false;
    stream->designs_read = designs.designs_read;
    if (attack->key.fragments)
        attack->parts |= PART_KEY;
    attack_require(attack, stream->needs);
    attack_check(attack);
    candidates_sort(attack->candidates);
    return true;
}

void attack_require(const Attack *attack, unsigned parts) {
    static const struct {
        Part part;
        const char *complaint;
    } LACKS[] = {
        {PART_KEY, "answer key; give layout2frag the whole layout, without --blind"},
        {PART_FEATURES, "pairs; pipe it through frag2feat first"},
        {PART_IMAGES, "pin images, which this network reads; pipe it through rasterize first"},
        {PART_CHOICES, "choices; pipe it through netmatch first"},
        {PART_CANDIDATES, "candidates; pipe it through frag2feat and netmatch first"},
    };
    for (size_t i = 0; i < COUNT_OF(LACKS); i++)
        if (parts & ~attack->parts & LACKS[i].part)
            fail("%s: the stream holds no %s", attack->design.name, LACKS[i].complaint);
}

static void put_known_text(Writer *writer, const char *key, const char *text) {
    if (text)
        put_text(writer, key, text);
}

void candidates_write(Writer *writer, const Connection *candidates, Scoring scoring) {
    record_begin(writer, "scoring");
    put_flag(writer, "trained_on_it", scoring.trained_on_it);
    put_known_text(writer, "model", scoring.model);
    put_known_text(writer, "architecture", scoring.architecture);
    if (scoring.seed >= 0)
        put_integer(writer, "seed", scoring.seed);
    put_known_text(writer, "method", scoring.method);
    put_flag(writer, "fell_back", scoring.fell_back);
    record_end(writer);
    table_write(writer, &CANDIDATES, candidates, arrlenu(candidates));
}
