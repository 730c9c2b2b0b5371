#include "eda/liberty/liberty_vectors.h"

#include <strings.h>

#include "eda/liberty/logic.h"

enum { LARGEST_BIT = 1 << 24 };

static int32_t bit_number(const char *text, char **end) {
    long bit = strtol(text, end, 10);
    return bit < -LARGEST_BIT || bit > LARGEST_BIT ? 0 : (int32_t)bit;
}

// "D", "D[3]" or "D[7:0]", taken apart.
typedef struct {
    Word base;
    enum { WHOLE, ONE_BIT, SLICE } form;
    BitRange range;
} Selection;

// The text that holds `name` must end with a NUL, here or later.
static Selection selection_of(Word name) {
    size_t length = 0;
    while (length < name.length && name.text[length] != '[' && name.text[length] != '<')
        length++;
    if (length == name.length)
        return (Selection){name, WHOLE};
    char *end = NULL;
    int32_t from = bit_number(name.text + length + 1, &end);
    bool is_slice = *end == ':';
    return (Selection){{name.text, length},
                       is_slice ? SLICE : ONE_BIT,
                       {from, is_slice ? bit_number(end + 1, NULL) : from}};
}

static Word first_item(const LibertyNode *node) {
    Word list = node ? node->value : word_of("");
    return liberty_next_item(&list);
}

static int32_t number_in(const LibertyNode *group, const char *name) {
    return bit_number(first_item(liberty_node(group->children, name)).text, NULL);
}

static const LibertyNode *type_named(const LibertyNode *parent, Word name) {
    const LibertyNode *type = liberty_node(parent->children, "type");
    while (type && !words_equal(first_item(type), name))
        type = liberty_node(type->next, "type");
    return type;
}

static BitRange range_of_type(const LibertyNode *type) {
    BitRange range = {number_in(type, "bit_from"), number_in(type, "bit_to")};
    int32_t width = number_in(type, "bit_width");
    if (range.from != range.to || width < 2)
        return range;
    Word downto = first_item(liberty_node(type->children, "downto"));
    *(strncasecmp(downto.text, "true", 4) == 0 ? &range.from : &range.to) += width - 1;
    return range;
}

// A bus without a type goes by a pin that names all its bits.
static BitRange range_of_bus(const LibertyNode *library, const LibertyNode *cell,
                             const LibertyNode *bus) {
    Word name = first_item(liberty_node(bus->children, "bus_type"));
    const LibertyNode *type = type_named(cell, name), *pin = liberty_node(bus->children, "pin");
    type = type ? type : type_named(library, name);
    if (type)
        return range_of_type(type);
    Selection bits = selection_of(first_item(pin));
    return bits.form == SLICE && !liberty_node(pin->next, "pin") ? bits.range : (BitRange){0};
}

static const char *kept(Word word, Arena *arena) {
    return arena_text(arena, word.text, word.length);
}

static LibertyVector read_bundle(const LibertyNode *bundle, Arena *arena) {
    const LibertyNode *members = liberty_node(bundle->children, "members");
    Word list = members ? members->value : word_of("");
    LibertyVector vector = {kept(first_item(bundle), arena),
                            ARENA_NEW(arena, const char *, list.length / 2 + 1)};
    for (Word member; (member = liberty_next_item(&list)).length > 0;)
        vector.members[vector.member_count++] = kept(member, arena);
    return vector;
}

LibertyVector *liberty_vectors_read(const LibertyNode *library, const LibertyNode *cell,
                                    Arena *arena) {
    LibertyVector *vectors = NULL;
    for (const LibertyNode *node = cell->children; node; node = node->next) {
        Word names = node->value;
        if (words_equal(node->name, word_of("bundle")))
            arrput(vectors, read_bundle(node, arena));
        if (words_equal(node->name, word_of("bus")))
            arrput(vectors, ((LibertyVector){kept(first_item(node), arena),
                                             .range = range_of_bus(library, cell, node)}));
        if (words_equal(node->name, word_of("ff_bank")) ||
            words_equal(node->name, word_of("latch_bank")))
            for (int variable = 0; variable < 2; variable++)
                arrput(vectors, (LibertyVector){kept(liberty_next_item(&names), arena)});
    }
    return vectors;
}

static const LibertyVector *vector_named(const LibertyVector *vectors, Word name) {
    foreach (vector, vectors)
        if (words_equal(word_of(vector->name), name))
            return vector;
    return NULL;
}

BitRange liberty_bus_range(const LibertyVector *vectors, const char *pin) {
    Selection bit = selection_of(word_of(pin));
    const LibertyVector *bus = bit.form == ONE_BIT ? vector_named(vectors, bit.base) : NULL;
    return bus ? bus->range : (BitRange){0};
}

// Counted from 0 in the pin's bundle or bus; NOT_FOUND if it is in none.
static int32_t position_of(const LibertyVector *vectors, const char *pin) {
    foreach (vector, vectors)
        for (int32_t i = 0; i < vector->member_count; i++)
            if (strcmp(vector->members[i], pin) == 0)
                return i;
    Selection bit = selection_of(word_of(pin));
    return bit.form == ONE_BIT ? abs(bit.range.from - liberty_bus_range(vectors, pin).from)
                               : NOT_FOUND;
}

// Where a bit lies, and how its name is spelled.
typedef struct {
    int32_t in_vector, in_slice;
    const char *brackets;
} Position;

static const char *numbered(Word base, BitRange range, int32_t offset, const char *brackets,
                            Arena *arena) {
    return arena_format(arena, "%.*s%c%d%c", (int)base.length, base.text, brackets[0],
                        range.from + (range.from > range.to ? -offset : offset), brackets[1]);
}

static const char *bit_of(const LibertyVector *vectors, Word name, Position position,
                          Arena *arena) {
    Selection given = selection_of(name);
    const LibertyVector *vector = vector_named(vectors, name);
    if (given.form != WHOLE && vector_named(vectors, given.base))
        return numbered(given.base, given.range, given.form == SLICE ? position.in_slice : 0,
                        position.brackets, arena);
    if (vector && !vector->members)
        return numbered(name, vector->range, position.in_vector, position.brackets, arena);
    return vector && position.in_vector < vector->member_count ? vector->members[position.in_vector]
                                                               : kept(name, arena);
}

const char *liberty_bit_function(const LibertyVector *vectors, const char *pin, const char *group,
                                 const char *function, Arena *arena) {
    int32_t place = position_of(vectors, pin);
    if (place == NOT_FOUND)
        return function;
    Position position = {place, place, strchr(pin, '<') ? "<>" : "[]"};
    Selection slice = selection_of(word_of(group));
    if (slice.form == SLICE)
        position.in_slice = abs(selection_of(word_of(pin)).range.from - slice.range.from);
    char *text = NULL;
    while (*function) {
        Word name = {function, logic_name_length(function)};
        Word piece =
            name.length ? word_of(bit_of(vectors, name, position, arena)) : (Word){function, 1};
        memcpy(arraddnptr(text, piece.length), piece.text, piece.length);
        function += name.length ? name.length : 1;
    }
    const char *result = text ? arena_text(arena, text, arrlenu(text)) : "";
    arrfree(text);
    return result;
}
