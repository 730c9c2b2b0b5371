// Word-parallel operations against their pixel-by-pixel definitions.
#include "unit.h"

#include <stdlib.h>

#include "base/random.h"
#include "geom/morphology.h"
#include "geom/raster.h"

static const int32_t WIDTHS[] = {1, 63, 64, 65, 130};
enum { HEIGHT = 11, WIDTH_COUNT = sizeof WIDTHS / sizeof *WIDTHS };

static Bitmap random_bitmap(int32_t width, double density) {
    Random random = random_from_seed((uint64_t)width);
    Bitmap bitmap = bitmap_new(width, HEIGHT);
    for (int32_t i = 0; i < width * HEIGHT; i++)
        if (random_uniform(&random) < density)
            bitmap_flip(&bitmap, i % width, i / width);
    return bitmap;
}

static bool pixel(const Bitmap *bitmap, int32_t x, int32_t y) {
    return x >= 0 && y >= 0 && x < bitmap->width && y < bitmap->height && bitmap_get(bitmap, x, y);
}

static bool kernel_meets(const Bitmap *bitmap, Point at, KernelShape shape, bool value) {
    for (int32_t dy = -2; dy <= 2; dy++)
        for (int32_t dx = -2; dx <= 2; dx++)
            if ((shape == KERNEL_SQUARE || abs(dx) + abs(dy) <= 2) &&
                pixel(bitmap, at.x + dx, at.y + dy) == value)
                return true;
    return false;
}

static void check_morphology(int32_t width, KernelShape shape, bool grow) {
    Bitmap source = random_bitmap(width, grow ? 0.03 : 0.97), result = bitmap_copy(&source);
    (grow ? bitmap_dilate : bitmap_erode)(&result, shape, 2);
    for (int32_t y = 0; y < HEIGHT; y++)
        for (int32_t x = 0; x < 64 * result.stride; x++)
            assert_int_equal(bitmap_get(&result, x, y),
                             x < width &&
                                 kernel_meets(&source, (Point){x, y}, shape, grow) == grow);
    bitmap_free(&source);
    bitmap_free(&result);
}

TEST(erosion_and_dilation_follow_their_kernels) {
    for (int i = 0; i < 4 * WIDTH_COUNT; i++)
        check_morphology(WIDTHS[i / 4], i % 2 ? KERNEL_SQUARE : KERNEL_DIAMOND, i / 2 % 2);
}

TEST(closing_removes_nothing_even_at_the_edge) {
    Bitmap source = random_bitmap(65, 0.4), closed = bitmap_copy(&source);
    bitmap_close(&closed, KERNEL_SQUARE, 2);
    bitmap_combine(&source, BITMAP_AND_NOT, &closed);
    assert_int_equal(bitmap_count(&source, bitmap_extent(&source)), 0);
    bitmap_free(&source);
    bitmap_free(&closed);
}

TEST(shifts_and_mirrors_move_every_pixel) {
    const Point shifts[] = {{0, 0}, {1, -1}, {-3, 2}, {64, 0}, {-65, 0}};
    for (int i = 0; i < 5 * WIDTH_COUNT; i++) {
        Point by = shifts[i % 5];
        Bitmap source = random_bitmap(WIDTHS[i / 5], 0.5), moved = bitmap_copy(&source);
        bitmap_shift(&moved, by);
        bitmap_mirror(&moved, true, i % 2);
        for (int32_t y = 0; y < HEIGHT; y++)
            for (int32_t x = 0; x < source.width; x++)
                assert_int_equal(pixel(&moved, source.width - 1 - x, i % 2 ? HEIGHT - 1 - y : y),
                                 pixel(&source, x - by.x, y - by.y));
        bitmap_free(&source);
        bitmap_free(&moved);
    }
}

TEST(fills_are_clipped_counted_and_bounded) {
    Bitmap bitmap = bitmap_new(130, HEIGHT);
    bitmap_fill(&bitmap, (Rect){60, -5, 500, 3}, true);
    bitmap_fill(&bitmap, (Rect){0, 0, 62, HEIGHT}, false);
    assert_int_equal(bitmap_count(&bitmap, (Rect){-9, -9, 999, 999}), 68 * 3);
    assert_int_equal(bitmap_count(&bitmap, (Rect){63, 2, 65, 9}), 2);
    Rect bounds = bitmap_bounds(&bitmap);
    assert_memory_equal(&bounds, (&(Rect){62, 0, 130, 3}), sizeof bounds);
    bitmap_free(&bitmap);
}

TEST(a_rect_covers_the_pixels_whose_centres_it_holds) {
    PixelGrid grid = {{100, -100}, 10};
    Rect covered = pixels_covered(grid, (Rect){85, -94, 115, -84});
    Rect touched = pixels_touched(grid, (Rect){89, -90, 110, -90});
    assert_memory_equal(&covered, (&(Rect){-2, 1, 1, 2}), sizeof covered);
    assert_memory_equal(&touched, (&(Rect){-2, 1, 1, 2}), sizeof touched);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(erosion_and_dilation_follow_their_kernels),
        cmocka_unit_test(closing_removes_nothing_even_at_the_edge),
        cmocka_unit_test(shifts_and_mirrors_move_every_pixel),
        cmocka_unit_test(fills_are_clipped_counted_and_bounded),
        cmocka_unit_test(a_rect_covers_the_pixels_whose_centres_it_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
