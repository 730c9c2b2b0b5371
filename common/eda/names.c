#include "eda/names.h"

#include "base/memory.h"
#include "base/random.h"

typedef struct NameSlot {
    const char *name;
    uint32_t hash, length;
    int32_t index;
} Slot;

static uint32_t hash_of(Word name) {
    uint64_t hash = 0;
    for (size_t i = 0; i < name.length; i++)
        hash = (hash ^ (uint8_t)name.text[i]) * 0x100000001b3U;
    return (uint32_t)scramble(hash);
}

// The slot that holds the name, or the empty one where it belongs.
static Slot *slot_for(const Names *names, Word name, uint32_t hash) {
    for (size_t i = hash;; i++) {
        Slot *slot = &names->slots[i & (names->capacity - 1)];
        if (!slot->name ||
            (slot->hash == hash && words_equal((Word){slot->name, slot->length}, name)))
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
    uint32_t hash = hash_of(word);
    Slot *slot = slot_for(names, word, hash);
    names->count += !slot->name;
    *slot = (Slot){name, hash, (uint32_t)word.length, index};
}

void names_free(Names *names) {
    free(names->slots);
    *names = (Names){0};
}
