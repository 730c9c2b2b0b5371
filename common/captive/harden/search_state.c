#include "captive/harden/search_state.h"

#include "base/array.h"
#include "nn/sparse/convnet.h"

enum { PICTURE_SQUARE = 7 }; // in pixels, for a picture without rules

unsigned draft_kinds(const Image *image) {
    bool contacts = image_plane_of(image, ROLE_CONTACT) >= 0 && !image->twinned;
    return (image_plane_of(image, ROLE_METAL) >= 0 ? METAL_EDITS : 0) |
           (contacts ? CONTACT_EDITS : 0);
}

void draft_check_rules(const Image *image) {
    const Rules *rules = &image->library->rules;
    bool shows_metal = image_plane_of(image, ROLE_METAL) >= 0;
    if (!shows_metal && image_plane_of(image, ROLE_CONTACT) < 0)
        fail("the images show %s, but only the metal and the contacts of the rules %s can be "
             "edited; "
             "rasterize one of those",
             image->layers, rules->name);
    const char *lack = rules_lack(rules, shows_metal ? ROLE_METAL : ROLE_CONTACT);
    if (lack)
        fail("the rules %s lack %s, so %s cannot be edited; see fabveil-rules(5)", rules->name,
             lack, image->layers);
}

Draft draft_new(const Image *image, const EditBudget *budget) {
    Draft draft = {image_copy(image), .region = picture_bounds(image->planes, image->plane_count)};
    if (image->cell) { // its rails, and contacts on them, may reach beyond its outline
        Rect outline = pixels_touched(image_grid(image), image->cell->outline);
        draft.region =
            pixels_clipped(edit_has(draft.region) ? rect_hull(draft.region, outline) : outline,
                           image->planes->width, image->planes->height);
    }
    if (budget)
        draft.editor = editor_new(&image->library->rules, image->cell, image->edits, *budget);
    return draft;
}

static void add_stroke(Move *move, const Image *image, Role role, Rect part, bool value) {
    int32_t plane = image_plane_of(image, role);
    if (plane < 0 || !edit_has(part))
        return;
    Rect pixels = pixels_covered(image_grid(image), part);
    int64_t area = (int64_t)(pixels.x1 - pixels.x0) * (pixels.y1 - pixels.y0);
    if (!value || bitmap_count(&image->planes[plane], pixels) < area)
        move->strokes[move->stroke_count++] = (Stroke){plane, pixels, value};
}

static Move *legal_moves(const Draft *draft) {
    const Image *image = &draft->image;
    Edit *edits = editor_candidates(draft->editor, draft_kinds(image));
    Move *moves = NULL;
    foreach (edit, edits) {
        Move move = {*edit};
        if (image_plane_of(image, ROLE_CONTACT) != image_plane_of(image, ROLE_METAL))
            add_stroke(&move, image, ROLE_CONTACT, edit->removed, false);
        add_stroke(&move, image, ROLE_CONTACT, edit->contact, true);
        add_stroke(&move, image, ROLE_METAL, edit->metal, true);
        if (move.stroke_count)
            arrput(moves, move);
    }
    arrfree(edits);
    return moves;
}

static Move *free_moves(const Draft *draft) {
    const Image *image = &draft->image;
    int32_t width = image->library->rules.metal_width;
    int32_t side = width > 0 ? (width + image->pixel - 1) / image->pixel : PICTURE_SQUARE;
    Rect region = draft->region;
    Move *moves = NULL;
    for (int32_t plane = 0; plane < image->plane_count; plane++)
        for (int32_t y = region.y0; y + side <= region.y1; y += (side + 1) / 2)
            for (int32_t x = region.x0; x + side <= region.x1; x += (side + 1) / 2) {
                Rect square = {x, y, x + side, y + side};
                bool mostly_clear = 2 * bitmap_count(&image->planes[plane], square) < side * side;
                arrput(moves,
                       ((Move){.strokes = {{plane, square, mostly_clear}}, .stroke_count = 1}));
            }
    return moves;
}

Move *draft_moves(const Draft *draft) {
    return draft->editor ? legal_moves(draft) : free_moves(draft);
}

bool draft_allows(const Draft *draft, const Move *move) {
    if (draft->moves_made == EDIT_LIMIT)
        return false;
    return !draft->editor || editor_test(draft->editor, &move->edit) == VERDICT_LEGAL;
}

void draft_make(Draft *draft, const Move *move) {
    const Stroke *square = move->strokes;
    draft->moves_made++;
    if (draft->editor) {
        editor_apply(draft->editor, &move->edit);
        image_draw_edit(&draft->image, &move->edit);
    } else {
        bitmap_fill(&draft->image.planes[square->plane], square->pixels, square->value);
    }
}

Image draft_finish(Draft *draft) {
    Image *image = &draft->image;
    if (draft->moves_made)
        image->stage = draft->editor ? IMAGE_PROPOSED : IMAGE_PERTURBED;
    if (draft->editor) {
        arrfree(image->edits);
        image->edits = editor_edits(draft->editor);
        editor_free(draft->editor);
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
