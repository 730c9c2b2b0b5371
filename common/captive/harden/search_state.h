// An image that a search is changing, and the moves that are open to it.
#ifndef FABVEIL_CAPTIVE_HARDEN_SEARCH_STATE_H
#define FABVEIL_CAPTIVE_HARDEN_SEARCH_STATE_H

#include "captive/edit/editor.h"
#include "captive/image/image.h"

typedef struct {
    int32_t plane;
    Rect pixels;
    bool value;
} Stroke;

// A legal edit, or without rules a square of pixels.
typedef struct {
    Edit edit;
    Stroke strokes[3];
    int32_t stroke_count;
} Move;

typedef struct {
    Image image;
    Editor *editor; // NULL without rules
    Rect region;    // the pixels that moves may change
    int32_t moves_made;
} Draft;

// Takes a copy of the image, whose edits stay. With a budget, moves are legal edits of the layers
// that the image shows; with NULL they are squares as wide as a wire, set or cleared anywhere on
// the cell.
Draft draft_new(const Image *image, const EditBudget *budget);

// The set of the kinds of edit that are open to a search: those of the layers that the image shows,
// but for a twin's contacts.
unsigned draft_kinds(const Image *image);

// Fails unless the image's rules allow edits of a layer that it shows.
void draft_check_rules(const Image *image);

// A new stb_ds array. Each move is possible now, but making one may rule out others.
Move *draft_moves(const Draft *draft);
bool draft_allows(const Draft *draft, const Move *move);
void draft_make(Draft *draft, const Move *move); // it is allowed

// Ends the draft. The image has its edits, or else its free changes, and the stage that says so.
Image draft_finish(Draft *draft);

int64_t pixels_changed(const Image *before, const Image *after);

#endif
