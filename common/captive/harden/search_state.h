// An image that a search is changing, and the moves that are open to it.
#ifndef FABVEIL_CAPTIVE_HARDEN_SEARCH_STATE_H
#define FABVEIL_CAPTIVE_HARDEN_SEARCH_STATE_H

#include "captive/edit/editor.h"
#include "captive/image/image.h"

typedef struct {
    int32_t plane;
    Rect pixels;
    bool value;
} PixelChange;

// A legal edit, or without rules a square of pixels.
typedef struct {
    Edit edit;
    PixelChange changes[3];
    int32_t change_count;
} Move;

typedef struct {
    Image image;
    Editor *editor; // NULL without rules
    Rect region;    // the pixels that moves may change
    int32_t moves_made;
} SearchState;

// Takes a copy of the image, whose edits stay. With a budget, moves are legal edits of the layers
// that the image shows; with NULL they are squares as wide as a wire, set or cleared anywhere on
// the cell.
SearchState search_state_new(const Image *image, const EditBudget *budget);

// The set of the kinds of edit that are open to a search: those of the layers that the image shows,
// but for a twin's contacts; none for a twin on the metal.
unsigned editable_kinds(const Image *image);

// A new stb_ds array. Each move is possible now, but making one may rule out others.
Move *search_state_moves(const SearchState *state);
bool search_state_allows(const SearchState *state, const Move *move);
void search_state_make(SearchState *state, const Move *move); // it is allowed

// Ends the search. The image has its edits, or else its free changes, and the stage that says so.
Image search_state_finish(SearchState *state);

int64_t pixels_changed(const Image *before, const Image *after);

#endif
