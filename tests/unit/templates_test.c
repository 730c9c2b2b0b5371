#include "captive/recognise/recogniser.h"
#include "unit.h"

enum { SIDE = 150 };

// An F for class 0, and for class 1 the same with one more bar.
static Bitmap letter(int class_index) {
    Bitmap plane = bitmap_new(SIDE, SIDE);
    bitmap_fill(&plane, (Rect){50, 40, 58, 100}, true);
    bitmap_fill(&plane, (Rect){50, 92, 90, 100}, true);
    bitmap_fill(&plane, (Rect){50, 70, 75, 78}, true);
    bitmap_fill(&plane, (Rect){82, 50, 90, 92}, class_index);
    return plane;
}

// Each is learnt from three shifted copies, of which one has a blot.
static Templates learnt(void) {
    Templates templates = {{SIDE, SIDE, 1, 2}};
    for (int k = 0; k < 2; k++) {
        Bitmap copies[] = {letter(k), letter(k), letter(k)};
        bitmap_fill(&copies[0], (Rect){60, 50, 66, 56}, true);
        bitmap_shift(&copies[1], (Point){2, -1});
        bitmap_shift(&copies[2], (Point){-1, 3});
        templates_learn(&templates, k, (const Bitmap *[]){copies, copies + 1, copies + 2}, 3);
        for (int i = 0; i < 3; i++)
            bitmap_free(&copies[i]);
    }
    return templates;
}

TEST(a_stored_template_matches_wholly_under_any_shift_and_mirror) {
    Templates original = learnt(), loaded = {original.shape};
    Model *model = model_new(TEMPLATE_RECOGNISER, 1);
    templates_store(&original, model);
    templates_load(&loaded, model);
    for (int mirroring = 0; mirroring < MIRRORINGS; mirroring++) {
        Bitmap picture = letter(0);
        bitmap_mirror(&picture, mirroring & 1, mirroring & 2);
        bitmap_shift(&picture, (Point){2 - 13 * mirroring, 7 * mirroring});
        TemplateMatch *matching = template_match_new(&loaded, &picture);
        const float *logits = template_match_try(matching, (Rect){0});
        assert_float_equal(logits[0], 100, 1e-4);
        assert_true(logits[1] < 90);
        template_match_free(matching);
        bitmap_free(&picture);
    }
    templates_free(&original);
    templates_free(&loaded);
    model_free(model);
}

TEST(kept_changes_turn_one_letter_into_the_other) {
    Templates templates = learnt();
    Bitmap picture = letter(0);
    TemplateMatch *matching = template_match_new(&templates, &picture);
    for (int32_t y = 50; y < 92; y += 21) {
        Rect part = {82, y, 90, y + 21};
        bitmap_fill(&picture, part, true);
        template_match_try(matching, part);
        template_match_keep(matching);
    }
    assert_float_equal(template_match_try(matching, (Rect){0})[1], 100, 1e-4);
    template_match_free(matching);
    bitmap_free(&picture);
    templates_free(&templates);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stored_template_matches_wholly_under_any_shift_and_mirror),
        cmocka_unit_test(kept_changes_turn_one_letter_into_the_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
