#include "captive/harden/search_state.h"

#include "base/array.h"
#include "captive/edit/candidates.h"
#include "nn/sparse/convnet.h"

enum { PICTURE_SQUARE = 7 }; // in pixels, for a picture without rules

unsigned editable_kinds(const Image *image) {
    if (image->shares_metal) // even a contact needs a pad
        return 0;
    bool contacts = image_plane_of(image, ROLE_CONTACT) >= 0 && !image->twinned;
    return (image_plane_of(image, ROLE_METAL) >= 0 ? METAL_EDITS : 0) |
           (contacts ? CONTACT_EDITS : 0);
}

SearchState search_state_new(const Image *image, const EditBudget *budget) {
    SearchState state = {image_copy(image),
                         .region = picture_bounds(image->planes, image->plane_count)};
    if (image->cell) { // its rails, and contacts on them, may reach beyond its outline
        Rect outline = pixels_touched(image_grid(image), image->cell->outline);
        state.region =
            pixels_clipped(edit_has(state.region) ? rect_hull(state.region, outline) : outline,
                           image->planes->width, image->planes->height);
    }
    if (budget)
        state.editor = editor_new(&image->library->rules, image->cell, image->edits, *budget);
    return state;
}

static void add_change(Move *move, const Image *image, Role role, Rect part, bool value) {
    int32_t plane = image_plane_of(image, role);
    if (plane < 0 || !edit_has(part))
        return;
    Rect pixels = pixels_covered(image_grid(image), part);
    int64_t area = (int64_t)(pixels.x1 - pixels.x0) * (pixels.y1 - pixels.y0);
    if (!value || bitmap_count(&image->planes[plane], pixels) < area)
        move->changes[move->change_count++] = (PixelChange){plane, pixels, value};
}

static Move *legal_moves(const SearchState *state) {
    const Image *image = &state->image;
    Edit *edits = editor_candidates(state->editor, editable_kinds(image));
    Move *moves = NULL;
    foreach (edit, edits) {
        Move move = {*edit};
        if (image_plane_of(image, ROLE_CONTACT) != image_plane_of(image, ROLE_METAL))
            add_change(&move, image, ROLE_CONTACT, edit->removed, false);
        add_change(&move, image, ROLE_CONTACT, edit->contact, true);
        add_change(&move, image, ROLE_METAL, edit->metal, true);
        if (move.change_count)
            arrput(moves, move);
    }
    arrfree(edits);
    return moves;
}

static Move *free_moves(const SearchState *state) {
    const Image *image = &state->image;
    int32_t width = image->library->rules.metal_width;
    int32_t side = width > 0 ? (width + image->pixel - 1) / image->pixel : PICTURE_SQUARE;
    Rect region = state->region;
    Move *moves = NULL;
    for (int32_t plane = 0; plane < image->plane_count; plane++)
        for (int32_t y = region.y0; y + side <= region.y1; y += (side + 1) / 2)
            for (int32_t x = region.x0; x + side <= region.x1; x += (side + 1) / 2) {
                Rect square = {x, y, x + side, y + side};
                bool mostly_clear = 2 * bitmap_count(&image->planes[plane], square) < side * side;
                arrput(moves,
                       ((Move){.changes = {{plane, square, mostly_clear}}, .change_count = 1}));
            }
    return moves;
}

Move *search_state_moves(const SearchState *state) {
    return state->editor ? legal_moves(state) : free_moves(state);
}

bool search_state_allows(const SearchState *state, const Move *move) {
    if (state->moves_made == EDIT_LIMIT)
        return false;
    return !state->editor || editor_test(state->editor, &move->edit) == NO_VIOLATION;
}

void search_state_make(SearchState *state, const Move *move) {
    const PixelChange *square = move->changes;
    state->moves_made++;
    if (state->editor) {
        editor_apply(state->editor, &move->edit);
        image_draw_edit(&state->image, &move->edit);
    } else {
        bitmap_fill(&state->image.planes[square->plane], square->pixels, square->value);
    }
}

Image search_state_finish(SearchState *state) {
    Image *image = &state->image;
    if (state->moves_made)
        image->stage = state->editor ? IMAGE_PROPOSED : IMAGE_PERTURBED;
    if (state->editor) {
        arrfree(image->edits);
        image->edits = edits_copy(state->editor->edits);
        editor_free(state->editor);
        image_draw(image);
    }
    return *image;
}

int64_t pixels_changed(const Image *before, const Image *after) {
    int64_t count = 0;
    for (int32_t plane = 0; plane < before->plane_count; plane++) {
        Bitmap changes = bitmap_copy(&before->planes[plane]);
        bitmap_combine(&changes, BITMAP_XOR, &after->planes[plane]);
        count += bitmap_count(&changes, bitmap_extent(&changes));
        bitmap_free(&changes);
    }
    return count;
}
