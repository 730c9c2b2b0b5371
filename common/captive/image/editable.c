#include "captive/image/editable.h"

#include "base/array.h"

// The first cell of a class, if no such cell can be edited; else NULL.
static const Cell *frozen_throughout(const Library *library) {
    const Cell *first = NULL;
    foreach (cell, library->cells) {
        if (*cell->class_name && !*cell->frozen)
            return NULL;
        first = first || !*cell->class_name ? first : cell;
    }
    return first;
}

// Why the library's metal or contacts cannot be edited; NULL if they can.
static const char *ban_on(const Library *library, Role role, Arena *arena) {
    const Rules *rules = &library->rules;
    if (rules_lack(rules, role))
        return rules_lack_text(rules, role, arena);
    int32_t active = rules->layer_of[ROLE_ACTIVE], poly = rules->layer_of[ROLE_POLY];
    if (role == ROLE_CONTACT && !library_uses(library, active) && !library_uses(library, poly))
        return arena_format(arena,
                            "no cell has %s or %s for a contact to stand on; check their numbers "
                            "in the rules '%s', and give lib2cell the GDSII",
                            rules->layers[active].name, rules->layers[poly].name, rules->name);
    const Cell *cell = frozen_throughout(library);
    return cell ? arena_format(arena, "no cell of a class can be, such as %s: %s", cell->name,
                               cell->frozen)
                : NULL;
}

static const char *ban_on_other_layers(const Rules *rules, Arena *arena) {
    if (rules_lack(rules, ROLE_METAL))
        return rules_lack_text(rules, ROLE_METAL, arena);
    const char *metal = rules->layers[rules->layer_of[ROLE_METAL]].name;
    if (rules_lack(rules, ROLE_CONTACT))
        return arena_format(arena, "only %s can be, and for contacts %s", metal,
                            rules_lack_text(rules, ROLE_CONTACT, arena));
    return arena_format(arena, "only the metal and the contacts can be; rasterize %s or %s", metal,
                        rules->layers[rules->layer_of[ROLE_CONTACT]].name);
}

// The message for the first of the two roles that the image shows; NULL if it can be edited.
static const char *refusal(const Image *image, Role first, Role second, Arena *arena) {
    const Rules *rules = &image->library->rules;
    Role role = image_plane_of(image, first) >= 0 ? first : second;
    bool is_shown = image_plane_of(image, role) >= 0;
    const char *why =
        is_shown ? ban_on(image->library, role, arena) : ban_on_other_layers(rules, arena);
    const char *layer = is_shown ? rules->layers[rules->layer_of[role]].name : image->layers;
    return why ? arena_format(arena, "layer %s cannot be edited: %s", layer, why) : NULL;
}

// Contacts need all that the metal does, so the metal decides if both are shown.
void image_require_editable(const Image *image) {
    Arena arena = {0};
    const char *message = refusal(image, ROLE_METAL, ROLE_CONTACT, &arena);
    if (message)
        fail("%s", message);
    arena_free(&arena);
}

void image_tell_uneditable(const Image *image) {
    Arena arena = {0};
    const char *message = refusal(image, ROLE_CONTACT, ROLE_METAL, &arena);
    if (message)
        note("%s", message);
    arena_free(&arena);
}
