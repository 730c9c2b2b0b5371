#include "eda/names.h"

#include "base/memory.h"
#include "base/random.h"

typedef struct NameSlot {
    const char *name;
    uint64_t hash;
    uint32_t length;
    int32_t index;
} Slot;

static inline uint64_t load(const char *bytes, size_t size) {
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}

// All the bytes of a name of at most eight, in loads that may overlap.
static inline uint64_t short_bytes(const char *text, size_t length) {
    if (length >= 4)
        return load(text, 4) << 32 | load(text + length - 4, 4);
    return length
               ? load(text, 1) << 16 | load(text + length / 2, 1) << 8 | load(text + length - 1, 1)
               : 0;
}

// Names of one length up to eight have different hashes, and need no comparing.
static inline uint64_t hash_of(Word name) {
    uint64_t hash = name.length;
    for (; name.length > sizeof hash; name.text += sizeof hash, name.length -= sizeof hash)
        hash = scramble(hash ^ load(name.text, sizeof hash));
    return scramble(hash ^ short_bytes(name.text, name.length));
}

// The slot that holds the name, or the empty one where it belongs.
static inline Slot *slot_for(const Names *names, Word name, uint64_t hash) {
    for (size_t i = hash;; i++) {
        Slot *slot = &names->slots[i & (names->capacity - 1)];
        if (!slot->name ||
            (slot->hash == hash && slot->length == name.length &&
             (name.length <= sizeof hash || memcmp(slot->name, name.text, name.length) == 0)))
            return slot;
    }
}

static void grow(Names *names) {
    size_t capacity = names->capacity ? 2 * names->capacity : 16;
    Slot *slots = NEW(Slot, capacity);
    for (size_t old = 0; old < names->capacity; old++) {
        if (!names->slots[old].name)
            continue;
        size_t i = names->slots[old].hash;
        while (slots[i & (capacity - 1)].name)
            i++;
        slots[i & (capacity - 1)] = names->slots[old];
    }
    free(names->slots);
    *names = (Names){slots, capacity, names->count};
}

int32_t names_find(const Names *names, Word name) {
    const Slot *slot = names->count ? slot_for(names, name, hash_of(name)) : NULL;
    return slot && slot->name ? slot->index : NOT_FOUND;
}

void names_set(Names *names, const char *name, int32_t index) {
    if (2 * names->count >= names->capacity)
        grow(names);
    Word word = word_of(name);
    uint64_t hash = hash_of(word);
    Slot *slot = slot_for(names, word, hash);
    names->count += !slot->name;
    *slot = (Slot){name, hash, (uint32_t)word.length, index};
}

void names_free(Names *names) {
    free(names->slots);
    *names = (Names){0};
}

// The character that is meant at `c`, past any backslash.
static const char *unescaped(const char *c) {
    return c + (c[0] == '\\' && c[1]);
}

bool name_matches(const char *pattern, const char *name, char any_one) {
    const char *after_star = NULL, *star_end = NULL; // in the pattern, and in the name
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = name;
        } else if (*pattern == any_one || *unescaped(pattern) == *unescaped(name)) {
            pattern = unescaped(pattern) + 1;
            name = unescaped(name) + 1;
        } else if (after_star) {
            pattern = after_star;
            name = star_end = unescaped(star_end) + 1;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}
