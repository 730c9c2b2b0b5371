#include "captive/harden/filter.h"

#include <math.h>

#include "base/array.h"
#include "captive/edit/sites.h"
#include "captive/image/editable.h"
#include "geom/cover.h"
#include "geom/morphology.h"

typedef struct {
    Image *image;
    const Rules *rules;
    Editor *editor;
    FilterTally tally;
} Filter;

// The pixels that a perturbation set and cleared on one plane.
typedef struct {
    Bitmap set, cleared;
} Change;

static Change change_between(const Bitmap *design, const Bitmap *perturbed, FilterTally *tally) {
    Change change = {bitmap_copy(perturbed), bitmap_copy(design)};
    bitmap_combine(&change.set, BITMAP_AND_NOT, design);
    bitmap_combine(&change.cleared, BITMAP_AND_NOT, perturbed);
    Rect all = bitmap_extent(design);
    tally->pixels_changed += bitmap_count(&change.set, all) + bitmap_count(&change.cleared, all);
    return change;
}

static void change_close(Change *change, FilterTally *tally) {
    Rect all = bitmap_extent(&change->set);
    tally->pixels_outvoted += bitmap_count(&change->set, all) + bitmap_count(&change->cleared, all);
    bitmap_free(&change->set);
    bitmap_free(&change->cleared);
}

static int32_t pixels_for(const Image *image, int32_t length) {
    return (length + image->pixel - 1) / image->pixel;
}

// The square on the grid, with at least this side, that is centred on the pixels.
static Rect square_on(const Filter *filter, Rect pixels, int32_t side) {
    int32_t grid = filter->rules->edit_grid;
    Point centre = rect_centre(pixels_in_layout(image_grid(filter->image), pixels));
    Point corner = {snapped_down(centre.x + (grid - side) / 2, grid),
                    snapped_down(centre.y + (grid - side) / 2, grid)};
    return rect_moved((Rect){0, 0, side, side}, corner);
}

static ViolationKind make_metal(Rect square, void *context) {
    Filter *filter = context;
    int32_t grid = filter->rules->edit_grid, side = (square.x1 - square.x0) * filter->image->pixel;
    Edit edit = {EDIT_TAB, square_on(filter, square, snapped_up(side, grid))};
    if (!cover_touches(filter->editor->metal, edit.metal)) {
        side = MAX(side, (int32_t)ceil(sqrt(filter->rules->metal_area)));
        edit = (Edit){EDIT_ISLAND, square_on(filter, square, snapped_up(side, grid))};
    }
    return editor_apply(filter->editor, &edit);
}

static ViolationKind make_contact(Rect square, void *context) {
    Filter *filter = context;
    Edit edit = {EDIT_CONTACT, .contact = square_on(filter, square, filter->rules->contact_size)};
    ViolationKind violation = fit_pad(filter->editor, &edit);
    return violation ? violation : editor_apply(filter->editor, &edit);
}

static void offer(Filter *filter, const Edit *edit) {
    ViolationKind violation = editor_apply(filter->editor, edit);
    filter->tally.kept += !violation;
    filter->tally.dropped[violation] += violation != NO_VIOLATION;
}

static void drop_erased_contacts(Filter *filter, Bitmap *cleared) {
    foreach (contact, filter->editor->baseline.contacts) {
        Rect pixels = pixels_covered(image_grid(filter->image), *contact);
        if (has_majority(cleared, pixels)) {
            offer(filter, &(Edit){EDIT_DROP, .removed = *contact});
            bitmap_fill(cleared, pixels, false);
        }
    }
}

static ViolationKind refuse(Rect square __attribute__((unused)), void *violation) {
    return *(const ViolationKind *)violation;
}

static void vote_on_plane(Filter *filter, int32_t plane, const Bitmap *perturbed) {
    const Image *image = filter->image;
    FilterTally *tally = &filter->tally;
    Change change = change_between(&image->planes[plane], perturbed, tally);
    int32_t side = pixels_for(image, filter->rules->metal_width);
    if (plane == image_plane_of(image, ROLE_METAL)) {
        vote_squares(&change.set, side, make_metal, filter, tally);
        vote_squares(&change.cleared, side, refuse, &(ViolationKind){VIOLATION_METAL_REMOVED},
                     tally);
    } else if (plane == image_plane_of(image, ROLE_CONTACT) &&
               !rules_lack(filter->rules, ROLE_CONTACT)) {
        drop_erased_contacts(filter, &change.cleared);
        side = pixels_for(image, filter->rules->contact_size);
        vote_squares(&change.set, side, make_contact, filter, tally);
    } else {
        vote_squares(&change.set, side, refuse, &(ViolationKind){VIOLATION_NO_RULES}, tally);
    }
    change_close(&change, tally);
}

static void vote_on_image(Filter *filter, EditBudget budget) {
    Image *image = filter->image, perturbed = image_copy(image);
    image_draw(image);
    filter->editor->budget = budget;
    // Contacts first, as they have fewer places to go.
    int32_t contacts = image_plane_of(image, ROLE_CONTACT);
    if (contacts >= 0)
        vote_on_plane(filter, contacts, &perturbed.planes[contacts]);
    for (int32_t plane = 0; plane < image->plane_count; plane++)
        if (plane != contacts)
            vote_on_plane(filter, plane, &perturbed.planes[plane]);
    image_free(&perturbed);
}

static void require_design(const Image *image) {
    if (!image->cell)
        fail("%s is a picture without a cell, so no rule can be checked; start from lib2cell",
             image->name);
    if (image->instance)
        fail("the images are of placed instances, but edits are made to cells; put rasterize --def "
             "after drcfilter");
    if (image->copy)
        fail("the image of %s has been through morph; fabrication comes after the edit, so put "
             "morph after drcfilter",
             image->name);
    if (image->stage == IMAGE_PAPER_RULE)
        fail("the image of %s has been through drcfilter --paper; filter advgen's output instead",
             image->name);
}

FilterTally filter_image(Image *image, EditBudget budget) {
    require_design(image);
    if (image->stage == IMAGE_PERTURBED)
        image_require_editable(image);
    Filter filter = {image, &image->library->rules};
    bool all_legal = !check_edits(filter.rules, image->cell, image->edits).rule;
    filter.tally.kept = all_legal ? LENGTH(image->edits) : 0;
    filter.editor = editor_new(filter.rules, image->cell, all_legal ? image->edits : NULL,
                               edit_budget_unlimited());
    for (int32_t i = 0; i < LENGTH(image->edits) && !all_legal; i++)
        offer(&filter, &image->edits[i]);
    if (image->stage == IMAGE_PERTURBED)
        vote_on_image(&filter, budget);
    arrfree(image->edits);
    image->edits = edits_copy(filter.editor->edits);
    editor_free(filter.editor);
    image->stage = IMAGE_LEGAL;
    image_draw(image);
    return filter.tally;
}

typedef struct {
    Bitmap *plane;
    Bitmap forbidden;
    ViolationKind refusal;
} PaperFilter;

static ViolationKind make_paper_square(Rect square, void *context) {
    PaperFilter *filter = context;
    if (bitmap_count(&filter->forbidden, square))
        return filter->refusal;
    bitmap_fill(filter->plane, square, true);
    return NO_VIOLATION;
}

static void filter_plane_as_paper(Image *image, int32_t plane, const Bitmap *perturbed,
                                  FilterTally *tally) {
    const Rules *rules = &image->library->rules;
    bool contacts = plane == image_plane_of(image, ROLE_CONTACT);
    int32_t size = contacts ? rules->contact_size : rules->metal_width;
    int32_t space = contacts ? rules->contact_space : rules->metal_space;
    if (size == NO_RULE || space == NO_RULE)
        fail("the rules '%s' lack a size or space for layer %s; see fabveil-rules(5)", rules->name,
             image->layers);
    PaperFilter filter = {&image->planes[plane], bitmap_copy(&image->planes[plane]),
                          contacts ? VIOLATION_CONTACT_SPACE : VIOLATION_METAL_SPACE};
    bitmap_dilate(&filter.forbidden, KERNEL_SQUARE, pixels_for(image, space));
    Change change = change_between(filter.plane, perturbed, tally);
    vote_squares(&change.set, pixels_for(image, size), make_paper_square, &filter, tally);
    change_close(&change, tally);
    bitmap_free(&filter.forbidden);
}

FilterTally filter_image_as_paper(Image *image) {
    require_design(image);
    FilterTally tally = {0};
    if (image->stage == IMAGE_ORIGINAL)
        return tally;
    Image perturbed = image_copy(image);
    arrfree(image->edits);
    image_draw(image);
    for (int32_t plane = 0; plane < image->plane_count; plane++)
        filter_plane_as_paper(image, plane, &perturbed.planes[plane], &tally);
    image_free(&perturbed);
    image->stage = IMAGE_PAPER_RULE;
    return tally;
}
